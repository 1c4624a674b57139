"""What a library says to one question."""

import dataclasses
import re
from typing import Any, NamedTuple

from mcmemnet.answers.span_answer import REASONS
from mcmemnet.answers.status import Status
from mcmemnet.core.document import Document
from mcmemnet.core.question import Question
from mcmemnet.library import refusals
from mcmemnet.search.passages import Passage, sentences_in

_REASONS = REASONS | {Status.NO_ANSWER: refusals.NOT_SAID}
_ROW = re.compile(r"^.* \| .*$", re.MULTILINE)
_NOWHERE = Passage("", None, (), 0, "")


class Source(NamedTuple):
    """A place where an answer stands: `passage.text[start:end]`, in a table's `units`."""

    passage: Passage
    start: int
    end: int
    units: str = ""

    @property
    def text(self) -> str:
        return self.passage.text[self.start : self.end]

    @property
    def sentences(self) -> tuple[int, int]:
        """The start and end in the passage of the sentences that hold the answer, or its row."""
        text = self.passage.text
        cuts = [0, *(end for _, end in sentences_in(text))]
        if self.passage.has_cells:
            rows = [row.span() for row in _ROW.finditer(text)]
            cuts = [cut for cut in cuts if not any(start < cut < end for start, end in rows)]
        first = max(cut for cut in cuts if cut <= self.start)
        return first, min(cut for cut in cuts if cut >= self.end)

    @property
    def evidence(self) -> str:
        return self.passage.text[slice(*self.sentences)].strip()

    def to_dict(self) -> dict[str, Any]:
        place = {"start": self.start, "end": self.end, "evidence": self.evidence}
        return self.passage.to_dict() | place | ({"units": self.units} if self.units else {})


def block_as_passage(document: Document, offset: int) -> Passage:
    """The paragraph or row that holds an offset in a document's text."""
    start, block = document.block_at(offset)
    return Passage(
        document.name,
        document.page_at(offset),
        block.headings,
        start,
        block.text,
        has_cells=bool(block.cells),
        by_ocr=document.by_ocr,
    )


class Found(NamedTuple):
    """An answer, the chance that it is right, and each place that gave it, the best first."""

    answer: str
    confidence: float
    sources: tuple[Source, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"answer": self.answer, "confidence": self.confidence} | self.sources[0].to_dict()


@dataclasses.dataclass(frozen=True, kw_only=True)
class LibraryAnswer:
    """An answer from a folder of documents, or the reason why there is none.

    Attributes:
        question: What was asked.
        status: "ok", "no_answer", "low_confidence", "too_long" or "no_blank".
        confidence: The chance that the answer is right, even if it was withheld. With
            "no_answer", the chance that the best guess would have been wrong.
        found: The likeliest answers, the best first, even if none is given.
        nearest: If no answer is given, the passages that search found best.
        why: The `reason`, where there is more to say than the status does.
    """

    question: Question
    status: str
    confidence: float = 0.0
    found: tuple[Found, ...] = dataclasses.field(default=(), repr=False)
    nearest: tuple[Passage, ...] = dataclasses.field(default=(), repr=False)
    why: str = dataclasses.field(default="", repr=False)

    @property
    def sources(self) -> tuple[Source, ...]:
        """Each place where the answer was found, the best first."""
        return self.found[0].sources if self.status == "ok" else ()

    @property
    def others(self) -> tuple[Found, ...]:
        """The likely answers that weren't given."""
        return self.found[1:] if self.sources else self.found

    @property
    def answer(self) -> str:
        """Words of a document, or "" unless `status` is "ok"."""
        return self._source.text

    @property
    def evidence(self) -> str:
        return self._source.evidence

    @property
    def units(self) -> str:
        """What a table says that the answer counts, such as "in thousands", or ""."""
        return self._source.units

    @property
    def document(self) -> str:
        return self._source.passage.document

    @property
    def page(self) -> int | None:
        return self._source.passage.page

    @property
    def reason(self) -> str:
        """Why there is no answer, or ""."""
        return self.why or _REASONS.get(Status[self.status.upper()], "")

    def to_dict(self) -> dict[str, Any]:
        """Returns what `launch.ask` prints."""
        return {
            "id": self.question.id,
            "question": self.question.question,
            "answer": self.answer,
            "status": self.status,
            **({"reason": self.reason} if self.reason else {}),
            "confidence": self.confidence,
            **self._source.to_dict(),
            "probabilities": {found.answer: found.confidence for found in self.found},
            "sources": [source.to_dict() for source in self.sources],
            "others": [found.to_dict() for found in self.others],
            "nearest": [passage.to_dict() for passage in self.nearest],
        }

    @property
    def _source(self) -> Source:
        return self.sources[0] if self.sources else Source(_NOWHERE, 0, 0)
