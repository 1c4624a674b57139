"""One question's memories, pairs of a sentence and a candidate, and their features."""

import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.batching.batch import Batch
from mcmemnet.models.choice.choice_cues import KINDS, among
from mcmemnet.models.choice.passage import COVERAGE, VECTOR_COVERAGE, Passage, shares, shifted

SENTENCES = 10
"""A candidate's memories: the sentences that best cover it and the question."""
WORDS = 64
"""Only a question's last so many tokens are matched, and a candidate's first, to bound the work."""
_JOINT = (
    *("near", "far", "side", "located", "named", "reason", "near_anywhere"),
    *("window", "window_anywhere", "explained", "length"),
    *("in_focus", "cause", "direction", "end", "hedged", "negation", "squared"),
    *("new_words", "weight", "missing", *KINDS, "rival"),
)
_NEAR, _FAR = 3.0, 30.0
_ABSENT_WEIGHT, _ECHO_WEIGHT, _SHARED_DISCOUNT = 0.5, 0.1, 0.9
_FOCUS = 8.0
"""How sharply the focus falls on the sentences that cover the question best."""
_STATED = 0.4
"""A negative sentence that covers this much of a negative question answers it directly."""


def feature_names(with_vectors: bool) -> tuple[str, ...]:
    """Names the columns of `memory_features`.

    Words match when their stems are equal. A word weighs less if it is a function word, is common
    in training, or is frequent in the passage. Coverage is the share of the question's or the
    candidate's weight that is found:

    - in_one, in_three, in_five, in_passage: In the sentence, within one or two of it, or anywhere.
    - bigrams, other_form: In the sentence, beside the same neighbour or only with another ending.
    - by_pronoun: As a pronoun, which is taken for the last name before it.
    - similar_*: Only as a word with a similar vector.

    The others tell:

    - near, far, near_anywhere: How close the candidate's words are to the question's, under two
      decays; and the best `near` of any sentence.
    - window, window_anywhere: The best sliding window that ends in the sentence, and in any.
    - side: Whether the candidate stands before the question's words, as a subject would, or after.
    - located, named, reason: Whether it follows a word like "in", "called" or "because", if the
      question asks for a place, name or reason.
    - cause, direction, end: Whether the sentence's place suits "why", "before" or "after", and
      "first" or "last".
    - in_focus, rival, squared: The candidate's coverage in the question's best sentences; the best
      other candidate's in this one; and its own, squared.
    - hedged, negation: Whether the sentence has a word like "maybe"; and whether it is negative,
      and the question or candidate too.
    - explained, length: How much of the sentence the two account for, and its length.
    - new_words, weight, missing: How much the candidate adds to the question, its weight, and the
      part that the passage lacks.
    - asks_*: The kind of question.
    """
    coverage = COVERAGE + VECTOR_COVERAGE * with_vectors
    return (*(f"{side}_{name}" for side in ("question", "answer") for name in coverage), *_JOINT)


