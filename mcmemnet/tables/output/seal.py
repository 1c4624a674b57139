"""A mark in a table's own bytes, which shows that we wrote it and that nobody has edited it since.

It holds a hash of the whole file, and a hash of what the table was made from. The writer of each
format puts `blank` wherever it has room, and `sealed` then fills it in.
"""

import hashlib
import re

_DIGITS = 16
_SEAL = re.compile(rf"mcmemnet-([0-9a-f]{{{_DIGITS}}})-([0-9a-f]{{{_DIGITS}}})".encode())


def blank(source: str) -> str:
    """The seal of a table that is made from `source`, before its content is known."""
    return f"mcmemnet-{_hash(source.encode(errors='replace'))}-{'0' * _DIGITS}"


def sealed(content: bytes, source: str) -> bytes:
    """Fills in the blank seal that the content holds."""
    mark = blank(source).encode()
    return content.replace(mark, mark[:-_DIGITS] + _hash(content).encode(), 1)


def is_intact(content: bytes) -> bool:
    """Whether the content is exactly what `sealed` returned."""
    return any(
        _hash(content[: seal.start(2)] + b"0" * _DIGITS + content[seal.end(2) :])
        == seal[2].decode()
        for seal in _SEAL.finditer(content)
    )


def is_from(content: bytes, source: str) -> bool:
    return blank(source)[:-_DIGITS].encode() in content


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:_DIGITS]
