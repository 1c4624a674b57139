"""From a logit for each start and end to the span to answer with, and the confidence in it."""

from typing import NamedTuple

import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.answers.fitted import Fitted
from mcmemnet.answers.span_rules import ANSWER_TOKENS, ENDS, FARTHEST, SPANS
from mcmemnet.answers.span_shapes import LENGTH_UNIT, Marks, Shape
from mcmemnet.batching.batch import Batch
from mcmemnet.ragged import MASKED
from mcmemnet.tasks.graph import Scores

_REAL = MASKED / 2


class Pick(NamedTuple):
    """The span to answer each question with.

    Attributes:
        span: `[B, 2]`, its first and last token.
        margin: `[B]`, by how much the best span's logit exceeds that of "no answer".
        traits: `[B, 3]`, what the confidence depends on: the margin, the F1 to expect, and the
            span's length, each scaled to a spread of about 1.
        shares: `[B, SPANS]`, the probability of each listed span, if one of them is right.
    """

    span: tf.Tensor
    margin: tf.Tensor
    traits: tf.Tensor
    shares: tf.Tensor


def best_spans(scores: Scores, batch: Batch) -> dict[str, tf.Tensor]:
    """Returns `spans [B, SPANS, 2]` and their `shapes [B, SPANS, len(Shape)]`, by their margins.

    A span never crosses a token that wasn't read. Where candidates were given, it is one of them.
    Places left over have a margin of about `MASKED`.
    """
    start, end = (
        scores[name][:, 1:] - scores[name][:, :1] for name in ("start_logits", "end_logits")
    )
    start, end = (
        tf.pad(each, [[0, 0], [0, ENDS]], constant_values=MASKED) for each in (start, end)
    )
    starts, ends = tf.math.top_k(start, ENDS).indices, tf.math.top_k(end, ENDS).indices
    first = tf.concat([tf.repeat(starts, ENDS, 1), starts], 1)
    last = tf.concat([tf.tile(ends, [1, ENDS]), starts], 1)  # One token is always a span.
    free = tf.broadcast_to((batch["mention_count"] == 0)[:, None], tf.shape(first))
    free &= last - first < ANSWER_TOKENS

    listed = batch["mention_row"], batch["mention_count"]
    mention = [ragged.pad(batch[name], *listed, -1) for name in ("mention_first", "mention_last")]
    allowed = tf.concat([free, mention[0] >= 0], 1)
    first, last = (
        tf.concat([a, tf.maximum(b, 0)], 1) for a, b in zip((first, last), mention, strict=True)
    )
    unread = tf.cumsum(tf.cast(start < _REAL, tf.int32), 1)
    allowed &= (first <= last) & (_at(unread, first) == _at(unread, last))
    margins = tf.maximum(tf.where(allowed, _at(start, first) + _at(end, last), MASKED), MASKED)

    margins, best = tf.math.top_k(margins, SPANS)
    spans = _in_whole_words(_at(first, best), _at(last, best), margins > _REAL, batch)
    return {"spans": spans, "shapes": _shapes(spans, margins, batch)}


def choose(spans: tf.Tensor, shapes: tf.Tensor, weights: list[float]) -> Pick:
    """Takes the span whose F1 is best on average, if each is right with its own probability.

    That beats the likeliest span where the model is sure of the place but not of the ends.
    """
    margins = shapes[:, :, 0]
    shares = tf.nn.softmax(tf.where(margins > _REAL, tf.reduce_sum(shapes * weights, 2), MASKED))
    first, end = tf.unstack(tf.cast(spans + [0, 1], tf.float32), 2, axis=2)
    shared = tf.minimum(end[:, :, None], end[:, None]) - tf.maximum(
        first[:, :, None], first[:, None]
    )
    length = end - first
    f1 = 2 * tf.nn.relu(shared) / (length[:, :, None] + length[:, None])
    expected = tf.where(margins > _REAL, tf.reduce_sum(f1 * shares[:, None], 2), 0.0)
    # Rounding lets the likelier of two equals win, whatever the last bits of the sums are.
    best = tf.argmax(tf.round(expected * 1e4), 1, tf.int32)
    margin = tf.clip_by_value(margins[:, 0], -FARTHEST, FARTHEST)
    traits = [margin / 10, 4 * _at(expected, best), tf.math.log(_at(length, best))]
    return Pick(_at(spans, best), margin, tf.stack(traits, 1), shares)


def confidences(pick: Pick, fitted: Fitted) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
    """Returns whether to say "no answer", the chance that the span is right, and that that is."""
    silent = (pick.margin < fitted.least_margin) & (not fitted.always_answer)
    silent |= pick.margin <= -FARTHEST  # No span was read at all.
    span_chance = _logistic(pick.traits, fitted.span_weights)
    return silent, span_chance, _logistic(pick.traits[:, :1], fitted.silence_weights)


def _shapes(spans: tf.Tensor, margins: tf.Tensor, batch: Batch) -> tf.Tensor:
    counted = (margins > _REAL) & (batch["mention_count"] == 0)[:, None]
    first, last = tf.unstack(spans + ragged.starts(batch["token_count"])[:, None, None], 2, axis=2)
    marks = Marks(*(batch["token_marks"] // 2**bit % 2 for bit in range(len(Marks._fields))))
    echoes = tf.cumsum(tf.pad(tf.cast(batch["token_asked"], tf.int32), [[1, 0]]))

    def at(values: tf.Tensor, token: tf.Tensor) -> tf.Tensor:
        return tf.cast(ragged.take(values, token, counted), tf.float32)

    length = tf.cast(tf.maximum(last - first + 1, 1), tf.float32)
    asked = tf.cast(tf.maximum(batch["asked_words"], 1), tf.float32)[:, None]
    sentence = batch["token_sentence"]
    shape = Shape(
        log_length=tf.math.log(length),
        length=length / LENGTH_UNIT,
        value_length=at(marks.is_value, first) * tf.math.log(length),
        crosses=tf.cast(at(sentence, first) != at(sentence, last), tf.float32),
        echo=tf.minimum((at(echoes, last + 1) - at(echoes, first)) / asked, 1),
        opens_sentence=at(marks.opens_sentence, first),
        follows_pause=at(marks.follows_pause, first),
        closes_sentence=at(marks.closes_sentence, last),
        precedes_pause=at(marks.precedes_pause, last),
        goes_on=at(marks.goes_on, last),
        dangles=at(marks.dangles, last),
    )
    return tf.stack([margins, *(tf.where(counted, trait, 0.0) for trait in shape[1:])], 2)


def _in_whole_words(first: tf.Tensor, last: tf.Tensor, real: tf.Tensor, batch: Batch) -> tf.Tensor:
    before = ragged.starts(batch["token_count"])[:, None]
    whole_first = ragged.take(batch["token_first"], before + first, real)
    whole_last = ragged.take(batch["token_last"], before + last, real)
    as_given = real & ((batch["mention_count"] > 0)[:, None] | (whole_first > whole_last))
    return tf.where(
        as_given[..., None], tf.stack([first, last], 2), tf.stack([whole_first, whole_last], 2)
    )


def _logistic(traits: tf.Tensor, weights: list[float]) -> tf.Tensor:
    return tf.sigmoid(tf.reduce_sum(traits * weights[:-1], 1) + weights[-1])


def _at(values: tf.Tensor, places: tf.Tensor) -> tf.Tensor:
    return tf.gather(values, places, batch_dims=1)
