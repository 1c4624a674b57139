"""Where mentions of identifiers, such as MAX_WAIT and -V, differ from mentions of names."""

import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.core.question import CASE_MATTERS
from mcmemnet.english import word_rules
from mcmemnet.text.tokens import Tokens


def is_part(tokens: Tokens, first: tf.Tensor, length: tf.Tensor) -> tf.Tensor:
    """Whether each run of tokens is only a part of an identifier, as "-a" is of "--all-a"."""
    cut_before, cut_after = word_rules.identifier_cuts(tokens)
    return tf.gather(cut_before, first) | tf.gather(cut_after, first + length - 1)


def by_case(
    tokens: Tokens,
    owner: tf.Tensor,
    first_text: tf.Tensor,
    first: tf.Tensor,
    length: tf.Tensor,
    candidate: tf.Tensor,
) -> tf.Tensor:
    """Gives each mention to the candidate that it spells exactly, where letter case matters.

    Args:
        tokens: Of passages and questions, and from `first_text` on, of the candidates.
        owner: For each of those texts, the question that it belongs to.
        first_text: The number of the first candidate's text.
        first, length, candidate: `[M]`, the mentions, as matched regardless of case.

    Returns:
        Each mention's candidate, `[M]`.
    """
    asker = owner[first_text:]
    exact = tf.strings.regex_full_match(tokens.texts[first_text:], CASE_MATTERS.pattern)
    in_doubt = tf.gather(ragged.any_of(exact, asker, first_text), asker)
    listed, mention = ragged.where(in_doubt), ragged.where(tf.gather(in_doubt, candidate))
    own = tf.gather(candidate, mention)

    # The candidates come first, so the earliest text of each spelling is a candidate if any is.
    starts, sizes = (
        tf.concat([tf.gather(of_texts, listed + first_text), tf.gather(of_mentions, mention)], 0)
        for of_texts, of_mentions in ((ragged.starts(tokens.count), first), (tokens.count, length))
    )
    text, token = ragged.ranges(starts, sizes)
    words = tf.gather(tokens.spellings, tf.gather(tokens.spelling, token))
    spelt = tf.strings.unsorted_segment_join(words, text, tf.size(starts), " ")
    known = tf.concat([listed, own], 0)
    _, group = tf.unique(ragged.pair_key(tf.gather(asker, known), tf.unique(spelt).idx))
    earliest = tf.math.unsorted_segment_min(tf.range(tf.size(group)), group, tf.size(group))
    best = tf.gather(known, tf.gather(earliest, group[tf.size(listed) :]))
    best = tf.where(tf.gather(exact, best) | tf.gather(exact, own), best, own)
    return tf.tensor_scatter_nd_update(candidate, mention[:, None], best)
