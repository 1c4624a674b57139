"""Raw strings to answers, in TensorFlow ops. `Reader` and the SavedModel both run this graph."""

import functools

import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.answers.reader import check_min_confidence
from mcmemnet.batching.batch import Batch
from mcmemnet.core.question import CASE_MATTERS
from mcmemnet.runs.trained import Trained
from mcmemnet.tasks.graph import Policy

Outputs = dict[str, tf.Tensor]


class AnswerGraph(tf.Module):
    """A run's vocabulary, model and calibration.

    It comes in two steps, so that Python can put real names into the batch between them.

    Args:
        run: What to answer with.
        min_confidence: An answer less probable than this is withheld.
    """

    def __init__(self, run: Trained, min_confidence: float = 0.0) -> None:
        super().__init__()
        check_min_confidence(min_confidence)
        self._batcher, self._model, self._task = run.batcher(), run.model, run.task.graph
        self._decide = functools.partial(
            self._task.decide, policy=Policy(run.manifest.calibration, min_confidence)
        )

    def __call__(self, *request: tf.Tensor) -> Outputs:
        """Answers a request to the SavedModel, which has the task's `signature`."""
        passage, question, candidates = self._task.inputs(*request)
        batch = self.encode(passage, question, candidates)
        outputs = self.decide(batch, batch, tf.shape(candidates)[1])
        return {name: outputs[name] for name in self._task.served}

    @tf.autograph.experimental.do_not_convert  # It needs none, and converting takes seconds.
    def encode(self, passage: tf.Tensor, question: tf.Tensor, candidates: tf.Tensor) -> Batch:
        return self._batcher(passage, question, _without_repeats(candidates))

    def decide(self, batch: Batch, shown: Batch, columns: tf.Tensor) -> Outputs:
        """Answers a batch.

        Args:
            batch: As `encode` gave it. Answers and evidence are cut from its text.
            shown: The same batch as the model is to see it.
            columns: The width of the caller's candidates.
        """
        return self._decide(self._model(shown, training=False), batch, columns)


def _without_repeats(candidates: tf.Tensor) -> tf.Tensor:
    """Empties each of `candidates [B, C]` that repeats an earlier one of its row (`candidate_key`).

    TF Serving widens a request with copies of its first candidate, and not with "". They would
    share its probability, hide its short forms, and count towards the limit on candidates.
    """
    spelt = tf.strings.strip(tf.reshape(candidates, [-1]))
    exact = tf.strings.regex_full_match(spelt, CASE_MATTERS.pattern)
    spelt = tf.where(exact, spelt, tf.strings.lower(spelt, encoding="utf-8"))
    place = tf.range(tf.size(spelt))
    row = place // tf.maximum(tf.shape(candidates)[1], 1)
    distinct, group = tf.unique(ragged.pair_key(row, tf.unique(spelt).idx))
    first = tf.gather(tf.math.unsorted_segment_min(place, group, tf.size(distinct)), group)
    kept = (place == first) & (spelt != "")
    return tf.where(tf.reshape(kept, tf.shape(candidates)), candidates, "")
