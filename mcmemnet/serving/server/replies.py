"""How results and refusals are sent."""

import json
from typing import Any

from fastapi.responses import JSONResponse

from mcmemnet.serving.server.errors import Refusal


class Json(JSONResponse):
    """In ASCII, since a file's name may hold what UTF-8 can't."""

    def render(self, content: Any) -> bytes:
        return json.dumps(content, allow_nan=False).encode()


def refused(refusal: Refusal) -> Json:
    return Json({"error": str(refusal), "code": refusal.code}, refusal.status, refusal.headers)
