"""What the index holds: a record for each file, document, unread file and passage.

Every record carries the stamp of its file, so one commit adds or removes all that came of a file.
A file that met a fault which may pass also has a `Retry`.
"""

import hashlib
import json
import time
import zlib
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import tantivy

from mcmemnet.core.document import Block, Document, Unread, UnreadForNow
from mcmemnet.search import words
from mcmemnet.search.passages import Passage, passages_of

FILE, DOCUMENT, UNREAD, PASSAGE, RETRY = KINDS = range(5)
STEMS = "stems"
_PIECE_BYTES = 16_000
"""A document is stored in pieces, since the engine unpacks a passage along with its neighbours."""
SCHEMA = (
    tantivy.SchemaBuilder()
    .add_integer_field("kind", indexed=True)
    .add_integer_field("stamp", indexed=True, fast=True)
    .add_integer_field("document", indexed=True)
    .add_integer_field("order", fast=True)
    .add_text_field("words", tokenizer_name=STEMS, index_option="freq")
    .add_bytes_field("value", stored=True)
    .build()
)


class Retry(NamedTuple):
    """How often in a row reading a file has failed, when it last did, and how long that took."""

    failures: int
    at: float
    seconds: float


def number_of(*parts: object) -> int:
    """Hashes strings and numbers to a signed 64-bit number."""
    digest = hashlib.blake2b(ascii(parts).encode(), digest_size=8).digest()
    return int.from_bytes(digest, "big", signed=True)


def of_file(
    stamp: int, name: str, contents: Iterable[Document | Unread], failures: int = 0
) -> Iterator[tantivy.Document]:
    """Yields the records of a file, which has failed so many times before."""
    names, began, has_failed = [], time.monotonic(), False
    for item in contents:
        if isinstance(item, Unread):
            has_failed |= isinstance(item, UnreadForNow)
            yield _record(UNREAD, stamp, _as_json(item))
            continue
        names.append(item.name)
        document = number_of(item.name)
        packed = zlib.compress(
            _as_json([list(map(Block.to_json, item.blocks)), item.by_ocr]), level=1
        )
        for at in range(0, len(packed), _PIECE_BYTES):
            piece = packed[at : at + _PIECE_BYTES]
            yield _record(DOCUMENT, stamp, piece, document=document, order=at)
        for passage in passages_of(item):
            order = (document >> 32 << 32) + passage.start
            record = _record(PASSAGE, stamp, _as_json(passage), document=document, order=order)
            record.add_text("words", words.plain(f"{words.title_of(passage)}\n{passage.text}"))
            yield record
    if has_failed:
        retry = Retry(failures + 1, time.time(), time.monotonic() - began)
        yield _record(RETRY, stamp, _as_json(retry))
    yield _record(FILE, stamp, _as_json([name, names]))


def value_of(record: tantivy.Document) -> Any:
    return json.loads(record["value"][0])


def as_passage(value: list[Any]) -> Passage:
    document, page, headings, start, text, turns, *marks = value
    return Passage(document, page, tuple(headings), start, text, tuple(map(tuple, turns)), *marks)


def as_document(name: str, pieces: Iterable[tantivy.Document]) -> Document:
    blocks, by_ocr = json.loads(zlib.decompress(b"".join(piece["value"][0] for piece in pieces)))
    return Document(name, tuple(map(Block.from_json, blocks)), by_ocr)


def having(field: str, value: int | str) -> tantivy.Query:
    """The query for one term. Nothing is ever parsed, so no question can be query syntax."""
    return tantivy.Query.term_query(SCHEMA, field, value, index_option="freq")


def _record(kind: int, stamp: int, value: bytes, **numbers: int) -> tantivy.Document:
    record = tantivy.Document()
    for field, number in {"kind": kind, "stamp": stamp, **numbers}.items():
        record.add_integer(field, number)
    record.add_bytes("value", value)
    return record


def _as_json(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()
