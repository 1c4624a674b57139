"""A memory network that is told which words match, and so learns from few questions."""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.batching.batch import Batch
from mcmemnet.layers import SummedAttention
from mcmemnet.models import base
from mcmemnet.models.match import match_links, match_pairs, match_traits, practice
from mcmemnet.models.match.hops import Alignment, SecondHop
from mcmemnet.models.match.spec import MATCH_PARTS
from mcmemnet.models.match.words import KindEmbedding, SimilarWords

_REACH = 3
_LINK_WIDTH, _CONTEXT_WIDTH, _STATE_WIDTH = 32, 48, 64
_PRACTICE = "practice"
"""Starts the name of each feature of an exercise, and so of its axis."""
_PRACTICE_WEIGHT = 0.12


@keras.saving.register_keras_serializable("mcmemnet")
class MatchReader(base.MemoryModel):
    """Scores each mention by where the question's words occur around it, and sums the attention.

    Args:
        vocabulary_size: The number of ids.
        embedding_size: The width of a common word's embedding.
        without: Parts to leave out, to measure what they are worth: see docs/results.md.
        vector_size: The width of the vectors for `set_word_vectors`, or 0 for no soft match.
    """

    def __init__(
        self,
        vocabulary_size: int,
        embedding_size: int = 16,
        without: Sequence[str] = (),
        vector_size: int = 0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if not set(without) <= set(MATCH_PARTS):
            raise ValueError(f"`without` takes only {MATCH_PARTS}. Received: {without!r}")
        self.vocabulary_size, self.embedding_size = vocabulary_size, embedding_size
        self.without, self.vector_size = tuple(without), vector_size
        dense = keras.layers.Dense
        self.embedding = KindEmbedding(embedding_size)
        self.dropout = keras.layers.Dropout(0.1)
        self.word = dense(_CONTEXT_WIDTH, "relu")
        self.question = dense(2 * _CONTEXT_WIDTH + _STATE_WIDTH)
        # The question supplies the state's bias. With a second one, TensorFlow's oneDNN pass would
        # try to fuse product, bias, sum and ReLU, fail, and leave the whole graph unoptimised.
        self.context, self.state = (
            dense(_CONTEXT_WIDTH, "relu"),
            dense(_STATE_WIDTH, use_bias=False),
        )
        self.logit, self.summed = dense(1, use_bias=False), SummedAttention()
        if vector_size:
            self.similar = SimilarWords(vocabulary_size)
        if "alignment" not in without:
            self.alignment = Alignment(_LINK_WIDTH)
            if "importance" not in without:
                self.importance = dense(_LINK_WIDTH)
        if "second_hop" not in without:
            self.second_hop = SecondHop()
        base.make_weights(self)

    def set_word_vectors(self, vectors: np.ndarray) -> None:
        """Takes `[words, vector_size]` vectors, and from then on matches similar words too."""
        self.similar.adapt(vectors)

    def features(self, batch: Batch) -> Batch:
        row, rows = batch["memory_row"], tf.size(batch["blank"])
        candidate = base.memory_candidates(batch)
        named = tf.gather(base.named_in_question(batch), candidate)
        token_named = ragged.any_of(
            named, match_pairs.mention_tokens(batch), tf.size(batch["token_id"])
        )
        pairs = match_pairs.exact_pairs(batch)
        traits = [
            match_traits.coverage(batch, pairs, candidate) * ("coverage" not in self.without),
            match_traits.salience(batch, candidate, named) * ("salience" not in self.without),
        ]
        if self.vector_size:
            similar = match_pairs.similar_pairs(batch, self.similar(batch["query_id"]))
            traits.append(match_traits.coverage(batch, similar, candidate))
        memory, word, codes = match_links.links(batch, pairs, token_named)
        link_row = tf.gather(row, memory)
        passage = self.embedding.kinds(batch, "token", token_named), batch["token_count"]
        question = self.embedding.kinds(batch, "query", True), batch["query_count"]
        windows = ragged.windows(*passage, row, batch["memory_token"], _REACH)
        return base.kept_for_scores(batch) | {
            "window": ragged.windows(*question, tf.range(rows), batch["blank"], _REACH),
            "traits": match_traits.question_traits(batch),
            "query_count": batch["query_count"],
            "query_row": batch["query_row"],
            "query_kind": question[0],
            "query_traits": match_traits.word_traits(batch, pairs),
            "memory_window": tf.cast(windows, tf.int16),
            "memory_traits": tf.concat(traits, 1),
            "link_row": link_row,
            "link_count": ragged.counts(link_row, rows),
            "link_memory": memory - tf.gather(ragged.starts(batch["memory_count"]), link_row),
            "link_word": word - tf.gather(ragged.starts(batch["query_count"]), link_row),
            "link_codes": tf.cast(codes, tf.int16),
        }

    def training_features(self, batch: Batch) -> Batch:
        """Adds the features of an exercise for each question: see `practice`."""
        if "practice" in self.without or self.needs_text:
            return self.features(batch)
        made, answer = practice.exercises(batch)
        added = self.features(made) | {"answer": answer}
        return self.features(batch) | {_PRACTICE + name: values for name, values in added.items()}

    def score(self, features: Batch, training: bool = False) -> base.Scores:
        if not training or _PRACTICE + "answer" not in features:
            return base.scores(features, *self._logits(features, training))
        # One pass scores the questions and then their exercises, because a step's cost is its ops.
        rows, both = tf.size(features["memory_count"]), {}
        for name in [name for name in features if _PRACTICE + name in features]:
            added = features[_PRACTICE + name]
            both[name] = tf.concat(
                [features[name], added + rows if name.endswith("_row") else added], 0
            )
        memory_logits, logits = self._logits(both, training)
        memories, candidates = tf.size(features["memory_row"]), tf.size(features["candidate_row"])
        scores = base.scores(features, memory_logits[:memories], logits[:candidates])
        return scores | {"extra_loss": _practice_loss(features, logits[candidates:])}

    def _logits(self, features: Batch, training: bool) -> tuple[tf.Tensor, tf.Tensor]:
        """Returns the flat logits of the memories and of the candidates."""
        row, rows = features["memory_row"], tf.size(features["memory_count"])
        kinds = [features[name] for name in ("query_kind", "window", "memory_window")]
        if "context" in self.without:
            kinds[1:] = map(tf.zeros_like, kinds[1:])
        words, *windows = self.embedding(kinds, training=training)
        blank, around = (tf.reshape(w, [-1, w.shape[1] * w.shape[2]]) for w in windows)
        words = self.word(tf.concat([words, features["query_traits"]], 1))
        gist = tf.math.unsorted_segment_mean(words, features["query_row"], rows)
        question = tf.concat([self.dropout(blank, training=training), gist, features["traits"]], 1)
        gate, wanted, bias = tf.split(
            self.question(question), [_CONTEXT_WIDTH, _CONTEXT_WIDTH, _STATE_WIDTH], 1
        )
        context = self.context(around)
        parts = [features["memory_traits"], context * tf.gather(gate, row)]
        if "alignment" not in self.without:
            parts.append(self._aligned(features, words))
        states = tf.nn.relu(self.state(tf.concat(parts, 1)) + tf.gather(bias, row))
        logits = self.logit(states)[:, 0]
        candidate, owner = base.memory_candidates(features), features["candidate_row"]
        if "second_hop" not in self.without:
            logits += self.second_hop(
                states, logits, context, wanted, candidate, owner, training=training
            )
        return logits, self.summed(logits, candidate, tf.size(owner))

    def _aligned(self, features: Batch, words: tf.Tensor) -> tf.Tensor:
        memory, word = (
            features[f"link_{name}"]
            + tf.gather(ragged.starts(features[f"{axis}_count"]), features["link_row"])
            for name, axis in (("memory", "memory"), ("word", "query"))
        )
        weighed = "importance" not in self.without
        importance = tf.gather(self.importance(words), word) if weighed else tf.ones([1, 1])
        memories = tf.size(features["memory_row"])
        return self.alignment(features["link_codes"], importance, memory, memories)

    def get_config(self) -> dict[str, Any]:
        names = ("vocabulary_size", "embedding_size", "without", "vector_size")
        return super().get_config() | {name: getattr(self, name) for name in names}


def _practice_loss(features: Batch, logits: tf.Tensor) -> tf.Tensor:
    """Returns each exercise's weighted cross-entropy `[B]`, given its candidates' flat logits."""
    answer, row, count = (
        features[_PRACTICE + name] for name in ("answer", "candidate_row", "candidate_count")
    )
    right = ragged.take(logits, ragged.starts(count) + answer, answer >= 0)
    loss = ragged.logsumexp(logits, row, tf.size(count)) - right
    return _PRACTICE_WEIGHT * tf.where(answer >= 0, loss, 0.0)
