"""Names files, passages and code by their content."""

import functools
import hashlib
import unicodedata
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
DOCUMENT_CODE = ("core", "english", "files", "records", "documents")
_READING_CODE = (*DOCUMENT_CODE, "questions", "answers", "text", "batching", "tasks", "data")
_ASCII_DROPPED = bytes(code for code in range(128) if not code or chr(code).isspace())


def sha256(path: Path) -> str:
    """Returns the hash of a file's content, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@functools.lru_cache(maxsize=8)  # Many questions in a row share one long passage.
def passage_key(text: str) -> str:
    """A short hash of a text that letter case, spacing and the form of accents don't change."""
    if text.isascii():  # The same, but faster.
        plain = text.encode().lower().translate(None, _ASCII_DROPPED)
    else:
        text = unicodedata.normalize("NFC", text).replace("\ufeff", "").replace("\0", "")
        plain = "".join(text.casefold().split()).encode("utf-8", "replace")
    return hashlib.blake2b(plain, digest_size=8).hexdigest()


def passage_number(text: str) -> int:
    """Returns `passage_key` as a signed 64-bit number, which arrays can hold."""
    return int.from_bytes(bytes.fromhex(passage_key(text)), "big", signed=True)


@functools.cache
def code_version(folders: tuple[str, ...] = _READING_CODE) -> str:
    """Hashes the code that reads text, so that no cache outlives a change to it."""
    digest = hashlib.sha256()
    for folder in folders:
        for path in sorted((_PACKAGE / folder).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
