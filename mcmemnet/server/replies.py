"""How results and refusals are sent."""

import json
from typing import Any

from fastapi.responses import JSONResponse

from mcmemnet.teaching.errors import Refusal


class Json(JSONResponse):
    """In ASCII, since a message may quote a path that UTF-8 can't hold."""

    def render(self, content: Any) -> bytes:
        return json.dumps(content, allow_nan=False).encode()


def refused(refusal: Refusal) -> Json:
    return Json({"error": str(refusal), "code": refusal.code}, refusal.status, refusal.headers)
