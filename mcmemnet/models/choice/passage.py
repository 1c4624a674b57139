"""One passage of T tokens in S sentences, and how well each sentence covers some words."""

from typing import NamedTuple

import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.batching.batch import Batch

COVERAGE = ("in_one", "in_three", "in_five", "in_passage", "bigrams", "other_form", "by_pronoun")
VECTOR_COVERAGE = ("similar_in_one", "similar_in_three", "similar_in_passage")
_UNRELATED = 0.25
"""A cosine below this is no match at all."""
_FAR = 2**20
"""Many more steps than an excerpt has."""


class Match(NamedTuple):
    """W words held against a passage.

    Attributes:
        words: Their `choice_cues.word_cues`.
        hits: `[T, W]`, 1 where a token has the word's stem.
        present: `[W]`, 1 for a word with a hit.
        weight: `[W]`, less for a word that is common in the passage or repeated among the W.
    """

    words: Batch
    hits: tf.Tensor
    present: tf.Tensor
    weight: tf.Tensor


class Passage:
    """Holds a passage's `choice_cues.token_cues`, and perhaps unit word `vectors [V, p]`."""

    def __init__(self, tokens: Batch, vectors: tf.Tensor | None) -> None:
        self.tokens, self._vectors = tokens, vectors
        names = tf.gather(tokens["stem"], ragged.where(tokens["name"]))
        seen = tf.cumsum(tf.cast(tokens["name"], tf.int32))
        # A pronoun is taken for the last name before it. No word has the stem 0.
        self._referent = ragged.take(names, seen - 1, tokens["pronoun"] & (seen > 0))
        _, word, count = tf.unique_with_counts(tokens["stem"])
        self._inverse_count = tf.math.log1p(1 / tf.cast(tf.gather(count, word), tf.float32))
        if vectors is not None:
            ids, self._type = tf.unique(tokens["id"] * tf.cast(tokens["content"], tf.int32))
            self._type_vectors = tf.gather(vectors, ids)

    def best(self, values: tf.Tensor) -> tf.Tensor:
        """Turns `[T, ...]` into each sentence's maximum, `[S, ...]`."""
        return tf.math.segment_max(tf.cast(values, tf.float32), self.tokens["sentence"])

    def total(self, values: tf.Tensor) -> tf.Tensor:
        """Turns `[T, ...]` into each sentence's sum, `[S, ...]`."""
        return tf.math.segment_sum(values, self.tokens["sentence"])

    def match(self, words: Batch) -> Match:
        hits = _equal(self.tokens["stem"], words["stem"])
        count = tf.reduce_sum(hits, 0)
        # The square root of the sliding window's weight (Richardson et al. 2013).
        rarity = tf.sqrt(tf.math.log1p(1 / tf.maximum(count, 1)) / tf.math.log(2.0))
        repeats = tf.reduce_sum(_equal(words["stem"], words["stem"]), 0)
        return Match(words, hits, tf.minimum(count, 1), words["weight"] * rarity / repeats)

    def coverage(self, match: Match, share: tf.Tensor) -> Batch:
        """Returns COVERAGE, and with vectors VECTOR_COVERAGE: `[S]` sums of `share [W]`."""
        hits, words = match.hits, match.words
        held = self.best(hits)
        three = _widened(held)
        bigrams = self.best(hits * shifted(shifted(hits, -1), -1, axis=1))
        # Unknown words have one id, but their endings may still differ.
        forms = (ragged.pair_key(side["id"], side["shape"]) for side in (self.tokens, words))
        found = {
            "in_one": held,
            "in_three": three,
            "in_five": _widened(three),
            "in_passage": tf.maximum(held, match.present),
            "bigrams": (bigrams + shifted(bigrams, 1, axis=1)) / 2,
            "other_form": held - self.best(hits * _equal(*forms)),
            "by_pronoun": self.best(_equal(self._referent, words["stem"])) * (1 - held),
        }
        if self._vectors is not None:
            own = tf.gather(self._vectors, words["id"]) * words["content"][:, None]
            cosines = tf.gather(tf.matmul(self._type_vectors, own, transpose_b=True), self._type)
            similar = tf.maximum(held, (self.best(cosines) - _UNRELATED) / (1 - _UNRELATED))
            found |= {
                "similar_in_one": similar - held,
                "similar_in_three": _widened(similar) - three,
                "similar_in_passage": tf.reduce_max(similar, 0) - found["in_passage"],
            }
        return {name: tf.reduce_sum(values * share, 1) for name, values in found.items()}

    def window(self, said: tf.Tensor, width: tf.Tensor) -> tf.Tensor:
        """Returns the best sliding window over `said [T]` that ends in each sentence, `[S]`."""
        running = tf.cumsum(tf.where(said, self._inverse_count, 0.0))
        return self.best(running - tf.pad(running, [[width, 0]])[: tf.size(running)])

    def distances(self, match: Match) -> tf.Tensor:
        """Returns the steps back, and on, from each token to another with each stem, `[2, T, W]`.

        A function word is half a step, and a new sentence two more.
        """
        halves = tf.cumsum(1 + tf.cast(self.tokens["content"], tf.int32))
        halves += 4 * self.tokens["sentence"]
        # Lays the words' columns end to end, far apart, so that one list of hits serves all.
        place = halves + _FAR * tf.range(tf.size(match.present))[:, None]
        hit = tf.cast(tf.reshape(tf.transpose(match.hits), [-1]), tf.int32)
        flat = tf.reshape(place, [-1])
        ends = tf.concat([[-_FAR], tf.gather(flat, ragged.where(hit > 0)), [2**30]], 0)
        before = tf.cumsum(hit, exclusive=True)
        sides = flat - tf.gather(ends, before), tf.gather(ends, before + hit + 1) - flat
        both = tf.stack([tf.transpose(tf.reshape(side, tf.shape(place))) for side in sides])
        return tf.cast(both, tf.float32) / 2


def shares(weight: tf.Tensor) -> tf.Tensor:
    """Scales weights to add up to about 1, or to less if they are all slight."""
    return weight / (tf.reduce_sum(weight) + 0.02)


def shifted(values: tf.Tensor, by: int, axis: int = 0) -> tf.Tensor:
    """Moves values `by` places later, or if negative earlier, along an axis, and fills with 0."""
    padding = [[0, 0]] * values.shape.rank
    padding[axis] = [max(by, 0), max(-by, 0)]
    cut = slice(None, -by) if by > 0 else slice(-by, None)
    return tf.pad(values, padding)[(slice(None),) * axis + (cut,)]


def _widened(held: tf.Tensor) -> tf.Tensor:
    return tf.maximum(held, tf.maximum(shifted(held, 1), shifted(held, -1)))


def _equal(rows: tf.Tensor, columns: tf.Tensor) -> tf.Tensor:
    return tf.cast(rows[:, None] == columns, tf.float32)
