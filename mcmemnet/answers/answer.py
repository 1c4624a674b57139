"""What a reader says to one question."""

import dataclasses
from typing import Any

from mcmemnet.answers.status import REASONS, Status
from mcmemnet.core.question import Question, candidate_key
from mcmemnet.english.spelling import spelling

_REASONS = REASONS | {
    Status.NO_CANDIDATE: "it has no candidates, or none is in the passage",
    Status.LOW_CONFIDENCE: "no candidate reaches the least confidence that was asked for",
}


@dataclasses.dataclass(frozen=True, kw_only=True)
class Answer:
    """An answer, or the reason why there is none.

    Attributes:
        answer: The most probable candidate, or "" unless `status` is "ok".
        probabilities: Of each candidate, in the order given. All 0 if the question wasn't read.
        evidence: The passage's own sentence that best supports the answer, or "".
        status: "ok", "too_long", "no_candidate", "no_blank" or "low_confidence".
        question: What was asked, with the candidates that were found if none were given.
        attention: (first character, end, weight) of each memory in the passage.
    """

    answer: str
    probabilities: dict[str, float]
    evidence: str
    status: str
    question: Question = dataclasses.field(repr=False)
    attention: tuple[tuple[int, int, float], ...] = dataclasses.field(repr=False)

    @property
    def correct(self) -> bool | None:
        """Whether it is the question's own answer; None if that is unknown."""
        if not self.question.answer:
            return None
        if {self.answer, self.question.answer} <= set(self.question.candidates):  # -v isn't -V.
            return candidate_key(self.answer) == candidate_key(self.question.answer)
        return bool(self.answer) and spelling(self.answer) == spelling(self.question.answer)

    @property
    def reason(self) -> str:
        """Why there is no answer, or ""."""
        return _REASONS.get(Status[self.status.upper()], "")

    def to_dict(self) -> dict[str, Any]:
        """Returns what `launch.predict` prints."""
        names = ("answer", "probabilities", "evidence", "status")
        return {"id": self.question.id} | {name: getattr(self, name) for name in names}
