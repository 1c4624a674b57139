"""Finds damage in an index's files, which the engine would meet only when a question needs them."""

import json
import struct
import zlib
from pathlib import Path

_END = struct.Struct("<II")
"""Each file ends in JSON that holds its checksum, the size of that JSON, and a fixed number."""
_PART_BYTES = 1 << 20
_sound: set[tuple[Path, int, int]] = set()
"""The files that this process has checked, each with its size and time of change."""


def check(folder: Path) -> None:
    """Raises ValueError if a file that the last commit needs isn't as it was written."""
    try:
        if not (folder / "meta.json").exists():
            return
        for segment in json.loads((folder / "meta.json").read_bytes())["segments"]:
            name = segment["segment_id"].replace("-", "")
            deleted = f".{segment['deletes']['opstamp']}.del" if segment["deletes"] else None
            for path in folder.glob(f"{name}.*"):
                if path.suffix != ".del" or path.name == f"{name}{deleted}":
                    _check_file(path)
    except (LookupError, TypeError, AttributeError, struct.error) as error:
        raise ValueError("its list of files or a checksum is garbled") from error


def _check_file(path: Path) -> None:
    status = path.stat()
    known = (path, status.st_size, status.st_ctime_ns)
    if known in _sound:
        return
    with path.open("rb") as file:
        file.seek(max(status.st_size - _END.size, 0))
        footer_size, _ = _END.unpack(file.read())
        size = status.st_size - _END.size - footer_size
        checksum = 0
        file.seek(0)
        for start in range(0, size, _PART_BYTES):
            checksum = zlib.crc32(file.read(min(_PART_BYTES, size - start)), checksum)
        if size < 0 or json.loads(file.read(footer_size))["crc"] != checksum:
            raise ValueError(f"{path.name} has changed since it was written")
    _sound.add(known)
