"""Documents as the learners see them: text with its offsets, and features that are made once."""

import functools
import hashlib
from collections.abc import Callable, Hashable, Mapping
from typing import Any, NamedTuple, TypeVar

from mcmemnet.core.document import Document
from mcmemnet.core.hashes import code_version
from mcmemnet.english.sentences import sentence_ends
from mcmemnet.tables.cells import Value
from mcmemnet.tables.column_reader.cache import CODE, Arrays, FeatureCache

SAMPLE = 200
"""How many documents stand for a folder, so that learning costs no more in a larger one."""

_EVIDENCE_REACH = 400
"""How many characters of a quote's sentence are shown on each side of it, at most."""

_Result = TypeVar("_Result")


class SpanSource(NamedTuple):
    """The span reader, which is loaded only if a column needs an answer that isn't cached.

    Attributes:
        key: Differs whenever its answers might: a hash of its weights and its code.
        load: Returns a `SpanReader`. It is called for each use, so it should remember it.
    """

    key: str
    load: Callable[[], Any]


class Prepared:
    """A document, with access to its cached features.

    Attributes:
        text: `document.text`, which all offsets count.
        block_starts: The offset of each block.
        key: A hash of its content.
    """

    def __init__(
        self, document: Document, cache: FeatureCache, span_source: SpanSource | None = None
    ) -> None:
        self.document, self.span_source, self._cache = document, span_source, cache
        self.text = document.text
        self.block_starts = document.starts
        outline = [(len(block.text), block.headings) for block in document.blocks]
        self.key = short_hash(self.text, repr(outline))

    def features(self, make: Callable[..., Arrays], *arguments: str) -> Arrays:
        """Returns `make(self, *arguments)`, which is computed once for this content and code.

        Args:
            make: A function at the top of a module, whose result depends on nothing else.
            arguments: Such as a kind or a question.
        """
        part = short_hash(make.__module__, make.__qualname__, *arguments)
        key = f"{code_version(CODE)}/{self.key}-{part}"
        return self._cache.get(key, lambda: make(self, *arguments))

    def token_logits(self, passage: str, question: str) -> Arrays:
        """The span reader's `offsets` and `logits` for a part of the text, computed once."""
        source = self.span_source
        if source is None:
            raise ValueError("This column was learned with a span reader, and needs it.")

        def read() -> Arrays:
            offsets, logits = source.load().token_logits(passage, question)
            return {"offsets": offsets.astype("int32"), "logits": logits}

        return self._cache.get(f"{short_hash(source.key)}/{short_hash(passage, question)}", read)

    def sentence_around(self, start: int, end: int) -> tuple[int, int]:
        """The start and end of the sentences or lines that hold a quote."""
        first = max(self.document.block_at(start)[0], start - _EVIDENCE_REACH)
        last_start, last_block = self.document.block_at(max(start, end - 1))
        last = min(last_start + len(last_block.text), end + _EVIDENCE_REACH)
        breaks = [first + offset for offset in sentence_ends(self.text[first:last])]
        return (
            max((offset for offset in breaks if offset <= start), default=first),
            min((offset for offset in breaks if offset >= end), default=max(last, end)),
        )

    def value(self, text: str, start: int, end: int, confidence: float, unit: str = "") -> Value:
        """Returns a value with the quote, page and evidence of these offsets."""
        start, end = int(start), int(end)
        first, last = self.sentence_around(start, end)
        return Value(
            text=" ".join(text.split()),
            quote=self.text[start:end],
            start=start,
            end=end,
            page=self.document.page_at(start),
            evidence=self.text[first:last].strip(),
            confidence=float(confidence),
            unit=unit,
        )


class Folder:
    """All the documents, labelled or not, for what a learner counts over them."""

    def __init__(
        self,
        documents: Mapping[str, Document],
        cache: FeatureCache,
        span_source: SpanSource | None = None,
    ) -> None:
        self.documents, self.cache, self.span_source = documents, cache, span_source
        self._shared: dict[tuple[Hashable, ...], Any] = {}

    def prepare(self, document: Document) -> Prepared:
        return Prepared(document, self.cache, self.span_source)

    @functools.cached_property
    def sample(self) -> list[Prepared]:
        """Up to `SAMPLE` documents, chosen by the hashes of their names."""
        names = sorted(self.documents, key=short_hash)[:SAMPLE]
        return [self.prepare(self.documents[name]) for name in names]

    def shared(self, count: Callable[..., _Result], *arguments: Hashable) -> _Result:
        """Returns `count(self, *arguments)`, which is computed once for all columns and folds."""
        key = count, *arguments
        if key not in self._shared:
            self._shared[key] = count(self, *arguments)
        return self._shared[key]


def short_hash(*texts: str) -> str:
    joined = "\0".join(texts).encode("utf-8", "surrogatepass")
    return hashlib.sha256(joined).hexdigest()[:24]
