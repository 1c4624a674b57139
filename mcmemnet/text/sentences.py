"""Finds where sentences start."""

import tensorflow as tf

from mcmemnet.core import ragged
from mcmemnet.text.tokenizer import Tokens

_ABBREVIATION = (
    r"[a-z]|mr|mrs|ms|dr|prof|st|jr|sr|sen|rep|gov|gen|col|lt|sgt|capt|rev|mt|vs|fig|approx"
    r"|jan|feb|aug|sept|oct|nov|dec"
)


def sentence_starts(tokens: Tokens) -> tf.Tensor:
    """Returns whether a sentence ends just before each token, `[N]`.

    One ends at an empty line, and after a full stop, question mark or exclamation mark and the
    closing quotes that touch it. The full stop of an initial or a title doesn't count.
    """
    wide_stop = tokens.match("[。！？]")
    stop = tokens.match("[.!?।؟]") | wide_stop
    shortened = tf.roll(tokens.match(_ABBREVIATION), 1, 0) & tokens.glued & tokens.match(r"\.")
    closer = tokens.glued & tokens.match("[\"')\\]»」』）]")
    # Looks back past closers, to the last token of any other kind.
    others = ragged.where(~closer)
    last = tf.cumsum(tf.cast(~closer, tf.int32), exclusive=True) - 1
    after_stop, after_wide_stop = (
        ragged.take(tf.gather(flags, others), last, last >= 0)
        for flags in (stop & ~shortened, wide_stop)
    )
    spaced = ~tokens.glued | after_wide_stop
    return (after_stop & spaced & ~stop & ~closer) | tokens.paragraph
