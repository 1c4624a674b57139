"""What a task must say. This half needs no TensorFlow, so the baselines can use it too."""

import abc
import functools
import pkgutil
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Protocol

import numpy as np

from mcmemnet.answers.answer import Answer
from mcmemnet.core.question import Question, TaskName, Terms
from mcmemnet.evaluation.outcomes import Outcomes

if TYPE_CHECKING:
    from mcmemnet.batching.store import Store
    from mcmemnet.tasks.graph import TaskGraph

Arrays = dict[str, np.ndarray]
Calibration = Mapping[str, Any]
"""What a task fits on the validation split, as plain JSON. It is empty until then."""

UNLABELLED = "it has no answer"


class Labels(NamedTuple):
    """The labels of a batch.

    Attributes:
        entries: To add to the batch. The losses take `answer`, which models never see.
        problems: For each question, why it can't be trained on, or "".
    """

    entries: Arrays
    problems: list[str]


class Labelled(Protocol):
    """N questions, stored with their labels."""

    store: "Store"
    ids: list[str]
    passages: np.ndarray
    categories: list[str]


class Task(abc.ABC):
    """Everything that depends on the kind of answer.

    Attributes:
        name: What models, datasets and run folders call it.
        reads: The kinds of dataset whose questions it can answer.
        metric: The name of its main figure, a percentage.
        candidates_are_mentioned: Whether a candidate stands in the passage, or is free text.
        uses_terms: Whether `--terms` adds to a question's candidates.
        graph_class: Its `TaskGraph`, as "module:class".
    """

    name: ClassVar[TaskName]
    reads: ClassVar[tuple[TaskName, ...]]
    metric: ClassVar[str]
    candidates_are_mentioned: ClassVar[bool] = True
    uses_terms: ClassVar[bool] = False
    graph_class: ClassVar[str]

    @functools.cached_property
    def graph(self) -> "TaskGraph":
        """The half that is made of TensorFlow ops."""
        return pkgutil.resolve_name(self.graph_class)()

    def complete(self, question: Question, terms: Terms) -> Question:
        """Supplies what a user may leave out of a question. Its answer has no say in that."""
        return question

    def make_trainable(self, question: Question, terms: Terms) -> Question:
        """As `complete`, but may use the answer, so the result is for training only."""
        return self.complete(question, terms)

    def category(self, question: Question) -> str:
        """Returns the label by which results are grouped, or ""."""
        return question.category

    @abc.abstractmethod
    def labels(self, questions: Sequence[Question], batch: Arrays, training: bool) -> Labels:
        """Finds each question's answer in their segmented batch."""

    @abc.abstractmethod
    def score(
        self, predictions: Arrays, data: Labelled, rows: np.ndarray, flags: Mapping[str, Any]
    ) -> float:
        """Returns the metric of predictions for those rows; NaN if the model has diverged."""

    @abc.abstractmethod
    def calibrate(
        self, predictions: Arrays, data: Labelled, flags: Mapping[str, Any]
    ) -> tuple[Calibration, list[str]]:
        """Fits whatever makes confidence mean something, on the validation split. Also warns."""

    @abc.abstractmethod
    def outcomes(self, predictions: Arrays, data: Labelled, calibration: Calibration) -> Outcomes:
        """Judges the prediction for each question."""

    def always_answering(self, calibration: Calibration, always: bool) -> Calibration:
        """Returns the calibration with `--always_answer` set or unset."""
        return calibration

    def summary(self, outcomes: Outcomes, problems: int) -> dict[str, Any]:
        """Returns the figures that `evaluate` prints. So many questions had a problem."""
        return outcomes.summary() | ({"unanswerable": problems} if problems else {})

    @abc.abstractmethod
    def answer(self, question: Question, given: Sequence[str], outputs: Arrays) -> Answer:
        """Reads one row of what `TaskGraph.decide` returned for the candidates `given`."""
