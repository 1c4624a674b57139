"""Reads the small, ordinary files at the start of a tar archive, faster than `tarfile` can.

`tarfile` spends most of its time on each member's owner, dates and mode, and the Daily Mail corpus
has a million members. Whatever is out of the ordinary, damage included, is left to it.
"""

import re
import tarfile
from collections.abc import Iterator
from typing import IO

_LARGEST_FILE = 65_536
_READ_BYTES = 500_000
_BLOCK = tarfile.BLOCKSIZE
# A header with its numbers in octal, whose name needs no prefix. Type 0 is a file, and 5 a folder.
_HEADER = re.compile(
    rb"(?s)(?=(?P<name>[^\0]{1,100})).{124}(?P<size>[0-7]{11})[\0 ].{12}"
    rb"(?P<checksum>[0-7]{6})(?:\0 | \0)(?P<type>[05]).{188}\0.{166}"
)
_CHECKSUM_FIELD, _SPACES = slice(148, 156), 8 * ord(" ")


class PlainFiles:
    """Yields the name and content of each file, until it meets something else than these.

    Args:
        stream: The archive, decompressed, at its start.

    Attributes:
        offset: Where the first header that wasn't read starts.
        ended: Whether the archive's end marker is there.
    """

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.offset, self.ended = 0, False

    def __iter__(self) -> Iterator[tuple[str, bytes]]:
        held, at = b"", 0
        while True:
            if len(held) - at < _BLOCK + _LARGEST_FILE:
                held, at = held[at:] + self._stream.read(_READ_BYTES), 0
            header = held[at : at + _BLOCK]
            if not (fields := _HEADER.fullmatch(header)):
                self.ended = header == bytes(_BLOCK)
                return
            name, size, checksum, kind = fields.groups()
            size = int(size, 8) if kind == tarfile.REGTYPE else 0
            length = _BLOCK + size + -size % _BLOCK
            sound = sum(header) - sum(header[_CHECKSUM_FIELD]) + _SPACES == int(checksum, 8)
            if not sound or size > _LARGEST_FILE or at + length > len(held):
                return
            if kind == tarfile.REGTYPE:
                content = held[at + _BLOCK : at + _BLOCK + size]
                yield name.decode(tarfile.ENCODING, "surrogateescape"), content
            at += length
            self.offset += length
