"""The text and the lines of a file. All bytes become text here."""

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
_SAMPLE_BYTES = 4_000_000
"""How much of a file that is read line by line tells its encoding."""
_WESTERN = ("windows-1252", "iso-8859-1")
"""Any bytes can be read in the second, and nothing is lost."""


def decoded(content: bytes, encoding: str | None = None, is_page: bool = False) -> str:
    """Returns bytes as text: by their byte-order mark, or `encoding`, or as UTF-8 if they are.

    Failing those, a web page is read as it declares, and other text as Windows-1252, as UTF-8 with
    stray bytes, or as a mixture of the two.
    """
    found = _decoding(content, encoding, is_page)
    return _as_meant(found.unicode_markup or "", found.original_encoding)


def _decoding(content: bytes, encoding: str | None, is_page: bool = False) -> Any:
    from bs4 import dammit  # Takes a while, so only when needed.

    declared = is_page and dammit.EncodingDetector.find_declared_encoding(content, is_html=True)
    tried = [name for name in (encoding, "utf-8", declared, *_WESTERN) if name]
    return dammit.UnicodeDammit(content, user_encodings=tried)


def _as_meant(text: str, encoding: str | None) -> str:
    """One stray byte makes UTF-8 fail, and "é" then comes out as "Ã©", which ftfy undoes."""
    if encoding not in _WESTERN or text.isascii():
        return text
    import ftfy  # Few files need it.

    return ftfy.fix_encoding(text)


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
        buffered = io.BufferedReader(raw, _SAMPLE_BYTES)
        encoding = member.encoding or ("utf-8" if keep_bad_bytes else _encoding_of(buffered.peek()))
        # Bad bytes are let through as surrogates so that the message can give their line.
        text = io.TextIOWrapper(buffered, encoding, errors="surrogateescape", newline="")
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
                yield _as_meant(line, encoding)
        except UnicodeError as error:
            raise UserError(
                f"{member.origin}, line {number or 1} is not {encoding.upper()} text. Name the "
                "file's encoding, as in --text_encoding=cp1252, or save it as UTF-8."
            ) from error
        finally:
            text.close()


def _encoding_of(start: bytes) -> str:
    if len(start) == _SAMPLE_BYTES:  # It may end inside a character. UTF-16's take two bytes.
        ends = range(len(start), 0, -2)
        start = start[: next((end for end in ends if start[end - 1] < 0x80), 0)]
    return _decoding(start, None).original_encoding if start else "utf-8"
