"""Who may use the server. It needs no socket, so the rules can be checked before one is opened."""

import dataclasses
import hmac
import ipaddress
import re
from collections.abc import Mapping

from mcmemnet.core.errors import UserError
from mcmemnet.teaching.errors import Forbidden, NoToken

TOKEN_VARIABLE = "MCMEMNET_TOKEN"
_TOKEN = re.compile(r"[A-Za-z0-9._~+/=-]{16,}")
_NAME = r"[a-z0-9._-]+"
_HOST = re.compile(rf"(?:\[([0-9a-f:.]+)\]|({_NAME}))(?::[0-9]{{1,5}})?")


@dataclasses.dataclass(frozen=True)
class Access:
    """Raises `UserError` unless it is safe.

    Attributes:
        host: The address to listen on.
        token: What every request must show, if anything.
        names: Further names by which callers reach the server.
    """

    host: str = "127.0.0.1"
    token: str | None = dataclasses.field(default=None, repr=False)
    names: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        make = "python -c 'import secrets; print(secrets.token_urlsafe())' makes one."
        if self.token and not _TOKEN.fullmatch(self.token):
            raise UserError(f"A token needs at least 16 letters and digits, and no spaces. {make}")
        for name in self.names:
            if not re.fullmatch(_NAME, name.lower()):
                raise UserError(f"--allowed_host takes a bare name such as wiki.lan, not {name!r}.")
        if not self.token and (self.names or not _is_loopback(self.host.lower())):
            flag = "--allowed_host" if self.names else f"--host={self.host}"
            raise UserError(
                f"{flag} lets other machines read the documents and change the labels, so it "
                f"needs a token. Set {TOKEN_VARIABLE}, or give --token. {make}"
            )

    def check(self, headers: Mapping[str, str], is_page: bool) -> None:
        """Refuses what another site makes a browser send. Such a site may only link to the page."""
        host = headers.get("host", "").lower()
        if not self._is_ours(host):  # Its owner could point a name at this machine.
            raise Forbidden(
                "This server doesn't answer to that host name. Use the address that it printed, "
                "or start it with --allowed_host=NAME and a token."
            )
        origin = headers.get("origin", f"http://{host}").lower()
        foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_page
        if foreign or origin not in (f"http://{host}", f"https://{host}"):
            raise Forbidden("Pages of other sites may not use this server.")

    def accepts(self, token: str) -> bool:
        return not self.token or hmac.compare_digest(token.encode(), self.token.encode())

    def check_token(self, token: str) -> None:
        if not self.accepts(token):
            raise NoToken(
                "That is not this server's token."
                if token
                else "This server needs its token. Send the header Authorization: Bearer TOKEN."
            )

    def _is_ours(self, host: str) -> bool:
        if not (parts := _HOST.fullmatch(host)):
            return False
        name = parts[1] or parts[2]
        known = name in map(str.lower, (self.host, *self.names))
        return known or _is_loopback(name) or bool(self.token and _address(name))


def _is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name == "localhost"


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None
