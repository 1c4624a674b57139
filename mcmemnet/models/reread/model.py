"""The match reader says where to look, and a pretrained encoder reads only that."""

import contextlib
from typing import Any

import keras
import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.batching.batch import Batch
from mcmemnet.layers.pretrained import loading, precision
from mcmemnet.layers.pretrained.transformer import Transformer
from mcmemnet.layers.pretrained.word_pieces import WordPieces
from mcmemnet.models import base
from mcmemnet.models.match.model import MatchReader
from mcmemnet.models.reread import format_1
from mcmemnet.models.reread.excerpt import excerpt
from mcmemnet.models.reread.scorer import MentionScorer

_TRAINED_BELOW = 0.8
"""Training rereads at least the questions under this confidence. The rest teach little."""


@keras.saving.register_keras_serializable("mcmemnet")
class Rereader(base.MemoryModel):
    """Corrects the attention of a trained, frozen match reader where that is unsure.

    Make one with `of`.

    Args:
        first_hop: The config of the `MatchReader`.
        encoder: The arguments of the `Transformer`.
        lower_case: Whether the encoder is uncased, where no `pieces` are given.
        temperature: The first hop's, for its confidence.
        reread_below: A question is reread when that confidence is under this. 1 rereads all.
        budget: The most word pieces that are read for a question.
        pieces: The tokeniser, as Keras serialises it. Without it, this is a rereader of format 1.

    Attributes:
        bfloat16: Whether it also answers in bfloat16 where that is faster. It isn't saved.
    """

    needs_text = True
    bfloat16 = False

    def __init__(
        self,
        first_hop: dict[str, Any],
        encoder: dict[str, Any],
        lower_case: bool = True,
        temperature: float = 1.0,
        reread_below: float = 1.0,
        budget: int = 128,
        pieces: dict[str, Any] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.temperature, self.reread_below = temperature, reread_below
        self.budget = min(budget, encoder["max_sequence_length"])
        self.first_hop = MatchReader.from_config(first_hop)
        self.lower_case, self.is_format_1 = lower_case, pieces is None
        if pieces is None:
            self.pieces = WordPieces(encoder["vocabulary_size"], lower_case)
            self.transformer = Transformer.from_config(encoder | format_1.SETTINGS)
            self.encoder = format_1.stored_names(self.transformer)
        else:
            self.pieces = keras.saving.deserialize_keras_object(pieces)
            self.transformer = Transformer.from_config(encoder)
        self.scorer = MentionScorer()
        heads = encoder["num_layers"] * encoder["num_heads"]
        self.scorer.build((None, 3, encoder["hidden_dim"]), (None, 2 * heads))
        for frozen in (self.first_hop, self.transformer.embeddings.words):
            frozen.trainable = False
        self.built = True

    @classmethod
    def of(cls, first_hop: MatchReader, loaded: loading.Pretrained, **kwargs: Any) -> "Rereader":
        """Starts from copies of a trained match reader and a pretrained encoder."""
        kwargs.setdefault("pieces", keras.saving.serialize_keras_object(loaded.pieces))
        model = cls(first_hop.get_config(), loaded.transformer.get_config(), **kwargs)
        model.first_hop.set_weights(first_hop.get_weights())
        model.transformer.set_weights(loaded.transformer.get_weights())
        model.pieces.set_weights(loaded.pieces.get_weights())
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
            **excerpt(batch, priority, self.pieces, self.budget),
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
        rough = training or self.bfloat16
        with precision.fastest(self.transformer) if rough else contextlib.nullcontext():
            states, attentions = self.transformer.with_attention(ids, segments, training)
        states = tf.reshape(states, [-1, self.transformer.hidden_dim])
        attention = attention_with(mask, attentions)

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
        pieces = None if self.is_format_1 else keras.saving.serialize_keras_object(self.pieces)
        names = ("lower_case", "temperature", "reread_below", "budget")
        return super().get_config() | {
            "first_hop": self.first_hop.get_config(),
            "encoder": self.transformer.get_config(),
            "pieces": pieces,
            **{name: getattr(self, name) for name in names},
        }


def attention_with(blank: tf.Tensor, attentions: list[tf.Tensor]) -> tf.Tensor:
    """Returns each head's attention from the blank to each piece, and from each to the blank.

    Args:
        blank: `[B]`, the blank's place in each row.
        attentions: Each block's, `[B, heads, L, L]`.

    Returns:
        `[B L, blocks × 2 × heads]`.
    """
    at_blank = tf.one_hot(blank, tf.shape(attentions[0])[-1], dtype=attentions[0].dtype)
    between = [
        tf.matmul(attention, at_blank[:, None, :, None], transpose_a=from_blank)[..., 0]
        for attention in attentions
        for from_blank in (True, False)
    ]
    by_piece = tf.transpose(tf.concat(between, 1), [0, 2, 1])
    return tf.cast(tf.reshape(by_piece, [-1, by_piece.shape[-1]]), tf.float32)
