"""Scores one question's candidates, for a whole grid of weights at once."""

from collections.abc import Sequence

import numpy as np
import threadpoolctl

from mcmemnet.baselines import mentions, sliding_window
from mcmemnet.baselines.indexed import AS_IN_MCTEST, BY_MENTIONS, WORDS_ONLY, index_question
from mcmemnet.baselines.settings import Baseline
from mcmemnet.baselines.stop_words import stop_words
from mcmemnet.baselines.vectors import unit_vectors
from mcmemnet.core.errors import UserError
from mcmemnet.core.question import Question
from mcmemnet.data import Dataset
from mcmemnet.tasks import task_named

_MENTION_METHODS = {
    "max_frequency": mentions.max_frequency,
    "exclusive_frequency": mentions.exclusive_frequency,
    "word_distance": mentions.word_distance,
}


class LoadedBaseline:
    """A baseline with its word vectors and stop words loaded."""

    def __init__(self, settings: Baseline, dataset: Dataset) -> None:
        if dataset.task and settings.task not in (None, dataset.task):
            raise UserError(f"{dataset.name} holds {dataset.task} questions. Leave out --task.")
        self.task = task_named(dataset.task or settings.task or "cloze")
        self._settings = settings
        self._sources = [unit_vectors(source) for source in settings.word_vectors]
        self._pools = threadpoolctl.ThreadpoolController()
        if settings.method == "sw_d":
            self._stop_words = stop_words(settings.stop_words, dataset)

    def __call__(self, question: Question, **grid: Sequence[float]) -> np.ndarray:
        """Returns each candidate's score under each combination of weights, `[w, k, lambda, C]`.

        Args:
            question: With its C candidates.
            **grid: Values to try for any of the `Weights`. The others have an axis of size 1.
        """
        method = self._settings.method
        if method in _MENTION_METHODS:
            indexed = index_question(question, BY_MENTIONS)
            if method == "word_distance" and indexed.offsets is None:
                raise UserError(
                    f"{question.origin or question.id}: word_distance needs a blank in the "
                    "question, such as ___. For questions without one, use --method=sw_d."
                )
            return _MENTION_METHODS[method](indexed)[None, None, None]
        free_text = not self.task.candidates_are_mentioned
        indexed = index_question(question, AS_IN_MCTEST if free_text else BY_MENTIONS)
        weights = self._settings.weights(question, self.task.name)._asdict()
        w, k, lam = (np.array(grid.get(name, [value])) for name, value in weights.items())
        scores = sliding_window.window_term(indexed)[None, None, None]
        if method == "sw_d":
            distance = sliding_window.distance_term(indexed, self._stop_words)
            scores = scores - w[:, None, None, None] * distance
        if self._sources and free_text:
            indexed = index_question(question, WORDS_ONLY)  # No vector is listed for 'run!"'.
        for source in self._sources:
            # The products are small: on a busy machine, threads make them several times slower.
            with self._pools.limit(limits=1, user_api="blas"):
                similarity = sliding_window.vector_term(indexed, source(indexed.words), k.tolist())
            scores = scores + lam[:, None] * similarity[:, None]
        return scores
