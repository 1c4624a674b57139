"""Writes a sweep's or report's results into a folder that may also hold the user's files."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from mcmemnet.core.errors import UserError
from mcmemnet.core.hashes import sha256
from mcmemnet.files import writing

_RECORD = ".mcmemnet-outputs.json"
"""Lists, for each file's name, the hashes of what we wrote there."""


def check(folder: Path, names: Sequence[str], inputs: Iterable[str | Path | None] = ()) -> None:
    """Refuses to go on if writing the named files in `folder` would lose something.

    Args:
        inputs: What the command reads. Those that are no file or folder are ignored.
    """
    if folder.exists() and not folder.is_dir():
        raise UserError(f"--workdir={folder} is a file. Give a folder.")
    present = [folder / name for name in names if (folder / name).exists()]
    for read in (Path(given).expanduser() for given in inputs if given):
        if read.is_dir() and folder.resolve().is_relative_to(read.resolve()):
            raise UserError(
                f"--workdir={folder} is inside {read}, so the results would be read as data. "
                "Choose another --workdir."
            )
        for path in present:
            writing.refuse_to_replace(
                path, f"The {path.name} to be written", {"this command": [read]}
            )
    ours = _recorded(folder)
    for path in present:
        if not path.is_file() or sha256(path) not in ours.get(path.name, ()):
            cause = "was changed after it was written" if path.name in ours else "is not ours"
            raise UserError(
                f"{path} {cause}, and this command would replace it. Move it away, or choose "
                "another --workdir. No finished run will be repeated."
            )


def write(folder: Path, contents: Mapping[str, str | bytes]) -> None:
    """Writes each file. An empty one isn't written, and its earlier version is removed."""
    check(folder, list(contents))
    encoded = {
        name: content.encode() if isinstance(content, str) else content
        for name, content in contents.items()
    }
    ours = _recorded(folder)
    for name, content in encoded.items():
        # The earlier file's hash stays too, in case we are stopped before we replace it.
        earlier = [sha256(folder / name)] if (folder / name).exists() else []
        ours[name] = [*earlier, hashlib.sha256(content).hexdigest()]
    writing.write_json(folder / _RECORD, ours)
    for name, content in encoded.items():
        if content:
            with writing.whole(folder / name) as partial:
                partial.write_bytes(content)
        else:
            (folder / name).unlink(missing_ok=True)


def _recorded(folder: Path) -> dict[str, list[str]]:
    record = folder / _RECORD
    return json.loads(record.read_bytes()) if record.is_file() else {}
