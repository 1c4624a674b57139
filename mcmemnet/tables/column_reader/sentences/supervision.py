"""Finds the sentence that each example's choice came from, which a sheet seldom says.

This is the paper's self-supervision. Each example's attention, by a query that was learned without
it, says which of its sentences the next query learns from.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mcmemnet.tables.column_reader.learner import Lesson
from mcmemnet.tables.column_reader.sentences.memories import Memories
from mcmemnet.tables.column_reader.sentences.options import asked_rarity, hints_of, signs_of
from mcmemnet.tables.column_reader.sentences.query import Learned, QueryLearner, good_score
from mcmemnet.tables.columns import Column

ROUNDS = 2
"""How often the examples' sentences are found again, and the query learned from them."""
ATTENDED = 3
"""Attention is spread over this many of a document's best sentences."""
SHARPNESS = 6.0
"""A sentence's attention goes with its score to this power."""
LEAST_ATTENTION = 0.05
"""A sentence with less than this, beside the best one's, gets none."""
SURELY_WRONG, MAYBE_WRONG = 2.0, 0.5
"""The weight of a sentence that can't be the evidence, and of one that merely wasn't taken."""
CLEAR = 0.45
"""A sentence is clearly about the column if it scores this share of what a good one does."""
LEAST_SURE = 0.1
"""Until there is a yes to compare with, a denial is believed at this `sureness`."""
FAINT = 0.06
"""If the folder's good scores are lower, the question is no guide, and the answers alone are."""


class Supervised(NamedTuple):
    """A query, and for each lesson whether its document seems to say nothing."""

    learned: Learned
    silent: np.ndarray


def supervise(column: Column, lessons: Sequence[Lesson], learner: QueryLearner) -> Supervised:
    """Learns the query that finds a choice's evidence, whether or not the lessons quote it."""
    memories = learner.memories
    evidence, idle = _evidence(lessons, memories), _idle(lessons, memories)
    quoted = memories.best(evidence) > 0
    silent = np.array([not lesson.values for lesson in lessons], bool)
    signs = np.array([lesson.targets["options"] @ signs_of(column) for lesson in lessons])
    # People type a no for "it doesn't say" too, unless they also type none.
    doubtful = (signs < 0) & ~quoted & ~silent.any()
    hidden = ~silent & ~quoted & ~doubtful

    def learn(wanted: np.ndarray, silent: np.ndarray, placed: np.ndarray) -> Learned:
        # Until a yes shows what to look for, a no that wasn't understood must unteach nothing.
        surely = (silent & (~doubtful | ~doubtful.all()))[memories.documents] | idle
        unwanted = np.where(surely, SURELY_WRONG, MAYBE_WRONG * placed[memories.documents])
        return learner.learn(wanted, unwanted * (wanted == 0), share_stated(silent))

    learned = learn(evidence, silent, quoted)
    if hidden.any() and good_score(learned.folder_best) < FAINT:
        scores = _by_contrast(lessons, learner) * ~idle
        found = attention(memories, scores) * hidden[memories.documents]
        learned = learn(evidence + found, silent, hidden | quoted)
    for _ in range(ROUNDS if (hidden | doubtful).any() else 0):
        scores = learned.held_out * ~idle
        sure = sureness(learned, memories.best(scores))
        if doubtful.any():
            rarity = asked_rarity(column, learner)
            hints = hints_of(column, rarity, learner.documents, memories, scores)
            negative = hints[:, signs_of(column).argmax()] < 1
            yeses = (signs > 0) & (sure == 1)
            # Where the yeses read as a no too, as a prohibition's do, negation tells nothing.
            telling = 3 * np.sum(negative & yeses) <= np.sum(yeses)
            on_topic = sure == 1 if yeses.any() else sure > LEAST_SURE
            silent = doubtful & ~(negative & on_topic & telling)
        found = attention(memories, scores) * (sure * (~silent & ~quoted))[memories.documents]
        learned = learn(evidence + found, silent, ~silent)
    return Supervised(learned, silent)


def attention(memories: Memories, scores: np.ndarray) -> np.ndarray:
    """[sentences]. It sums to 1 in each document, or to 0 if no score there is positive."""
    places = memories.top(scores, ATTENDED)[0]
    relative = np.zeros(len(memories))
    relative[places] = np.maximum(scores[places], 0)
    relative /= np.maximum(memories.best(relative), 1e-9)[memories.documents]
    weights = relative**SHARPNESS
    weights[weights < LEAST_ATTENTION] = 0
    return weights / np.maximum(np.bincount(memories.documents, weights), 1)[memories.documents]


def sureness(learned: Learned, best: np.ndarray) -> np.ndarray:
    """[documents]. From 0 to 1: how far a sentence with each best score is taken for evidence."""
    return np.clip(best / (CLEAR * max(good_score(learned.folder_best), FAINT)), 0, 1) ** 2


def share_stated(silent: np.ndarray) -> float:
    """How many documents are likely to say something. With no examples, half."""
    return float(np.sum(~silent) + 0.6) / (len(silent) + 1.2)


def _evidence(lessons: Sequence[Lesson], memories: Memories) -> np.ndarray:
    """[sentences]. The weight of each that an example quotes. Many in one count for less."""
    weights = np.zeros(len(memories))
    for lesson, start in zip(lessons, memories.starts[:-1], strict=True):
        places = lesson.targets["sentences"]
        weights[start + places] = max(len(places), 1) ** -0.5
    return weights


def _idle(lessons: Sequence[Lesson], memories: Memories) -> np.ndarray:
    """[sentences]. Whether an example with another answer has it too, so it is no evidence."""
    texts = [
        lessons[document].document.text[start:end]
        for document, (start, end) in zip(memories.documents, memories.spans.tolist(), strict=True)
    ]
    answers = [{value.text for value in lesson.values} or {""} for lesson in lessons]
    in_common: dict[str, set[str]] = {}
    for text, document in zip(texts, memories.documents, strict=True):
        in_common[text] = in_common.get(text, answers[document]) & answers[document]
    return np.array([not in_common[text] for text in texts], bool)


def _by_contrast(lessons: Sequence[Lesson], learner: QueryLearner) -> np.ndarray:
    """[sentences]. How much each has of what sets documents with its answer apart from the rest."""
    chosen = np.array([lesson.targets["options"] for lesson in lessons])
    scores = np.zeros(len(learner.memories))
    for among in chosen.T[chosen.any(axis=0)]:
        scores += learner.contrast(among, ~among) * among[learner.memories.documents]
    return scores
