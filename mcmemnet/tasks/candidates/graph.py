"""From the scores of candidates and memories to an answer, its probability and its evidence."""

import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.answers.status import Status
from mcmemnet.batching import raw
from mcmemnet.batching.batch import Batch
from mcmemnet.tasks.candidates.objectives import OBJECTIVES
from mcmemnet.tasks.graph import Policy, Scores, TaskGraph


class CandidateGraph(TaskGraph):
    """Takes these scores, padded to the batch's most candidates C and most memories M.

    - `candidate_logits [B, C]`, in the batch's order, padded with `ragged.MASKED`.
    - `memory_logits [B, M]`, padded likewise.
    - `memory_candidate [B, M]`, the candidate that a memory supports, padded with -1.
    - `memory_span [B, M, 2]`, its first token and one past its last.
    """

    objectives = OBJECTIVES
    signature = raw.SIGNATURE
    served = ("answer", "probabilities", "evidence", "status")
    example = {
        "passage": ["Ivo Kask bought the mill from Acme. Mara Lind has run the mill since May."],
        "question": ["Who bought the mill?"],
        "candidates": [["Ivo Kask", "Acme", "Mara Lind"]],
    }

    def keras_labels(self, answer: tf.Tensor) -> tuple[Batch, dict[str, tf.Tensor]]:
        return {}, {"candidate_logits": answer}

    def predict(self, scores: Scores, features: Batch) -> dict[str, tf.Tensor]:
        return {"logits": scores["candidate_logits"]}

    def decide(
        self, scores: Scores, batch: Batch, columns: tf.Tensor, policy: Policy
    ) -> dict[str, tf.Tensor]:
        """Answers a batch.

        Returns:
            `answer`, `evidence` and `status`, `[B]` strings; `probabilities [B, columns]` in the
            caller's order; `attention [B, M]`; and `attended [B, M, 2]`, each memory's bytes.
        """
        temperature = policy.calibration.get("temperature", 1.0)
        readable = batch["status"] == Status.OK.value
        logits = tf.where(readable[:, None], scores["candidate_logits"], 0.0)
        best = tf.argmax(logits, 1, tf.int32)
        shares = tf.nn.softmax(logits / temperature) * tf.cast(readable, tf.float32)[:, None]
        # A lone candidate has all the probability, so the passage's support stands in for it.
        lone = batch["candidate_count"] == 1
        confidence = tf.where(lone, batch["support"], tf.reduce_max(shares, 1))
        unsure = readable & (confidence < policy.min_confidence)
        status = tf.where(unsure, Status.LOW_CONFIDENCE.value, batch["status"])
        answered = readable & ~unsure

        row, count = batch["candidate_row"], batch["candidate_count"]
        probabilities = tf.tensor_scatter_nd_update(
            tf.zeros([tf.size(count), columns]),
            tf.stack([row, batch["candidate_column"]], 1),
            tf.gather_nd(shares, tf.stack([row, ragged.positions(row, count)], 1)),
        )
        texts = tf.concat([[""], batch["candidate_text"]], 0)
        real = (scores["memory_candidate"] >= 0) & readable[:, None]
        first, last = _tokens_of(scores["memory_span"], batch)
        start = ragged.take(batch["token_start"], first, real)
        end = ragged.take(batch["token_end"], last, real)
        return {
            "answer": tf.gather(texts, tf.where(answered, ragged.starts(count) + best + 1, 0)),
            "probabilities": probabilities,
            "evidence": _evidence(batch, scores, best, answered),
            "status": tf.gather([each.name.lower() for each in Status], status),
            "attention": tf.where(real, tf.nn.softmax(scores["memory_logits"]), 0.0),
            "attended": tf.stack([start, end], 2),
        }


def status_of(batch: Batch, chosen_row: tf.Tensor) -> tf.Tensor:
    """Returns whether each question can be answered, given the rows of the kept candidates."""
    status = tf.where(batch["blank"] < 0, Status.NO_BLANK.value, Status.OK.value)
    candidates = ragged.counts(chosen_row, tf.size(status))
    empty = (candidates == 0) | (batch["token_count"] == 0)
    return tf.where(empty, Status.NO_CANDIDATE.value, status)


def _tokens_of(spans: tf.Tensor, batch: Batch) -> tuple[tf.Tensor, tf.Tensor]:
    """Returns the flat index of the first and of the last token of `spans [B, M, 2]`."""
    count = batch["token_count"][:, None]
    before = ragged.starts(batch["token_count"])[:, None]
    first, last = (
        before + tf.minimum(tf.maximum(place, 0), count - 1)
        for place in (spans[:, :, 0], spans[:, :, 1] - 1)
    )
    return first, last


def _evidence(batch: Batch, scores: Scores, best: tf.Tensor, answered: tf.Tensor) -> tf.Tensor:
    """Returns the sentence of the top memory of each row's `best` candidate, `[B]`.

    A memory that runs over a sentence's end gives both sentences.
    """
    supports = scores["memory_candidate"] == best[:, None]
    top = tf.argmax(tf.where(supports, scores["memory_logits"], tf.float32.min), 1, tf.int32)
    found = answered & tf.reduce_any(supports, 1)
    span = tf.gather(scores["memory_span"], top[:, None], batch_dims=1)
    row, sentence = batch["token_row"], batch["token_sentence"]
    first, last = (
        tf.gather(ragged.take(sentence, token[:, 0], found, -1), row)
        for token in _tokens_of(span, batch)
    )
    quoted = tf.where((sentence >= first) & (sentence <= last), row, -1)
    start = tf.math.unsorted_segment_min(batch["token_start"], quoted, tf.size(best))
    end = tf.math.unsorted_segment_max(batch["token_end"], quoted, tf.size(best))
    # One `substr` past its string's end would fail the whole batch.
    start, end = tf.where(found, start, 0), tf.where(found, end, 0)
    return tf.strings.substr(batch["passage"], start, end - start)
