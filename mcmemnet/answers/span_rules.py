"""The numbers and patterns of the span reader, which its two forms must share.

`models.span` and `tasks.span` apply them in the graph, and `reading` applies them in NumPy.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from mcmemnet.english import lexicon

# The first hop.

MEMORY_TOKENS = 64
"""A sentence of more tokens is cut into equal memories.

A token that isn't plain counts as half its bytes, since the encoder may need a piece for each.
"""
PLAIN_TOKEN = r"[\x00-\x7f]{1,20}"
TRAITS = {"words": 1.0, "word_pairs": 0.2, "place": -0.2, "own_words": 0.0, "length": 0.0}
"""What describes a memory, and the weight of each until labels say otherwise."""
SATURATION, LENGTH_EFFECT = 0.9, 0.75
"""BM25's k1 and b."""
CARRIED = {0: 1.0, 1: 0.5, -1: 0.3, 2: 0.3}
"""A word also counts for the sentences after and before its own, where "it" may stand for it."""
FROM_PREVIOUS, FROM_NEXT = 0.15, 0.05
"""The shares of its neighbours' scores that a memory gets."""
STOP_WORDS = (
    *lexicon.QUESTION_WORDS,
    *("be", "do", "have", "can", "could", "the", "a", "an", "it", "this", "that"),
    *("of", "in", "to", "for", "on", "and", "or"),
)
MENTION_BONUS = 100.0
"""Puts the memories that hold a candidate before all others."""
SHARPNESS = 6.0
"""Turns the first hop's scores into logits."""
NO_PRIOR = (0.0, 0.0, 0.0)
LONGEST_FOR_PRIOR = 600
"""In tokens. A longer passage counts as this long, so a book isn't refused for its size."""

# The second hop.

EXCERPTS, BUDGET = 2, 192
"""The usual `Sizes`."""
TOKEN_CHARACTERS = 60
"""The rest of a longer token, such as a key or a hash, isn't read."""
LATER = 6.0
"""What a span of a later excerpt must win by, as the first hop thought less of its sentences."""

# Decoding.

ENDS = 20
"""So many of the best starts are paired with so many of the best ends."""
SPANS = 48
"""The best spans, among which the answer is chosen."""
ANSWER_TOKENS = 80
FARTHEST = 1000.0
"""No margin is further from 0. A question for which no span was read has the least."""
EVIDENCE_REACH = 150
"""Evidence goes at most this many tokens past the answer, for text without sentences."""
WORD = r"[\p{Latin}\p{Greek}\p{Cyrillic}\p{Arabic}\p{Hebrew}\pN].*"
CONTRACTION = "'(?:t|d|m|re|ve|ll)"
"""An answer never ends between a word and a word or contraction that touches it."""
NEVER_FIRST, NEVER_LAST = r"[,;:)\]]", r"[,;:(\[]"
"""Punctuation that would dangle at the start of an answer, and at its end."""


class Sizes(NamedTuple):
    """How much is read.

    Attributes:
        excerpts: The most for a question. They are numbered from the best, and the two numbers
            after the last are for excerpts that are only trained on.
        budget: The pieces of passage in one, on average. It may be half a memory longer.
    """

    excerpts: int
    budget: int

    @property
    def question(self) -> int:
        return self.budget // 3

    @property
    def memory(self) -> int:
        """The most pieces that are read of one memory."""
        return 2 * self.budget // 3

    @property
    def whole(self) -> int:
        """A passage of up to so many pieces is one excerpt."""
        return 4 * self.budget // 3


def prior_of(match: Any, log_length: Any, weights: Sequence[float]) -> Any:
    """What the first hop adds to every start and end logit: its log odds that there is an answer.

    The encoder finds a likely span in any long passage, even one without the question's words.

    Args:
        match: The greatest of the first of the memories' `TRAITS`.
        log_length: Of the passage.
        weights: One for each of those, and a bias.
    """
    return weights[0] * match + weights[1] * log_length + weights[2]


def budget_within(budget: int, max_length: int) -> int:
    """Fits a budget to an encoder. The longest excerpt, with its question, has twice that."""
    return min(budget, (max_length - 8) // 2)
