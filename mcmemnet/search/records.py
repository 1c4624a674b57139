"""What the index holds: a record for each file, document, unread file and passage.

Every record carries the stamp of its file, so one commit adds or removes all that came of a file.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator
from typing import Any

import tantivy

from mcmemnet.core.document import Block, Document, Unread
from mcmemnet.search import words
from mcmemnet.search.passages import Passage, passages_of

FILE, DOCUMENT, UNREAD, PASSAGE = KINDS = range(4)
STEMS = "stems"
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


def number_of(*parts: object) -> int:
    """Hashes strings and numbers to a signed 64-bit number."""
    digest = hashlib.blake2b(ascii(parts).encode(), digest_size=8).digest()
    return int.from_bytes(digest, "big", signed=True)


def of_file(stamp: int, contents: Iterable[Document | Unread]) -> Iterator[tantivy.Document]:
    names = []
    for item in contents:
        if isinstance(item, Unread):
            yield _record(UNREAD, stamp, item)
            continue
        names.append(item.name)
        document = number_of(item.name)
        yield _record(DOCUMENT, stamp, item.blocks, document=document)
        for passage in passages_of(item):
            order = (document >> 32 << 32) + passage.start
            record = _record(PASSAGE, stamp, passage, document=document, order=order)
            record.add_text("words", words.plain(f"{words.title_of(passage)}\n{passage.text}"))
            yield record
    yield _record(FILE, stamp, names)


def value_of(record: tantivy.Document) -> Any:
    return json.loads(record["value"][0])


def as_passage(value: list[Any]) -> Passage:
    document, page, headings, start, text = value
    return Passage(document, page, tuple(headings), start, text)


def as_document(name: str, value: list[Any]) -> Document:
    return Document(name, tuple(Block(text, tuple(above), page) for text, above, page in value))


def having(field: str, value: int | str) -> tantivy.Query:
    """The query for one term. Nothing is ever parsed, so no question can be query syntax."""
    return tantivy.Query.term_query(SCHEMA, field, value, index_option="freq")


def _record(kind: int, stamp: int, value: object, **numbers: int) -> tantivy.Document:
    record = tantivy.Document()
    for field, number in {"kind": kind, "stamp": stamp, **numbers}.items():
        record.add_integer(field, number)
    record.add_bytes("value", json.dumps(value).encode())
    return record
