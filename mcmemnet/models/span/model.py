"""A memory network whose second hop is a pretrained encoder that points at the answer."""

import contextlib
from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.answers import span_rules
from mcmemnet.answers.span_rules import SHARPNESS, TRAITS, Sizes
from mcmemnet.batching.batch import Batch
from mcmemnet.layers.pretrained import loading, precision
from mcmemnet.layers.pretrained.pieces import Pieces
from mcmemnet.layers.pretrained.transformer import Transformer
from mcmemnet.models.base import MemoryModel
from mcmemnet.models.span import top
from mcmemnet.models.span.excerpts import excerpts_of
from mcmemnet.models.span.memories import memories_of
from mcmemnet.models.span.spec import SPEC
from mcmemnet.models.span.top import Familiarity
from mcmemnet.ragged import MASKED
from mcmemnet.tasks.graph import Scores
from mcmemnet.tasks.span.layout import kept_for_decoding


@keras.saving.register_keras_serializable("mcmemnet")
class SpanReader(MemoryModel):
    """Reads the sentences that best match the question, and more of them while it is unsure.

    `SpanReader.pretrained()` makes one.

    Args:
        transformer: The encoder, which it uses as it is, without copying.
        pieces: The encoder's tokeniser.
        trained_blocks: How many of the encoder's top blocks are trainable.
        budget: The pieces of passage in an excerpt.
        excerpts: The most excerpts that are read for a question.
        keeps_pretrained: Whether it has a frozen copy of those blocks, for unfamiliar questions.
        length_power: That of its `Familiarity`.
        pretrained_share: That copy's share in the logits of familiar questions too.
        prior_weights: Those of `span_rules.prior_of`.
        read_on_below: The next is read while no span's margin over "no answer" reaches this.

    Attributes:
        bfloat16: Whether it also answers in bfloat16 where that is faster. It isn't saved, as it
            belongs to the machine.
        drills_refusing: Whether training also shows it passages without their answers, for about
            half of the questions. On answers alone it would unlearn "no answer".
    """

    task = "span"
    needs_text = True
    questions_at_once = 8
    bfloat16 = False
    drills_refusing = True

    def __init__(
        self,
        transformer: Transformer,
        pieces: Pieces,
        trained_blocks: int = 5,
        budget: int = span_rules.BUDGET,
        excerpts: int = span_rules.EXCERPTS,
        keeps_pretrained: bool = False,
        read_on_below: float = 0.0,
        length_power: float = 0.0,
        pretrained_share: float = 0.0,
        prior_weights: Sequence[float] = span_rules.NO_PRIOR,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.transformer, self.pieces = transformer, pieces
        self.trained_blocks, self.read_on_below = trained_blocks, read_on_below
        self.budget = span_rules.budget_within(budget, transformer.max_length)
        self.excerpts, self.pretrained_share = excerpts, pretrained_share
        self.prior_weights = list(prior_weights)
        self._frozen = max(len(transformer.blocks) - trained_blocks, 0)
        layer: keras.Layer
        for layer in [transformer.embeddings, *transformer.blocks[: self._frozen]]:
            layer.trainable = False
        self.head = keras.layers.Dense(2, name="head")
        self.head.build((None, transformer.hidden_dim))
        self.hop_weights = self.add_weight((len(TRAITS),), "zeros", trainable=False, name="hop")
        self.hop_weights.assign(list(TRAITS.values()))
        self.keeps_pretrained, self.length_power = keeps_pretrained, length_power
        if keeps_pretrained:
            self.familiarity = Familiarity(transformer.hidden_dim, length_power)
            self.pretrained_top = [type(own).from_config(own.get_config()) for own in self._top]
            self.pretrained_top[-1].build((None, transformer.hidden_dim))
            for layer in self.pretrained_top:
                layer.trainable = False
        self.built = True

    @property
    def _top(self) -> list[keras.Layer]:
        """The trainable blocks, and then the head."""
        return [*self.transformer.blocks[self._frozen :], self.head]

    @classmethod
    def pretrained(cls, name: str | None = None, **kwargs: Any) -> "SpanReader":
        """Starts from a Hugging Face name or a folder; by default, as `--model=span` does."""
        return cls.of(loading.load(name or SPEC.defaults["encoder"], download=True), **kwargs)

    @classmethod
    def of(cls, loaded: loading.Pretrained, **kwargs: Any) -> "SpanReader":
        model = cls(loaded.transformer, loaded.pieces, **kwargs)
        if loaded.answer_head:
            model.head.set_weights(list(loaded.answer_head))
        for copy, own in zip(getattr(model, "pretrained_top", ()), model._top, strict=False):
            copy.set_weights(own.get_weights())
        return model

    def features(self, batch: Batch) -> Batch:
        """Runs the first hop, and the frozen blocks on the excerpts that are sure to be read."""
        return self._features(batch, tf.zeros_like(batch["token_count"], tf.bool))

    def training_features(self, batch: Batch) -> Batch:
        """Adds the drills. A question's size draws the lot, so that its batch doesn't matter."""
        drilled = ((batch["token_count"] + batch["query_count"]) % 2 == 0) & self.drills_refusing
        return self._features(batch, drilled) | {"drilled": drilled}

    def _features(self, batch: Batch, drilled: tf.Tensor) -> Batch:
        batch = batch | memories_of(batch)
        priority = tf.reduce_sum(batch["memory_traits"] * self.hop_weights, 1)
        features = excerpts_of(
            batch,
            priority + span_rules.MENTION_BONUS * _has_mention(batch),
            self.pieces,
            Sizes(self.excerpts, self.budget),
            drilled,
        )
        number, row = features["piece_excerpt"], features["piece_row"]
        early = ragged.where((number == 0) | (number >= self.excerpts))
        memories = ("memory_count", "memory_row", "memory_token", "memory_length")
        return {
            **features,
            **kept_for_decoding(batch),
            **{name: batch[name] for name in memories},
            "memory_logit": SHARPNESS * priority,
            "memory_match": batch["memory_traits"][:, 0],
            "state_row": tf.gather(row, early),
            "state_count": ragged.counts(tf.gather(row, early), tf.size(batch["token_count"])),
            "state_excerpt": tf.gather(number, early),
            "state_vector": self._frozen_states(features, early),
        }

    def score(self, features: Batch, training: bool = False) -> Scores:
        number = features["taught_excerpt"] if training else tf.zeros_like(features["word_count"])
        states, row = _stored_states(features, number)
        logits, extra = tf.fill([tf.size(features["word_row"]), 2], MASKED), {}
        if training and "drilled" in features:
            logits, extra["extra_loss"] = self._with_drills(features, states, row, logits)
        else:
            pointed = self._pointed(states, row, tf.size(number), training)
            logits = _filled(logits, features, pointed, row, number)
        if not training:
            prior = tf.gather(self._prior(features), features["word_row"])
            logits = self._read_on(features, logits) + prior[:, None]

        read = ragged.where(logits[:, 0] > MASKED / 2)
        place = tf.gather(tf.stack([features["word_row"], features["word_token"]], 1), read)
        shape = [tf.size(number), tf.maximum(tf.reduce_max(features["token_count"]), 1), 2]
        logits = tf.tensor_scatter_nd_update(tf.fill(shape, MASKED), place, tf.gather(logits, read))
        start, end = tf.unstack(tf.pad(logits, [[0, 0], [1, 0], [0, 0]]), 2, axis=2)
        memories, first = (
            (features["memory_row"], features["memory_count"]),
            features["memory_token"],
        )
        span = tf.stack([first, first + features["memory_length"]], 1)
        return {
            "start_logits": start,
            "end_logits": end,
            "memory_logits": ragged.pad(features["memory_logit"], *memories, MASKED),
            "memory_span": ragged.pad(span, *memories, 0),
            **extra,
        }

    def _prior(self, features: Batch) -> tf.Tensor:
        rows = tf.size(features["token_count"])
        best = tf.math.unsorted_segment_max(features["memory_match"], features["memory_row"], rows)
        tokens = tf.clip_by_value(features["token_count"], 1, span_rules.LONGEST_FOR_PRIOR)
        log_length = tf.math.log(tf.cast(tokens, tf.float32))
        return span_rules.prior_of(tf.maximum(best, 0), log_length, self.prior_weights)

    def _with_drills(
        self, features: Batch, states: tf.Tensor, row: tf.Tensor, unread: tf.Tensor
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """Reads the taught excerpts and the drills in one pass. Returns logits and drills' loss."""
        taught, rows = features["taught_excerpt"], tf.size(features["taught_excerpt"])
        drill = tf.fill([rows], self.excerpts + 1)
        more, its_row = _stored_states(features, drill)
        both = tf.concat([states, more], 0), tf.concat([row, its_row + rows], 0)
        pointed = self._pointed(*both, 2 * rows, training=True)
        drilled = _filled(unread, features, pointed[tf.size(row) :], its_row, drill)
        loss = refusal_loss(drilled, features["word_row"], rows)
        return _filled(unread, features, pointed[: tf.size(row)], row, taught), loss

    def _read_on(self, features: Batch, logits: tf.Tensor) -> tf.Tensor:
        """Adds the logits of each later excerpt, for the questions that are still unsure."""
        rows = tf.size(features["word_count"])

        def unread(number: tf.Tensor, logits: tf.Tensor) -> tf.Tensor:
            best = tf.math.unsorted_segment_max(logits, features["word_row"], rows)
            unsure = tf.reduce_sum(tf.maximum(best, MASKED), 1) < self.read_on_below
            wanted = (features["piece_excerpt"] == number) & (number < self.excerpts)
            return ragged.where(wanted & tf.gather(unsure, features["piece_row"]))

        def read(number: tf.Tensor, pieces: tf.Tensor, logits: tf.Tensor) -> list[tf.Tensor]:
            states, row = (
                self._frozen_states(features, pieces),
                tf.gather(features["piece_row"], pieces),
            )
            numbers = tf.where(ragged.counts(row, rows) > 0, number, -1)
            pointed = self._pointed(states, row, rows, training=False)
            logits = _filled(logits, features, pointed, row, numbers, span_rules.LATER / 2)
            return [number + 1, unread(number + 1, logits), logits]

        return tf.while_loop(
            lambda _, pieces, __: tf.size(pieces) > 0,
            read,
            [tf.constant(1), unread(tf.constant(1), logits), logits],
            shape_invariants=[tf.TensorShape(shape) for shape in ([], [None], [None, 2])],
        )[2]

    def _frozen_states(self, features: Batch, pieces: tf.Tensor) -> tf.Tensor:
        """Returns the states `[N, H]` of these pieces, which make whole excerpts."""
        key = ragged.pair_key(features["piece_row"], features["piece_excerpt"])
        _, excerpt, size = tf.unique_with_counts(tf.gather(key, pieces))
        ids, segments = (
            ragged.pad(tf.gather(features[name], pieces), excerpt, size, -1)
            for name in ("piece_id", "piece_segment")
        )
        states = self.transformer.embeddings(ids, segments, training=False)
        with self._precision():
            for block in self.transformer.blocks[: self._frozen]:
                states, _ = block(states, ids >= 0, training=False)
        return tf.cast(states, tf.float32)

    def _precision(self, training: bool = False) -> contextlib.AbstractContextManager[None]:
        """The embeddings and the heads always stay in float32."""
        copies = self.pretrained_top[:-1] if self.keeps_pretrained else []
        blocks = [*self.transformer.blocks, *copies] if training or self.bfloat16 else []
        return precision.fastest(*blocks)

    def _pointed(
        self, states: tf.Tensor, row: tf.Tensor, rows: tf.Tensor, training: bool
    ) -> tf.Tensor:
        """Returns the logits `[N, 2]` of the pieces. `row` is the question of each."""
        with self._precision(training):
            if self.keeps_pretrained and not training:
                share = tf.where(self.familiarity(states, row, rows), self.pretrained_share, 1.0)
                return top.routed(share, self._top, self.pretrained_top, states, row)
            return top.pointed(self._top, states, row, training)

    def get_config(self) -> dict[str, Any]:
        names = ("trained_blocks", "budget", "excerpts", "keeps_pretrained", "read_on_below")
        fitted = ("length_power", "pretrained_share", "prior_weights")
        layers = {"transformer": self.transformer, "pieces": self.pieces}
        return {
            "name": self.name,
            **{name: keras.saving.serialize_keras_object(layers[name]) for name in layers},
            **{name: getattr(self, name) for name in (*names, *fitted)},
        }

    @classmethod
    def from_config(cls, config: dict[str, Any], custom_objects: Any = None) -> "SpanReader":
        load = keras.saving.deserialize_keras_object
        return cls(**config | {name: load(config[name]) for name in ("transformer", "pieces")})


def refusal_loss(logits: tf.Tensor, row: tf.Tensor, rows: tf.Tensor) -> tf.Tensor:
    """Returns `[rows]`: the cross-entropy of "no answer", given `logits [W, 2]` less its own."""
    totals = [ragged.logsumexp(logits[:, side], row, rows) for side in (0, 1)]
    return tf.reduce_mean(tf.nn.softplus(totals), 0)


def _stored_states(features: Batch, number: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """Returns the frozen states of each question's excerpt `number [B]`, and their rows."""
    kept = ragged.where(features["state_excerpt"] == tf.gather(number, features["state_row"]))
    return tf.gather(features["state_vector"], kept), tf.gather(features["state_row"], kept)


def _filled(
    logits: tf.Tensor,
    features: Batch,
    pointed: tf.Tensor,
    row: tf.Tensor,
    number: tf.Tensor,
    handicap: float = 0.0,
) -> tf.Tensor:
    """Fills in `logits [W, 2]` for the words of each question's excerpt `number [B]`.

    They are taken less those of the excerpt's first piece, which stands for "no answer", so that
    different excerpts can be compared. `pointed [N, 2]` has those of the pieces, of `row [N]`.
    """
    word = ragged.where(features["word_excerpt"] == tf.gather(number, features["word_row"]))
    opening = tf.gather(ragged.starts(ragged.counts(row, tf.size(number))), features["word_row"])
    opening = tf.gather(opening, word)
    ends = opening[:, None] + tf.gather(features["word_pieces"], word)
    own = tf.stack([tf.gather(pointed[:, side], ends[:, side]) for side in (0, 1)], 1)
    return tf.tensor_scatter_nd_update(
        logits, word[:, None], own - tf.gather(pointed, opening) - handicap
    )


def _has_mention(batch: Batch) -> tf.Tensor:
    """Returns 1 for each memory in which a candidate starts or ends, and else 0."""
    before = tf.gather(ragged.starts(batch["token_count"]), batch["mention_row"])
    tokens = tf.concat([before + batch["mention_first"], before + batch["mention_last"]], 0)
    count = ragged.counts(tf.gather(batch["token_memory"], tokens), tf.size(batch["memory_row"]))
    return tf.cast(count > 0, tf.float32)
