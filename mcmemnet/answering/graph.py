"""Raw strings to answers, in TensorFlow ops. `Reader` and the SavedModel both run this graph."""

import tensorflow as tf

from mcmemnet.core import ragged
from mcmemnet.core.errors import UserError
from mcmemnet.encoding.batch import Batch
from mcmemnet.encoding.status import Status
from mcmemnet.readers.base import Scores
from mcmemnet.runs.trained import Trained

Outputs = dict[str, tf.Tensor]
SERVED = ("answer", "probabilities", "evidence", "status")


class AnswerGraph(tf.Module):
    """A run's encoder, model and temperature.

    It comes in two steps, so that Python can put real names into the batch between them.

    Args:
        run: What to answer with.
        min_confidence: An answer less probable than this is withheld.
    """

    def __init__(self, run: Trained, min_confidence: float = 0.0) -> None:
        super().__init__()
        if not 0 <= min_confidence <= 1:
            raise UserError(f"min_confidence is a probability, from 0 to 1, not {min_confidence}.")
        self._encoder, self._model = run.encoder(), run.model
        self._temperature, self._min_confidence = run.manifest.temperature, min_confidence

    def __call__(self, passage: tf.Tensor, question: tf.Tensor, candidates: tf.Tensor) -> Outputs:
        """Returns what is `SERVED` for `passage [B]`, `question [B]` and `candidates [B, C]`."""
        batch = self.encode(passage, question, candidates)
        outputs = self.decide(batch, batch, tf.shape(candidates)[1])
        return {name: outputs[name] for name in SERVED}

    @tf.autograph.experimental.do_not_convert  # It needs none, and converting takes seconds.
    def encode(self, passage: tf.Tensor, question: tf.Tensor, candidates: tf.Tensor) -> Batch:
        return self._encoder(passage, question, _without_repeats(candidates))

    def decide(self, batch: Batch, shown: Batch, columns: tf.Tensor) -> Outputs:
        """Answers a batch.

        Args:
            batch: As `encode` gave it. Answers and evidence are cut from its text.
            shown: The same batch as the model is to see it.
            columns: C, the width of the caller's candidates.

        Returns:
            `answer`, `evidence` and `status`, `[B]` strings; `probabilities [B, C]` in the caller's
            order; `attention [B, M]`; and `attended [B, M, 2]`, each memory's span in bytes.
        """
        scores = self._model(shown, training=False)
        readable = batch["status"] == Status.OK.value
        logits = tf.where(readable[:, None], scores["candidate_logits"], 0.0)
        best = tf.argmax(logits, 1, tf.int32)
        shares = tf.nn.softmax(logits / self._temperature) * tf.cast(readable, tf.float32)[:, None]
        unsure = readable & (tf.reduce_max(shares, 1) < self._min_confidence)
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


def _without_repeats(candidates: tf.Tensor) -> tf.Tensor:
    """Empties each of `candidates [B, C]` that repeats an earlier one of its row, but for case.

    TF Serving widens a request with copies of its first candidate, and not with "". They would
    share its probability, hide its short forms, and count towards the limit on candidates.
    """
    spelt = tf.strings.lower(tf.strings.strip(tf.reshape(candidates, [-1])), encoding="utf-8")
    place = tf.range(tf.size(spelt))
    row = place // tf.maximum(tf.shape(candidates)[1], 1)
    distinct, group = tf.unique(ragged.pair_key(row, tf.unique(spelt).idx))
    first = tf.gather(tf.math.unsorted_segment_min(place, group, tf.size(distinct)), group)
    kept = (place == first) & (spelt != "")
    return tf.where(tf.reshape(kept, tf.shape(candidates)), candidates, "")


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
