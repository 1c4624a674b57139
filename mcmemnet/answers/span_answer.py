"""What a span reader says to one question."""

import dataclasses
from typing import Any

import numpy as np

from mcmemnet.answers.answer import Answer
from mcmemnet.answers.offsets import characters
from mcmemnet.answers.status import Status
from mcmemnet.core import limits
from mcmemnet.core.question import Question
from mcmemnet.evaluation import overlap

RIGHT_F1 = 0.5
"""An answer is right if its F1 is at least this."""
REASONS = {
    Status.TOO_LONG: (
        f"it is too long (the limits are {limits.BOOK_BYTES:,} bytes of passage and "
        f"{limits.QUESTION_BYTES:,} of question)"
    ),
    Status.NO_CANDIDATE: "its passage is empty, or holds none of its candidates",
    Status.NO_BLANK: "its question is empty",
    Status.LOW_CONFIDENCE: "the best answer is under the least confidence that was asked for",
    Status.NO_ANSWER: "the passage doesn't seem to say",
}
_LISTED, _LEAST = 5, 0.001


@dataclasses.dataclass(frozen=True, kw_only=True)
class SpanAnswer(Answer):
    """`probabilities` holds the few best spans, and `status` may also be "no_answer".

    Attributes:
        start, end: `passage[start:end]` is the answer. Both are 0 if there is none.
        confidence: The chance that the answer is right, or that "no_answer" is.
        guesses: The start, end and probability of each of `probabilities`.
        margin: By how much the best span's logit exceeds that of "no answer".
    """

    start: int
    end: int
    confidence: float
    guesses: tuple[tuple[int, int, float], ...] = dataclasses.field(default=(), repr=False)
    margin: float = dataclasses.field(default=0.0, repr=False)

    @property
    def correct(self) -> bool | None:
        """Whether its F1 is at least a half; None if the question has no label."""
        if not self.question.labelled:
            return None
        return overlap.f1(self.answer, self.question.answers) >= RIGHT_F1

    @property
    def reason(self) -> str:
        return REASONS.get(Status[self.status.upper()], "")

    def to_dict(self) -> dict[str, Any]:
        names = ("start", "end", "confidence")
        return super().to_dict() | {name: getattr(self, name) for name in names}


def span_answer(question: Question, outputs: dict[str, np.ndarray]) -> SpanAnswer:
    """Reads one row of what `SpanGraph.decide` returned."""
    start, end = int(outputs["start"]), int(outputs["end"])
    real = outputs["attended"][:, 1] > 0
    starts, ends = characters(question.passage, outputs["attended"][real]).T.tolist()
    spans = characters(question.passage, np.vstack([outputs["picked"], outputs["spans"]]))
    guesses = best_few(question.passage, spans, outputs["shares"], float(outputs["chance"]))
    return SpanAnswer(
        answer=question.passage[start:end],
        start=start,
        end=end,
        confidence=float(outputs["confidence"]),
        probabilities={question.passage[first:last]: chance for first, last, chance in guesses},
        guesses=guesses,
        margin=float(outputs["margin"]),
        evidence=outputs["evidence"].item().decode(),
        status=outputs["status"].item().decode(),
        question=question,
        attention=tuple(zip(starts, ends, outputs["attention"][real].tolist(), strict=True)),
    )


def best_few(
    passage: str, spans: np.ndarray, shares: np.ndarray, chance: float
) -> tuple[tuple[int, int, float], ...]:
    """Returns the start, end and probability of the chosen span and of a few that stand apart.

    The others have their odds against the chosen one, within what that leaves of 1.

    Args:
        passage: What was read.
        spans: `[1 + S, 2]`, in characters: the chosen span, and then the best S.
        shares: `[S]`, the probability of each of those, if one of them is right.
        chance: That the chosen span is right.
    """
    unclaimed = np.append(0.0, shares)
    weights: dict[str, float] = {}
    places: dict[str, tuple[int, int]] = {}
    for number, (start, end) in enumerate(spans.tolist()):
        if start < end and (not number or unclaimed[number]) and len(weights) < _LISTED:
            touching = (spans[:, 0] < end) & (start < spans[:, 1])
            text = passage[start:end]
            places.setdefault(text, (start, end))
            weights[text] = weights.get(text, 0.0) + float(unclaimed[touching].sum())
            unclaimed[touching] = 0
    if not weights:
        return ()
    (chosen, own), *others = weights.items()
    rest = sum(weight for _, weight in others)
    scale = min(chance / max(own, *weights.values(), 1e-9), (1 - chance) / max(rest, 1e-9))
    ranked = sorted(others, key=lambda pair: -pair[1])
    likely = [(text, weight * scale) for text, weight in ranked if weight * scale >= _LEAST]
    return tuple((*places[text], each) for text, each in [(chosen, chance), *likely])
