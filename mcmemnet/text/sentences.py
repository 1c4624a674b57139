"""Finds where sentences start, in the graph."""

import tensorflow as tf

from mcmemnet.english import sentence_rules
from mcmemnet.text import lines
from mcmemnet.text.tokens import Tokens


def sentence_starts(tokens: Tokens) -> tf.Tensor:
    """Returns whether each token is the first of a sentence, `[N]`, by `sentence_rules`."""

    def meant_breaks(stop: tf.Tensor) -> tf.Tensor:
        any_break = tf.reduce_any(tokens.breaks > 0)
        return tf.cond(any_break, lambda: lines.meant_breaks(tokens, stop), tokens.opens_text)

    return sentence_rules.sentence_starts(tokens, meant_breaks)
