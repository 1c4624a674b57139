"""The lines of a text file."""

import bz2
import contextlib
import dataclasses
import functools
import gzip
import io
import lzma
import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from mcmemnet.core import limits
from mcmemnet.core.errors import UserError
from mcmemnet.files.walk import Member, damage_reported

BYTE_ORDER_MARK = "\ufeff"
NOT_UNICODE = re.compile("[\ud800-\udfff]")
_PACKED: dict[str, Any] = {".bz2": bz2, ".gz": gzip, ".xz": lzma}


class WrongEncoding(UserError):
    """A file's bytes aren't text in the encoding that it was read with."""

    def __init__(self, message: str, where: str = "") -> None:
        super().__init__(message)
        self.where = where


def unpacked_name(member: Member) -> PurePosixPath:
    """The file's name less any .gz, .xz or .bz2."""
    name = PurePosixPath(member.name)
    return name.with_suffix("") if name.suffix.lower() in _PACKED else name


def unpacked(member: Member) -> Member:
    """The file as it is without any .gz, .xz or .bz2."""
    packing = _PACKED.get(PurePosixPath(member.name).suffix.lower())
    if not packing:
        return member

    @contextlib.contextmanager
    def opened() -> Iterator[Any]:
        with member.open() as raw, packing.open(raw) as file:
            try:
                yield file
            except OSError as error:
                if error.errno:
                    raise
                raise EOFError from error  # This is how bz2 reports damage.

    return dataclasses.replace(member, name=str(unpacked_name(member)), open=opened)


def read_lines(
    member: Member, limit: int = limits.LINE_BYTES, *, keep_bad_bytes: bool = False
) -> Iterator[str]:
    """Yields a file's lines, decompressed and decoded, each with the line end that it has.

    Args:
        member: The file.
        limit: The most bytes that a line may have.
        keep_bad_bytes: Yield bytes that aren't text as `NOT_UNICODE`, and don't refuse the file.
    """
    number = 0
    with damage_reported(member.origin), unpacked(member).open() as raw:
        # Bad bytes are let through as surrogates so that the message can give their line.
        text = io.TextIOWrapper(
            raw,
            member.encoding or "utf-8",
            errors="surrogateescape",
            newline="",
        )
        try:
            for number, line in enumerate(iter(functools.partial(text.readline, limit + 1), ""), 1):
                size = len(line)
                if not line.isascii():
                    size = len(line.encode(errors="replace" if keep_bad_bytes else "strict"))
                    line = line.removeprefix(BYTE_ORDER_MARK)  # Joined files have several.
                if size > limit:
                    raise UserError(
                        f"{member.origin}, line {number} is over the limit of {limit:,} bytes. "
                        "Split it."
                    )
                yield line
        except UnicodeError as error:
            raise wrong_encoding(f"{member.origin}, line {number or 1}", member.encoding) from error


def wrong_encoding(where: str, encoding: str | None) -> UserError:
    return WrongEncoding(
        f"{where} is not {encoding or 'UTF-8'} text. Name the file's encoding, as in "
        '--text_encoding=cp1252 for Excel\'s plain "CSV" in western Europe and America, or '
        '--text_encoding=utf-16 for its "Unicode text". Or save it as UTF-8 ("CSV UTF-8").',
        where,
    )
