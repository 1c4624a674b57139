"""Only local paths are supported."""

import re
from pathlib import Path

from mcmemnet.core.errors import UserError

# One slash is enough, as Path("gs://a") drops the other. One letter would be a Windows drive.
_URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+:[/\\]")


def refuse_url(path: str | Path, what: str = "The path") -> None:
    """Without this, `gs://bucket/x` would become a local folder called `gs:`."""
    if _URL.match(str(path)):
        raise UserError(
            f"{what} is a URL, {path}, and only local paths are supported. Use a local path and "
            "copy the files yourself, or mount the storage as a folder."
        )
