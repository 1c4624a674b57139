"""What a library says to one question."""

import dataclasses
from typing import Any, NamedTuple

from mcmemnet.answers.span_answer import REASONS
from mcmemnet.answers.status import Status
from mcmemnet.core.question import Question
from mcmemnet.english.sentences import sentence_ends
from mcmemnet.search.passages import Passage

_REASONS = REASONS | {Status.NO_ANSWER: "the documents don't seem to say"}
_NOWHERE = Passage("", None, (), 0, "")


class Source(NamedTuple):
    """A place where an answer stands: `passage.text[start:end]`."""

    passage: Passage
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.passage.text[self.start : self.end]

    @property
    def sentences(self) -> tuple[int, int]:
        """The start and end in the passage of the sentences that hold the answer."""
        cuts = [0, *sentence_ends(self.passage.text), len(self.passage.text)]
        first = max(cut for cut in cuts if cut <= self.start)
        return first, min(cut for cut in cuts if cut >= self.end)

    @property
    def evidence(self) -> str:
        return self.passage.text[slice(*self.sentences)].strip()

    def to_dict(self) -> dict[str, Any]:
        place = {"start": self.start, "end": self.end, "evidence": self.evidence}
        return self.passage.to_dict() | place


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
    """

    question: Question
    status: str
    confidence: float = 0.0
    found: tuple[Found, ...] = dataclasses.field(default=(), repr=False)
    nearest: tuple[Passage, ...] = dataclasses.field(default=(), repr=False)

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
    def document(self) -> str:
        return self._source.passage.document

    @property
    def page(self) -> int | None:
        return self._source.passage.page

    @property
    def reason(self) -> str:
        """Why there is no answer, or ""."""
        return _REASONS.get(Status[self.status.upper()], "")

    def to_dict(self) -> dict[str, Any]:
        """Returns what `launch.ask` prints."""
        return {
            "id": self.question.id,
            "question": self.question.question,
            "answer": self.answer,
            "status": self.status,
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