class Reading:
    """A question held against its passage: all that its candidates have in common.

    Args:
        passage: Of T tokens in S sentences.
        query: The question's `choice_cues.word_cues`.
        cues: Its `choice_cues.question_cues`.

    Attributes:
        flipped: Whether the answer is the candidate that the passage supports least.
    """

    def __init__(self, passage: Passage, query: Batch, cues: Batch) -> None:
        self._passage, self._cues, tokens = passage, cues, passage.tokens
        match = passage.match({name: values[-WORDS:] for name, values in query.items()})
        self._stems = match.words["stem"]
        share = shares(match.weight * tf.maximum(match.present, _ABSENT_WEIGHT))
        coverage = passage.coverage(match, share)
        covered, self._negative = coverage["in_one"], passage.best(tokens["negative"])
        self.flipped = (cues["inverted"] > 0) & (tf.reduce_max(covered * self._negative) < _STATED)
        self._names = feature_names(VECTOR_COVERAGE[0] in coverage)
        self._length = passage.total(tf.ones_like(tokens["sentence"]))
        length = tf.cast(self._length, tf.float32)
        self._shared = {f"question_{name}": values for name, values in coverage.items()} | {
            "length": tf.math.log(length) / 3
        }
        # How good a place each token, `[T]`, and each sentence, `[S]`, would be for the answer.
        back, on = tf.unstack(passage.distances(match) - 1, 2)
        nearest = tf.minimum(back, on)
        self._by_token = {
            "near": tf.reduce_sum(tf.exp(-nearest / _NEAR) * share, 1),
            "far": tf.reduce_sum(tf.exp(-nearest / _FAR) * share, 1),
            "side": cues["side"]
            * tf.reduce_sum((tf.exp(-back / _NEAR) - tf.exp(-on / _NEAR)) * share, 1),
            "located": cues["asks_where"] * _follows(tokens["preposition"], 3),
            "named": cues["naming"] * _follows(tokens["naming"], 3),
            "reason": cues["asks_why"] * _follows(tokens["reason"], 6),
        }
        focus = tf.nn.softmax(_FOCUS * covered)
        self._by_sentence = {
            "in_focus": focus,
            "cause": cues["asks_why"] * shifted(covered, -1),
            "direction": cues["direction"] * (tf.cumsum(focus) - tf.cumsum(focus, reverse=True)),
            "end": cues["end"] * ragged.starts(length) / tf.reduce_sum(length),
            "hedged": passage.best(tokens["hedge"]),
        }

    def memories(self, options: Batch, negative: tf.Tensor) -> Batch:
        """Returns the `candidate`, `token`, `length` and `features` of C candidates' memories.

        Args:
            options: The candidates' `choice_cues.word_cues`, and each word's `owner`.
            negative: `[C]`, 1 for a candidate that holds a negation.
        """
        size = tf.size(negative)
        others = tf.cast(tf.maximum(size - 1, 1), tf.float32)
        shared = (_holders(options["stem"], options["owner"]) - 1) / others
        options = options | {"weight": options["weight"] * (1 - _SHARED_DISCOUNT * shared)}
        count = ragged.counts(options["owner"], size)

        def read(candidate: tuple[tf.Tensor, ...]) -> tuple[tf.Tensor, ...]:
            start, length, denies = candidate
            words = {name: values[start : start + length] for name, values in options.items()}
            found = self._candidate(words, denies)
            covered = found["answer_in_one"]
            promise = found["question_in_one"] + found["question_in_three"] + 2 * covered
            kept = tf.math.top_k(promise, tf.minimum(SENTENCES, tf.size(promise))).indices
            columns = tf.stack([found[name] for name in self._names[:-1]], 1)
            return tf.gather(columns, kept), kept, covered

        features, kept, covered = tf.map_fn(
            read,
            (ragged.starts(count), tf.minimum(count, WORDS), negative),
            fn_output_signature=(tf.float32, tf.int32, tf.float32),
            parallel_iterations=1,
        )
        # The rival of a sentence's best candidate is the runner-up, and of any other the best.
        top = tf.math.top_k(tf.pad(tf.transpose(covered), [[0, 0], [0, 1]]), 2).values
        best, second = tf.unstack(tf.gather(top, kept), 2, axis=2)
        rival = tf.where(tf.gather(covered, kept, batch_dims=1) < best, best, second)
        features = tf.concat([features, rival[..., None]], 2)
        sentence = tf.reshape(kept, [-1])
        first = tf.gather(ragged.starts(self._length), sentence)
        return {
            "candidate": tf.range(tf.size(kept)) // tf.shape(kept)[1],
            "token": tf.gather(self._passage.tokens["position"], first),
            "length": tf.gather(self._length, sentence),
            "features": tf.reshape(features, [-1, len(self._names)]),
        }

    def _candidate(self, words: Batch, negative: tf.Tensor) -> Batch:
        """Returns each of a candidate's features but `rival`, `[S]`."""
        passage, tokens = self._passage, self._passage.tokens
        match, echoed = passage.match(words), among(words["stem"], self._stems)
        weight = match.weight * tf.where(echoed, _ECHO_WEIGHT, 1.0)
        share = shares(weight)
        coverage = passage.coverage(match, share)
        covered = coverage["in_one"]
        places = {
            # A place may be negative, so a token without a hit must not win with its zero.
            name: passage.best(match.hits * (1 + place[:, None])) - passage.best(match.hits)
            for name, place in self._by_token.items()
        }
        stems, _ = tf.unique(tf.concat([self._stems, words["stem"]], 0))
        said = among(tokens["stem"], stems)
        window = passage.window(said, tf.size(stems)) / 3
        explained = passage.total(tf.where(said, tokens["weight"], 0.0))
        overall = {kind: self._cues[kind] for kind in KINDS} | {
            "near_anywhere": tf.reduce_sum(tf.reduce_max(places["near"], 0) * share),
            "window_anywhere": tf.reduce_max(window),
            "new_words": tf.math.log1p(tf.reduce_sum(tf.where(echoed, 0.0, words["content"]))),
            "weight": tf.math.log1p(tf.reduce_sum(weight)),
            "missing": tf.math.log1p(tf.reduce_sum(weight * (1 - match.present))),
        }
        agreement = 2 * tf.maximum(negative, self._cues["asks_not"]) - 1
        return {
            **self._shared,
            **{f"answer_{name}": values for name, values in coverage.items()},
            **{name: tf.reduce_sum(place * share, 1) for name, place in places.items()},
            **{name: place * covered for name, place in self._by_sentence.items()},
            **{name: tf.fill(tf.shape(covered), value) for name, value in overall.items()},
            "window": window,
            "explained": explained / (passage.total(tokens["weight"]) + 1),
            "negation": agreement * self._negative * covered,
            "squared": covered**2,
        }


def _follows(flags: tf.Tensor, reach: int) -> tf.Tensor:
    """Returns 1 for each token that comes at most `reach` after a flagged one."""
    seen = tf.cumsum(tf.cast(flags, tf.float32), exclusive=True)
    return tf.minimum(seen - shifted(seen, reach), 1.0)


def _holders(stem: tf.Tensor, owner: tf.Tensor) -> tf.Tensor:
    """Returns, for each word, how many candidates hold its stem."""
    stems, word = tf.unique(stem)
    pairs, _ = tf.unique(ragged.pair_key(word, owner))
    holders = ragged.counts(tf.cast(pairs // 2**32, tf.int32), tf.size(stems))
    return tf.cast(tf.gather(holders, word), tf.float32)
