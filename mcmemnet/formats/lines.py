"""The lines of a text file that a user wrote."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from mcmemnet.core import limits
from mcmemnet.core.errors import UserError
from mcmemnet.formats.walk import Member

_PACKED: dict[str, Any] = {".bz2": bz2, ".gz": gzip, ".xz": lzma}
_DAMAGE = (EOFError, OSError, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, zlib.error)
NOT_UNICODE = re.compile("[\ud800-\udfff]")


def unpacked_name(member: Member) -> PurePosixPath:
    """The file's name less any .gz, .xz or .bz2."""
    name = PurePosixPath(member.name)
    return name.with_suffix("") if name.suffix.lower() in _PACKED else name


def read_lines(member: Member) -> Iterator[str]:
    """Yields UTF-8 lines, decompressed, with every kind of line end as a line feed."""
    packing = _PACKED.get(PurePosixPath(member.name).suffix.lower())
    try:
        with member.open() as raw, packing.open(raw) if packing else raw as file:
            # Bad bytes are let through as surrogates so that the message can give their line.
            text = io.TextIOWrapper(file, "utf-8-sig", errors="surrogateescape")
            lines = iter(lambda: text.readline(limits.LINE_BYTES + 1), "")
            for number, line in enumerate(lines, 1):
                _check(line, member.origin, number)
                yield line
    except (FileNotFoundError, PermissionError):
        raise
    except _DAMAGE as error:
        raise UserError(f"{member.origin} is truncated or damaged. Copy it again.") from error


def _check(line: str, origin: str, number: int) -> None:
    try:
        size = len(line.encode())
    except UnicodeEncodeError:
        raise UserError(
            f"{origin}, line {number} is not UTF-8 text. Save the file as UTF-8 "
            '(in a spreadsheet, as "CSV UTF-8").'
        ) from None
    if size > limits.LINE_BYTES:
        raise UserError(
            f"{origin}, line {number} is over the limit of {limits.LINE_BYTES:,} bytes. Split it."
        )
