"""Why a request is refused, and the reply that says so."""

import json
from collections.abc import Mapping
from typing import Any

from mcmemnet.core.errors import Conflict, NotFound, NotSaved, UserError


class NoToken(UserError):
    pass


class Forbidden(UserError):
    pass


class Unavailable(UserError):
    """The server was started without what the request needs."""


class TooLarge(UserError):
    pass


class Busy(UserError):
    def __init__(self, seconds: int) -> None:
        super().__init__(f"Too many questions are waiting. Try again in {seconds} s.")
        self.seconds = seconds


_STATUSES: dict[type[UserError], tuple[int, str]] = {
    NoToken: (401, "token"),
    Forbidden: (403, "forbidden"),
    NotFound: (404, "not_found"),
    Conflict: (409, "conflict"),
    Unavailable: (409, "unavailable"),
    TooLarge: (413, "too_large"),
    Busy: (503, "busy"),
    NotSaved: (507, "not_saved"),
    UserError: (422, "invalid"),
}


def reply_to(error: UserError) -> tuple[dict[str, str], int, dict[str, str]]:
    """The body, the status and the headers. `error` is for a person, and `code` for a program."""
    status, code = next(said for kind, said in _STATUSES.items() if isinstance(error, kind))
    headers = {}
    if isinstance(error, NoToken):
        headers["WWW-Authenticate"] = "Bearer"
    if isinstance(error, Busy):
        headers["Retry-After"] = str(error.seconds)
    return {"error": str(error), "code": code}, status, headers


def in_plain_words(fault: Mapping[str, Any]) -> str:
    """Makes a sentence of one of pydantic's complaints about a request."""
    kind, limits = fault["type"], fault.get("ctx", {})
    if fault["loc"] == ("body",) or kind == "json_invalid":
        return "Send one JSON object, with the header Content-Type: application/json."
    parts = (f"number {part + 1}" if isinstance(part, int) else part for part in fault["loc"][1:])
    name = json.dumps(" ".join(parts)[:80], ensure_ascii=False)
    if kind == "value_error":  # Our own words.
        return f"{name} {limits['error']}."
    return f"{name} {_FAULTS.get(kind, 'is not valid').format(**limits)}."


_FAULTS = {
    "missing": "is missing",
    "extra_forbidden": "is not a field of this request. Check its spelling",
    "string_type": "must be text",
    "string_unicode": "holds half of a character, as when an emoji is cut in two",
    "string_too_long": "may have at most {max_length:,} characters",
    "string_too_short": "is empty, or too short",
    "int_type": "must be a whole number",
    "int_parsing": "must be a whole number",
    "float_type": "must be a number",
    "float_parsing": "must be a number",
    "bool_type": "must be true or false",
    "bool_parsing": "must be true or false",
    "list_type": "must be a list",
    "model_type": "must be an object",
    "too_long": "may have at most {max_length:,} entries, and has {actual_length}",
    "too_short": "needs at least {min_length:,} entries",
    "greater_than_equal": "must be at least {ge:,}",
    "less_than_equal": "must be at most {le:,}",
    "literal_error": "must be {expected}",
}
