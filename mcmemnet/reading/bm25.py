"""BM25, for the first hop among a passage's sentences, and for search among passages."""

from typing import TypeVar

import numpy as np

from mcmemnet.answers.span_rules import SATURATION

Number = TypeVar("Number", float, np.ndarray)


def term_weight(times: Number, relative_length: Number, length_effect: float) -> Number:
    """What a term counts for, before its rarity, in a text that has it so many `times`.

    Args:
        relative_length: The text's length over the usual one.
        length_effect: BM25's b: from 0 to 1, how far a long text's counts are discounted.
    """
    half = SATURATION * (1 - length_effect + length_effect * relative_length)
    return times * (SATURATION + 1) / (times + half)
