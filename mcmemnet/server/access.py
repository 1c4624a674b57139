"""Who may use the server. It needs no socket, so the rules can be checked before one is opened."""

import contextlib
import hmac
import ipaddress
import logging
import re
import secrets
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from mcmemnet.core.errors import UserError
from mcmemnet.files import private
from mcmemnet.server.errors import Forbidden, NoToken

TOKEN_VARIABLE = "MCMEMNET_TOKEN"
TOKEN_FOLDER = "~/.mcmemnet"
_TOKEN = re.compile(r"[A-Za-z0-9._~+/=-]{16,}")
_NAME = r"[a-z0-9._-]+"
_HOST = re.compile(rf"(?:\[([0-9a-f:.]+)\]|({_NAME}))(?::[0-9]{{1,5}})?")


class Access:
    """Raises `UserError` unless it is safe.

    Args:
        host: The address to listen on.
        token: What every request must show. Without one, a new one is made, and only callers on
            this machine are served.
        names: Further names by which callers reach the server.
    """

    def __init__(
        self, host: str = "127.0.0.1", token: str | None = None, names: Sequence[str] = ()
    ) -> None:
        make = "python -c 'import secrets; print(secrets.token_urlsafe())' makes one."
        if token and not _TOKEN.fullmatch(token):
            raise UserError(f"A token needs at least 16 letters and digits, and no spaces. {make}")
        for name in names:
            if not re.fullmatch(_NAME, name.lower()):
                raise UserError(f"--allowed_host takes a bare name such as wiki.lan, not {name!r}.")
        if not token and (names or not _is_loopback(host.lower())):
            flag = "--allowed_host" if names else f"--host={host}"
            raise UserError(
                f"{flag} lets other machines read the documents and change the labels, so it "
                f"needs a token of your own. Set {TOKEN_VARIABLE}, or give --token. {make}"
            )
        self.host, self.names = host, names
        self.token, self.token_is_new = token or secrets.token_hex(24), not token

    def address(self, url: str) -> str:
        """The one to open in a browser. A token that the user chose is never printed."""
        return f"{url}?token={self.token}" if self.token_is_new else url

    @contextlib.contextmanager
    def token_file(self, port: int) -> Iterator[Path | None]:
        """Keeps a new token where only the owner's programs can read it, while the server runs."""
        path = self._write_token(port) if self.token_is_new else None
        try:
            yield path
        finally:
            with contextlib.suppress(OSError):
                if path and path.read_text().strip() == self.token:
                    path.unlink()

    def _write_token(self, port: int) -> Path | None:
        try:
            folder = Path(TOKEN_FOLDER).expanduser()
            folder.mkdir(0o700, exist_ok=True)
            private.write(path := folder / f"token-{port}", [f"{self.token}\n".encode()])
        except (OSError, RuntimeError) as error:  # The second, if the account has no home.
            logging.getLogger("mcmemnet").warning(
                f"The token is only in the address, as {TOKEN_FOLDER} can't be written: {error}"
            )
            return None
        return path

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
        return hmac.compare_digest(token.encode(), self.token.encode())

    def check_token(self, token: str) -> None:
        if not self.accepts(token):
            raise NoToken(
                "That is not this server's token."
                if token
                else "This server needs its token. Send the header Authorization: Bearer TOKEN. "
                f"Unless {TOKEN_VARIABLE} gave one, it is in the address that the server printed, "
                f"and in {TOKEN_FOLDER}/token-PORT."
            )

    def _is_ours(self, host: str) -> bool:
        if not (parts := _HOST.fullmatch(host)):
            return False
        name = parts[1] or parts[2]
        known = name in map(str.lower, (self.host, *self.names))
        return known or _is_loopback(name) or bool(not self.token_is_new and _address(name))


def _is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name == "localhost"


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None
