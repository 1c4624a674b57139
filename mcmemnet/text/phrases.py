"""Finds phrases of several words, in memory that is linear in the text."""

import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.text.tokens import Tokens

_NONE = tf.int32.max


def find_phrases(
    tokens: Tokens,
    key: tf.Tensor,
    searched: tf.Tensor,
    start: tf.Tensor,
    first: tf.Tensor,
    length: tf.Tensor,
) -> tuple[tf.Tensor, tf.Tensor]:
    """Walks a trie of the phrases from every start at once, one word a step.

    Listing every occurrence would take phrases × tokens on a repetitive passage.

    Args:
        tokens: The texts to search, and after them those of the phrases.
        key: `[N]`, equal where a phrase and a text begin alike and belong to one question.
        searched: `[N]`, the tokens that may be part of an occurrence.
        start: `[S]`, the tokens at which one may begin, in order.
        first: `[P]`, each phrase's first token.
        length: `[P]`, its number of tokens, at least two.

    Returns:
        (token, phrase) pairs: the longest phrase at each start, and then each phrase's first
        occurrence, which may repeat one of those.
    """
    following = tf.where(searched & (tokens.row == tf.roll(tokens.row, 1, 0)), tokens.type, -1)

    def walk(step: tf.Tensor, *state: tf.Tensor) -> tuple[tf.Tensor, ...]:
        """`node` numbers the words read so far, of each `phrase` and then from each `place`."""
        phrase, place, node, longest, earliest = state
        wanted = tf.gather(tokens.type, tf.gather(first, phrase) + step)
        read = tf.gather(following, tf.gather(start, place) + step)
        prefixes, node = tf.unique(ragged.pair_key(node, tf.concat([wanted, read], 0)))
        phrase_node, place_node = node[: tf.size(phrase)], node[tf.size(phrase) :]
        nodes, unfinished = tf.size(prefixes), tf.gather(length, phrase) > step + 1

        ending = tf.math.unsorted_segment_min(
            tf.where(unfinished, _NONE, phrase), phrase_node, nodes
        )
        found = tf.gather(ending, place_node)
        found = tf.where(found < _NONE, found, tf.gather(longest, place))
        longest = tf.tensor_scatter_nd_update(longest, place[:, None], found)
        seen = tf.gather(tf.math.unsorted_segment_min(place, place_node, nodes), phrase_node)
        earliest = tf.tensor_scatter_nd_update(earliest, phrase[:, None], seen)

        promising = tf.gather(ragged.any_of(unfinished, phrase_node, nodes), place_node)
        phrase = tf.gather(phrase, ragged.where(unfinished))
        place = tf.gather(place, ragged.where(promising))
        node = tf.gather(node, ragged.where(tf.concat([unfinished, promising], 0)))
        return step + 1, phrase, place, node, longest, earliest

    _, roots = tf.unique(tf.gather(key, tf.concat([first, start], 0)))
    unknown = [tf.fill(tf.shape(values), _NONE) for values in (start, first)]
    *_, longest, earliest = tf.while_loop(
        lambda _, phrase, *__: tf.size(phrase) > 0,
        walk,
        (1, tf.range(tf.size(first)), tf.range(tf.size(start)), roots, *unknown),
        shape_invariants=(tf.TensorShape([]), *[tf.TensorShape([None])] * 5),
    )
    place, phrase = ragged.where(longest < _NONE), ragged.where(earliest < _NONE)
    return (
        tf.gather(start, tf.concat([place, tf.gather(earliest, phrase)], 0)),
        tf.concat([tf.gather(longest, place), phrase], 0),
    )
