"""Why a request is refused. Any other `UserError` means that it was invalid."""

from mcmemnet.core.errors import UserError


class Refusal(UserError):
    """The message is for a person, and `code` for a program."""

    status, code = 400, "bad_request"

    @property
    def headers(self) -> dict[str, str]:
        return {}


class NoToken(Refusal):
    status, code = 401, "token"

    @property
    def headers(self) -> dict[str, str]:
        return {"WWW-Authenticate": "Bearer"}


class Forbidden(Refusal):
    status, code = 403, "forbidden"


class NotFound(Refusal):
    status, code = 404, "not_found"


class Conflict(Refusal):
    status, code = 409, "conflict"


class Unavailable(Refusal):
    """The server was started without what the request needs."""

    status, code = 409, "unavailable"


class TooLarge(Refusal):
    status, code = 413, "too_large"


class Invalid(Refusal):
    status, code = 422, "invalid"


class Busy(Refusal):
    status, code = 503, "busy"

    def __init__(self, seconds: int) -> None:
        super().__init__(f"Too many questions are waiting. Try again in {seconds} s.")
        self.seconds = seconds

    @property
    def headers(self) -> dict[str, str]:
        return {"Retry-After": str(self.seconds)}


class NotSaved(Refusal):
    status, code = 507, "not_saved"
