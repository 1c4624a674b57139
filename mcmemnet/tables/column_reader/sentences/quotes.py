"""Finds the sentences that a person pasted: whole or in part, in any spacing, case or numbering."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np

from mcmemnet.tables.column_reader.cache import Arrays
from mcmemnet.tables.column_reader.prepared import Prepared
from mcmemnet.tables.column_reader.sentences.memories import Memories, bags, memories_of, words_of

SHORTEST = 12
"""In letters. A shorter quote may be anywhere by chance, so it must be a whole sentence."""
LEAST_SHARED = 0.7
"""A quote that isn't there letter for letter is where this share of its words and pairs are."""
MOST_SENTENCES = 12
"""Over how many sentences such a quote is looked for."""

_NOT_LETTERS = re.compile(r"[\W_]+")
_GAP = re.compile(r"\.\s?\.\s?\.|…|<omitted>", re.IGNORECASE)


class QuoteFinder:
    """Looks for quotes in one document. What it finds are places among the document's memories."""

    def __init__(self, document: Prepared) -> None:
        self.memories: Memories = memories_of([document])
        kept = document.features(_letters)
        self._letters, self._ends = kept["letters"].tobytes(), kept["ends"]

    def find(self, quote: str, after: Iterable[int] = ()) -> list[int]:
        """Returns the sentences of a quote, in order, or none. "..." may stand for a part.

        Args:
            after: The sentences of the quote before it, whose last words this one may be.
        """
        if found := self._exact(quote, after) or self._with_gaps(quote) or self._nearly(quote):
            return [place for place in found if not self.memories.titles[place]] or found
        return []

    def within(self, start: int, end: int) -> list[int]:
        """The sentences that overlap a span of the text."""
        spans = self.memories.spans
        return np.flatnonzero((spans[:, 0] < end) & (spans[:, 1] > start)).tolist()

    def twins(self, places: Iterable[int]) -> list[int]:
        """Those sentences, and any that repeat them or hold nearly all their words."""
        counts, sizes = self.memories.counts, self.memories.sizes
        places = list(places)
        table = np.zeros(counts.shape[1], np.float32)
        found = set(places)
        for place in places:
            row = slice(counts.indptr[place], counts.indptr[place + 1])
            table[counts.indices[row]] = counts.data[row]
            likeness = counts @ table / np.sqrt(np.maximum(sizes * sizes[place], 1))
            found.update(np.flatnonzero(likeness >= LEAST_SHARED).tolist())
            table[counts.indices[row]] = 0
        return sorted(found)

    def _exact(self, quote: str, after: Iterable[int] = ()) -> list[int]:
        letters = _squeezed(quote)
        if not letters:
            return []
        if len(letters) < SHORTEST:
            last = [place for place in after if self._sentence(place).endswith(letters)]
            whole = (place for place in range(len(self._ends)) if self._sentence(place) == letters)
            return last[-1:] or list(whole)[:1]
        start = self._letters.find(letters)
        if start < 0:
            return []
        first, last_place = np.searchsorted(self._ends, [start + 1, start + len(letters)])
        return list(range(first, last_place + 1))

    def _with_gaps(self, quote: str) -> list[int]:
        parts = [part for part in _GAP.split(quote) if len(_squeezed(part)) >= SHORTEST]
        found = [self._exact(part) for part in parts]
        return sorted({place for some in found for place in some}) if all(found) else []

    def _nearly(self, quote: str) -> list[int]:
        """The run of sentences that best matches the quote's terms, if it holds enough of them."""
        terms = bags([words_of(quote)]).indices
        if len(_squeezed(quote)) < SHORTEST or len(terms) < 2:
            return []
        held = (self.memories.counts[:, terms] > 0).toarray()
        lengths = np.diff(self.memories.counts.indptr)
        in_run, run_lengths = held, lengths
        best, found = 0.0, []
        for extra in range(min(MOST_SENTENCES, len(held))):
            if extra:
                in_run = in_run[:-1] | held[extra:]
                run_lengths = run_lengths[:-1] + lengths[extra:]
            shared = in_run.sum(axis=1)
            enough = shared >= LEAST_SHARED * len(terms)
            # A run of several sentences must be mostly the quote, or any long one would do.
            enough &= (extra == 0) | (2 * shared >= run_lengths - lengths[: len(in_run)])
            match = enough * shared / (run_lengths + len(terms) - shared)
            if match.max() > best:
                first = int(match.argmax())
                best, found = match.max(), list(range(first, first + extra + 1))
        return found

    def _sentence(self, place: int) -> bytes:
        return self._letters[self._ends[place - 1] if place else 0 : self._ends[place]]


def _squeezed(text: str) -> bytes:
    """Only the letters and digits, in lower case and without accents or ligatures."""
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFKD", text).casefold()).encode()


def _letters(document: Prepared) -> Arrays:
    """The squeezed text, and where each sentence ends in it. Numbering goes with what follows."""
    ends = memories_of([document]).spans[:, 1].tolist()
    starts = [0, *ends[:-1]]
    parts = [_squeezed(document.text[start:end]) for start, end in zip(starts, ends, strict=True)]
    return {
        "letters": np.frombuffer(b"".join(parts), np.uint8),
        "ends": np.cumsum([len(part) for part in parts]),
    }
