"""The span task's answers, with their offsets and evidence."""

import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.answers.fitted import Fitted
from mcmemnet.answers.span_rules import EVIDENCE_REACH
from mcmemnet.answers.status import Status
from mcmemnet.batching import raw
from mcmemnet.batching.batch import Batch
from mcmemnet.batching.segmenter import Segmenter
from mcmemnet.core import limits
from mcmemnet.ragged import MASKED
from mcmemnet.tasks.graph import Policy, Scores, TaskGraph
from mcmemnet.tasks.span import decoding, layout, losses


class SpanGraph(TaskGraph):
    """Takes these scores, padded to the batch's most tokens T and most memories M.

    - `start_logits` and `end_logits`, `[B, 1 + T]`. Column 0 is "no answer" and column 1 + t is
      token t. One that wasn't read has `ragged.MASKED`.
    - `memory_logits [B, M]`, padded likewise, and `memory_span [B, M, 2]`: a memory's first token
      and one past its last.
    """

    segmenter = Segmenter(layout.arrange, limits.BOOK_BYTES)
    objectives = {"summed": losses.summed}
    signature = raw.SIGNATURE[:2]
    served = ("answer", "start", "end", "confidence", "evidence", "status")
    example = {
        "passage": ["Ivo Kask bought the mill from Acme. Mara Lind has run the mill since May."],
        "question": ["Who bought the mill?"],
    }

    def inputs(self, *request: tf.Tensor) -> tuple[tf.Tensor, ...]:
        return *request, tf.fill([tf.size(request[0]), 1], "")

    def keras_labels(self, answer: tf.Tensor) -> tuple[Batch, dict[str, tf.Tensor]]:
        """A stock loss takes one place, so that is the one that must be read."""
        first = answer[:, :1]
        return {"taught": first}, {"start_logits": first[:, 0, 0], "end_logits": first[:, 0, 1]}

    def predict(self, scores: Scores, features: Batch) -> dict[str, tf.Tensor]:
        return decoding.best_spans(scores, features)

    def decide(
        self, scores: Scores, batch: Batch, columns: tf.Tensor, policy: Policy
    ) -> dict[str, tf.Tensor]:
        """Answers a batch.

        Returns:
            What is `served`, each `[B]`, with `start` and `end` in characters. Also, in bytes: the
            `picked [B, 2]` span, given or not, with its `chance` and `margin`; the best
            `spans [B, S, 2]` with their `shares`; and the memories, `attended [B, M, 2]`, with
            their `attention`.
        """
        fitted, best = Fitted(**policy.calibration), decoding.best_spans(scores, batch)
        pick = decoding.choose(best["spans"], best["shapes"], fitted.shape_weights)
        silent, chance, silence_chance = decoding.confidences(pick, fitted)
        readable = batch["status"] == Status.OK.value
        unsure = chance < max(policy.min_confidence, fitted.least_confidence)
        status = tf.where(unsure, Status.LOW_CONFIDENCE.value, Status.OK.value)
        status = tf.where(silent, Status.NO_ANSWER.value, status)
        status = tf.where(readable, status, batch["status"])
        answered = status == Status.OK.value

        chosen = _in_bytes(pick.span[:, None], readable[:, None], batch)[:, 0]
        start, end = tf.unstack(tf.where(answered[:, None], chosen, 0), 2, axis=1)
        evidence = _in_bytes(_sentences_of(pick.span, batch)[:, None], answered[:, None], batch)
        attended = (scores["memory_logits"] > MASKED / 2) & readable[:, None]
        return {
            "answer": _cut(batch["passage"], start, end),
            "start": _characters(batch["passage"], start),
            "end": _characters(batch["passage"], end),
            "confidence": tf.where(readable, tf.where(silent, silence_chance, chance), 0.0),
            "evidence": _cut(batch["passage"], *tf.unstack(evidence[:, 0], 2, axis=1)),
            "status": tf.gather([each.name.lower() for each in Status], status),
            "picked": chosen,
            "chance": chance,
            "margin": pick.margin,
            "spans": _in_bytes(best["spans"], readable[:, None], batch),
            "shares": pick.shares,
            "attended": _in_bytes(scores["memory_span"] - [0, 1], attended, batch),
            "attention": tf.nn.softmax(scores["memory_logits"]),
        }


def _sentences_of(span: tf.Tensor, batch: Batch) -> tf.Tensor:
    """Widens each row's `span [B, 2]` of tokens to whole sentences."""
    row, sentence, rows = batch["token_row"], batch["token_sentence"], tf.shape(span)[0]
    place, before = ragged.positions(row, batch["token_count"]), ragged.starts(batch["token_count"])
    first, last = tf.unstack(tf.gather(span, row), 2, axis=1)
    low, high = (tf.gather(sentence, tf.gather(before, row) + token) for token in (first, last))
    near = (place >= first - EVIDENCE_REACH) & (place <= last + EVIDENCE_REACH)
    quoted = tf.where(near & (sentence >= low) & (sentence <= high), row, -1)
    least, most = tf.math.unsorted_segment_min, tf.math.unsorted_segment_max
    return tf.stack([least(place, quoted, rows), most(place, quoted, rows)], 1)


def _in_bytes(spans: tf.Tensor, real: tf.Tensor, batch: Batch) -> tf.Tensor:
    """Turns `[B, S, 2]` first and last tokens into first bytes and ends; zeros unless `real`."""
    first, last = tf.unstack(spans + ragged.starts(batch["token_count"])[:, None, None], 2, axis=2)
    start = ragged.take(batch["token_start"], first, real)
    return tf.stack([start, ragged.take(batch["token_end"], last, real)], 2)


def _cut(texts: tf.Tensor, start: tf.Tensor, end: tf.Tensor) -> tf.Tensor:
    return tf.strings.substr(texts, start, end - start)


def _characters(texts: tf.Tensor, size: tf.Tensor) -> tf.Tensor:
    """Counts the characters in each text's first `size` bytes."""
    return tf.strings.length(_cut(texts, tf.zeros_like(size), size), unit="UTF8_CHAR")
