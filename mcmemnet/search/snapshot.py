"""The index as one commit left it. It never changes, so threads share it without a lock."""

import functools
import math
from collections.abc import Sequence
from typing import Any

import tantivy
from tantivy import Occur, Query

from mcmemnet.core.document import Document, Unread
from mcmemnet.search import records, words
from mcmemnet.search.passages import Passage
from mcmemnet.search.records import having

_MOST_TIED = 100_000
_ROUNDING = 1e-5
_DOCUMENTS_KEPT = 8
_LEAST_MISTYPED = 6
"""Shorter words that differ by a letter are as likely to be two words."""
_TITLE = 300
"""In characters."""

Within = str | tuple[str, ...] | None
"""The name of one document, those of several, or None for all."""


class Snapshot:
    """Reads an index.

    Attributes:
        stamps: Those of the files that it holds.
        size: The number of its passages.
    """

    def __init__(self, index: tantivy.Index) -> None:
        index.reload()
        self._searcher = searcher = index.searcher()
        self._with_deleted = sum(searcher.doc_freq("kind", kind) for kind in records.KINDS)
        self._files = self._all(having("kind", records.FILE))
        self.stamps = frozenset(self._numbers("stamp", self._files))
        self.size = self._count("kind", records.PASSAGE)
        self._document = functools.lru_cache(_DOCUMENTS_KEPT)(
            functools.partial(_document, searcher)
        )

    @functools.cached_property
    def names(self) -> list[str]:
        return sorted(self.stamp_of)

    @functools.cached_property
    def stamp_of(self) -> dict[str, int]:
        """The stamp of the file that each document came of, by the document's name."""
        files = zip(self._numbers("stamp", self._files), self._files, strict=True)
        return {name: stamp for stamp, at in files for name in self._value(at)[1]}

    @functools.cached_property
    def files(self) -> dict[int, str]:
        """The names of its files, by stamp."""
        stamps = self._numbers("stamp", self._files)
        return {stamp: self._value(at)[0] for stamp, at in zip(stamps, self._files, strict=True)}

    @functools.cached_property
    def retries(self) -> dict[int, records.Retry]:
        """The files that are to be read again, by stamp."""
        found = self._all(having("kind", records.RETRY))
        stamps = self._numbers("stamp", found)
        return {s: records.Retry(*self._value(at)) for s, at in zip(stamps, found, strict=True)}

    @functools.cached_property
    def unread(self) -> list[Unread]:
        return [Unread(*self._value(at)) for at in self._all(having("kind", records.UNREAD))]

    def document(self, name: str) -> Document:
        """Returns a document whole. The last few are kept, as questions often come back to one."""
        return self._document(name)

    def size_of(self, name: Within) -> int:
        """The number of passages of one document, or of all."""
        if name is None:
            return self.size
        found: Any = self._searcher.search(_within(name, having("kind", records.PASSAGE)), 1)
        return found.count

    def rarity(self, stem: str) -> float:
        """BM25's weight for a word, by the passages that are there now."""
        holding = sum(self._count("words", form) for form in words.forms(stem))
        return _rarity(min(holding, self.size), self.size)

    def matching(self, rarities: dict[str, float], count: int, name: Within) -> list[Passage]:
        """Returns the passages that the engine's BM25 finds best, of one document or of all."""
        terms = []
        for stem, rarity in rarities.items():
            for form in words.forms(stem):
                # The engine counts deleted passages until it happens to merge their files.
                own = _rarity(self._searcher.doc_freq("words", form), self._with_deleted)
                terms.append((Occur.Should, Query.boost_query(having("words", form), rarity / own)))
        query, limit = _within(name, Query.boolean_query(terms)), 2 * count
        hits = self._searcher.search(query, limit, count=False).hits
        least = hits[count - 1][0] if len(hits) >= count else 0.0
        # Copies of a text tie, and the engine would take those that were indexed first.
        while len(hits) == limit < _MOST_TIED and hits[-1][0] > least * (1 - _ROUNDING):
            limit *= 16
            hits = self._searcher.search(query, limit, count=False).hits
        ahead = [at for score, at in hits if score > least * (1 + _ROUNDING)]
        tied = [at for score, at in hits[len(ahead) :] if score > least * (1 - _ROUNDING)]
        ordered = sorted(zip(self._numbers("order", tied), tied, strict=True), key=lambda p: p[0])
        return self._passages([*ahead, *(at for _, at in ordered)][:count])

    def holding(self, stems: Sequence[str], count: int, name: Within) -> list[Passage]:
        """Returns passages that have all of the stems, those that have them most first."""
        each = [
            Query.boolean_query([(Occur.Should, having("words", one)) for one in words.forms(stem)])
            for stem in stems
        ]
        query = _within(name, Query.boolean_query([(Occur.Must, one) for one in each]))
        return self._passages([at for _, at in self._searcher.search(query, count).hits])

    def has_word_like(self, stem: str) -> bool:
        """Whether a long word is one slip of the finger from a word of some passage."""
        if len(stem) < _LEAST_MISTYPED or not stem.isalpha():
            return False
        query = Query.fuzzy_term_query(records.SCHEMA, "words", stem, distance=1)
        return bool(self._searcher.search(query, 1).hits)

    def top_of(self, document: str) -> str:
        """As much of a document's start as may be its title."""
        return self.opening(1, document)[0].text[:_TITLE]

    def opening(self, count: int, name: Within) -> list[Passage]:
        """Returns the first passages of a document; without a name, always of the same one."""
        query = _within(name, having("kind", records.PASSAGE))
        found = self._searcher.search(
            query, count, count=False, order_by_field="order", order=tantivy.Order.Asc
        )
        return self._passages([at for _, at in found.hits])

    def _count(self, field: str, value: int | str) -> int:
        if self._with_deleted == self._searcher.num_docs:
            return self._searcher.doc_freq(field, value)
        found: Any = self._searcher.search(having(field, value), 1)
        return found.count

    def _all(self, query: Query) -> list[tantivy.DocAddress]:
        found: Any = self._searcher.search(query, 1)
        return [at for _, at in self._searcher.search(query, found.count + 1).hits]

    def _numbers(self, field: str, addresses: list[tantivy.DocAddress]) -> list[Any]:
        return self._searcher.fast_field_values(field, addresses) if addresses else []

    def _passages(self, addresses: list[tantivy.DocAddress]) -> list[Passage]:
        return [records.as_passage(self._value(at)) for at in addresses]

    def _value(self, address: tantivy.DocAddress) -> Any:
        return records.value_of(self._searcher.doc(address))


def _document(searcher: tantivy.Searcher, name: str) -> Document:
    query = _within(name, having("kind", records.DOCUMENT))
    counted: Any = searcher.search(query, 1)
    if not counted.count:
        raise KeyError(name)
    found = searcher.search(query, counted.count, order_by_field="order", order=tantivy.Order.Asc)
    return records.as_document(name, (searcher.doc(at) for _, at in found.hits))


def _within(name: Within, query: Query) -> Query:
    if name is None:
        return query
    names = (name,) if isinstance(name, str) else name
    any_of = [(Occur.Should, having("document", records.number_of(one))) for one in names]
    document = Query.const_score_query(Query.boolean_query(any_of), 0.0)
    return Query.boolean_query([(Occur.Must, document), (Occur.Must, query)])


def _rarity(holding: int, among: int) -> float:
    return math.log(1 + (among - holding + 0.5) / (holding + 0.5))
