"""Weighs what is known of a passage: its words, the rescorer's relevance and the reader's margin.

Three logistic models say which passage has the answer, whether any has, and how likely the answer
is to be right. Their weights serve every folder; `python -m benchmarks.ranking_weights` fits them.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mcmemnet.library.answer import Source
from mcmemnet.search.scoring import Hit

_FURTHEST_LEAD = 6.0
"""A passage that leads by so much has no rival, and a greater lead says no more."""
_HOPELESS = -15.0
"""With so low a margin a passage gives no answer, however well its words match."""
_SMALL_FOLDER, _LARGE_FOLDER = 30, 1000
"""In passages. `SUPPORT` is fitted on large folders. In a small one fewer match by chance, and no
word is rare enough for a passage to lead by much, so it is given up to 1 more."""
_SUREST = 0.999
_USUAL_ANSWER, _LONG_ANSWER = 4, 16
"""In words."""


class Estimate(NamedTuple):
    """What a passage's relevance is guessed from, where the rescorer hasn't judged it."""

    likeness: float
    score: float
    bias: float = 1.0


class Rank(NamedTuple):
    """What says which of a question's passages has the answer.

    Attributes:
        length: The log of its answer's length, against the usual. The reader is less sure where a
            long answer starts and ends, so the margin alone would favour short ones.
        sureness: The logit of the reader's own confidence in that answer.
    """

    score: float
    relevance: float
    margin: float
    length: float
    sureness: float


class Support(NamedTuple):
    """What says whether the best passage answers at all.

    Attributes:
        lead: By how much its score exceeds that of any passage of another document.
    """

    margin: float
    relevance: float
    likeness: float
    lead: float
    bias: float = 1.0

    @property
    def is_hopeless(self) -> bool:
        return self.margin <= _HOPELESS


class Trust(NamedTuple):
    """What says whether the best answer is right.

    Attributes:
        chance: The logit of the reader's own confidence, in the passages that gave it.
        share: The chance that the right passage is one of those, among all that were found.
        is_value: 1 if a name or a figure is asked for, and the answer is one.
        crowding: The log of the number of hits in its document, which all rival it.
        length: As in `Rank`. A long answer may be right although its ends are unsure. This and
            `crowding` are 0 if the question's names chose the documents.
    """

    chance: float
    share: float
    is_value: float
    crowding: float
    length: float
    bias: float = 1.0


ESTIMATE = Estimate(likeness=8.73, score=0.43, bias=-5.93)
RANK = Rank(score=0.33, relevance=0.38, margin=0.11, length=0.4, sureness=0.24)
SUPPORT = Support(margin=0.13, relevance=0.32, likeness=2.52, lead=0.34, bias=-2.89)
TRUST = Trust(chance=0.96, share=2.41, is_value=0.99, crowding=-0.18, length=0.68, bias=-2.17)


def weighed(traits: Sequence[float], weights: Sequence[float]) -> float:
    return sum(trait * weight for trait, weight in zip(traits, weights, strict=True))


def relevance_of(hit: Hit) -> float:
    if hit.relevance is None:
        return weighed(Estimate(hit.likeness, hit.score), ESTIMATE)
    return hit.relevance


def length_of(answer: Source) -> float:
    """A whole sentence gains nothing, as the reader also gives one when it can find no better."""
    count = len(answer.text.split()) or 1
    most = _LONG_ANSWER if count < len(answer.evidence.split()) else _USUAL_ANSWER
    return math.log(min(count, most) / _USUAL_ANSWER)


def rank_of(hit: Hit, margin: float = 0.0, length: float = 0.0, sureness: float = 0.0) -> float:
    """A logit, among the passages of one question, for being the one with the answer."""
    return weighed(Rank(hit.score, relevance_of(hit), margin, length, sureness), RANK)


def support_of(hit: Hit, margin: float, hits: Sequence[Hit]) -> Support:
    """`hits` are all that were found."""
    rivals = (other.score for other in hits if other.passage.document != hit.passage.document)
    lead = min(hit.score - max(rivals, default=0.0), _FURTHEST_LEAD)
    return Support(margin, relevance_of(hit), hit.likeness, lead)


def backing(support: Support, size: int) -> float:
    """A logit for answering, in a folder of so many passages."""
    smallness = math.log(_LARGE_FOLDER / max(size, 1)) / math.log(_LARGE_FOLDER / _SMALL_FOLDER)
    return weighed(support, SUPPORT) + min(max(smallness, 0.0), 1.0)


def shares(logits: Iterable[float]) -> list[float]:
    """Their softmax."""
    listed = list(logits)
    top = max(listed, default=0.0)
    odds = [math.exp(each - top) for each in listed]
    return [each / sum(odds) for each in odds]


def logit_of(chance: float) -> float:
    chance = min(max(chance, 1 - _SUREST), _SUREST)
    return math.log(chance / (1 - chance))


def chance_of(logit: float) -> float:
    """Written with tanh, it can't overflow."""
    return (1 + math.tanh(logit / 2)) / 2
