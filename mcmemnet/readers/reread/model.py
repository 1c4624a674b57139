"""The match reader says where to look, and a pretrained encoder reads only that."""

import contextlib
from typing import Any

import keras
import tensorflow as tf

from mcmemnet.batching.batch import Batch
from mcmemnet.core import ragged
from mcmemnet.layers.pretrained import loading
from mcmemnet.layers.pretrained.word_pieces import WordPieces
from mcmemnet.readers import base
from mcmemnet.readers.match.model import MatchReader
from mcmemnet.readers.reread.excerpt import excerpt
from mcmemnet.readers.reread.scorer import MentionScorer

_TRAINED_BELOW = 0.8
"""Training rereads at least the questions under this confidence. The rest teach little."""


@keras.saving.register_keras_serializable("mcmemnet")
class Rereader(base.MemoryModel):
    """Corrects the attention of a trained, frozen match reader where that is unsure.

    Make one with `of`.

    Args:
        first_hop: The config of the `MatchReader`.
        encoder: The arguments of KerasHub's `BertBackbone`.
        lower_case: Whether the encoder is uncased.
        temperature: The first hop's, for its confidence.
        reread_below: A question is reread when that confidence is under this. 1 rereads all.
        budget: The most word pieces that are read for a question.
    """

    needs_text = True

    def __init__(
        self,
        first_hop: dict[str, Any],
        encoder: dict[str, int],
        lower_case: bool = True,
        temperature: float = 1.0,
        reread_below: float = 1.0,
        budget: int = 128,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.temperature, self.reread_below = temperature, reread_below
        self.budget = min(budget, encoder["max_sequence_length"])
        self.first_hop = MatchReader.from_config(first_hop)
        self.word_pieces = WordPieces(encoder["vocabulary_size"], lower_case)
        self.encoder = loading.backbone_class()(**encoder, dropout=0.0)
        self.scorer = MentionScorer()
        heads = encoder["num_layers"] * encoder["num_heads"]
        self.scorer.build((None, 3, encoder["hidden_dim"]), (None, 2 * heads))
        for frozen in (self.first_hop, self.encoder.token_embedding, self.encoder.pooled_dense):
            frozen.trainable = False
        self.built = True

    @classmethod
    def of(cls, first_hop: MatchReader, loaded: loading.Pretrained, **kwargs: Any) -> "Rereader":
        """Starts from copies of a trained match reader and a pretrained encoder."""
        shape = {name: getattr(loaded.backbone, name) for name in loading.SHAPE}
        model = cls(first_hop.get_config(), shape, loaded.lower_case, **kwargs)
        model.first_hop.set_weights(first_hop.get_weights())
        model.encoder.set_weights(loaded.backbone.get_weights())
        model.word_pieces.adapt(loaded.pieces)
        return model

    def features(self, batch: Batch) -> Batch:
        row, rows = batch["memory_row"], tf.size(batch["blank"])
        candidate, candidates = base.memory_candidates(batch), tf.size(batch["candidate_row"])
        padded = self.first_hop.score(self.first_hop.features(batch))["memory_logits"]
        place = tf.stack([row, ragged.positions(row, batch["memory_count"])], 1)
        attention = tf.gather_nd(tf.nn.log_softmax(padded), place)
        prior = ragged.logsumexp(attention, candidate, candidates)
        chances = ragged.softmax(prior / self.temperature, batch["candidate_row"], rows)
        # A candidate's best mention speaks for all of them, so that rivals get a hearing.
        best = tf.gather(tf.math.unsorted_segment_max(attention, candidate, candidates), candidate)
        priority = tf.where(attention == best, tf.gather(prior, candidate), attention)
        confidence = tf.math.unsorted_segment_max(chances, batch["candidate_row"], rows)
        return {
            **base.kept_for_scores(batch),
            **excerpt(batch, priority, self.word_pieces, self.budget),
            "memory_attention": attention,
            "candidate_prior": prior,
            "confidence": confidence,
            "answerable": batch["status"] == 0,
        }

    def score(self, features: Batch, training: bool = False) -> base.Scores:
        below = max(self.reread_below, _TRAINED_BELOW) if training else self.reread_below
        confidence = features["confidence"]
        unsure = features["answerable"] & ((confidence < below) | (below == 1))
        if training:  # A gradient through `tf.cond` is slow, so there is always something to read.
            unsure |= confidence == tf.reduce_min(confidence)
            change = self._reread(features, unsure, training)
        else:
            change = tf.cond(
                tf.reduce_any(unsure),
                lambda: self._reread(features, unsure, training),
                lambda: tf.zeros_like(features["memory_attention"]),
            )
        return base.scores(features, features["memory_attention"] + change)

    def _reread(self, features: Batch, unsure: tf.Tensor, training: bool) -> tf.Tensor:
        """Returns the change in each memory's logit: zero but in the `unsure [B]` questions."""
        pieces = features["piece_row"], features["piece_count"]
        ids, segments = (
            tf.gather(ragged.pad(features[name], *pieces, -1), ragged.where(unsure))
            for name in ("piece_id", "piece_segment")
        )
        mask = tf.gather(features["mask"], ragged.where(unsure))
        with loading.fastest_precision(self.encoder) if training else contextlib.nullcontext():
            states, attention = loading.read(self.encoder, ids, segments, mask)

        reread = tf.gather(unsure, features["memory_row"])
        read = ragged.where(reread & (features["memory_pieces"][:, 0] >= 0))
        number = ragged.starts(tf.cast(unsure, tf.int32))
        number = tf.gather(number, tf.gather(features["memory_row"], read))
        first, last = tf.unstack(tf.gather(features["memory_pieces"], read), 2, 1)
        before = number * tf.shape(ids)[1]
        ends = before[:, None] + tf.stack([first, last, tf.gather(mask, number)], 1)
        mention, piece = ragged.ranges(before + first, last - first + 1)
        change = self.scorer(
            tf.gather(states, ends),
            tf.math.unsorted_segment_sum(tf.gather(attention, piece), mention, tf.size(read)),
            read,
            base.memory_candidates(features),
            features["candidate_row"],
            features["candidate_prior"],
        )
        return tf.where(reread, change, 0.0)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {
            "first_hop": self.first_hop.get_config(),
            "encoder": {name: getattr(self.encoder, name) for name in loading.SHAPE},
            "lower_case": self.word_pieces.lower_case,
            **{name: getattr(self, name) for name in ("temperature", "reread_below", "budget")},
        }
