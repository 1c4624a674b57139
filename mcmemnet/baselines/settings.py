"""Which baseline to run, and with what weights."""

import dataclasses
from typing import NamedTuple

from mcmemnet.core.errors import UserError
from mcmemnet.core.options import Options, option
from mcmemnet.core.question import Question, TaskName
from mcmemnet.tasks import task_named

METHODS = ("max_frequency", "exclusive_frequency", "word_distance", "sw", "sw_d")


class Weights(NamedTuple):
    """w, k and lambda in `SW - w D + lambda V(k)`."""

    distance_weight: float
    vector_window: int
    vector_weight: float


# On MCTest w is that of its authors. benchmarks/baselines.py chooses the rest.
_FOR_MC160, _FOR_MC500 = Weights(10, 10, 3), Weights(11, 10, 3)
_FOR_MENTIONS = Weights(50, 5, 20)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Baseline(Options):
    """A baseline's settings. A weight left as None takes its default, or is open to tuning."""

    NEEDS = {
        "word_vectors": ("method", ("sw", "sw_d")),
        "distance_weight": ("method", ("sw_d",)),
        "stop_words": ("method", ("sw_d",)),
        "vector_window": ("method", ("sw", "sw_d")),
        "vector_weight": ("method", ("sw", "sw_d")),
    }

    method: str = option("sw_d", "How to score a candidate.", choices=METHODS)
    ties: str = option(
        "share", "Tied answers share the credit, or the first wins.", choices=("share", "first")
    )
    task: str | None = option(
        None,
        "For your own file: candidates are mentioned in the passage (cloze, the default) or are "
        "free text (choice).",
        choices=("cloze", "choice"),
    )
    word_vectors: tuple[str, ...] = option(
        (),
        "A word2vec or GloVe file, a run folder for its matrix A, or random[:SEED] as a control. "
        "May be repeated.",
    )
    stop_words: str | None = option(
        None, "File of words that D ignores. Default: those with the corpus, else our own."
    )
    distance_weight: float | None = option(None, "w, the weight of D.", least=0, most=1e6)
    vector_window: int | None = option(
        None, "k, the tokens in a window of the word-vector term.", least=1, most=1000
    )
    vector_weight: float | None = option(
        None, "lambda, the weight of the word-vector term.", least=0, most=1e6
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("vector_window", "vector_weight"):
            if getattr(self, name) is not None and not self.word_vectors:
                raise UserError(f"--{name} has no effect without --word_vectors.")

    @property
    def open_weights(self) -> tuple[str, ...]:
        """The weights that this baseline uses but doesn't set."""
        used = (self.method == "sw_d", self.word_vectors, self.word_vectors)
        return tuple(
            name
            for name, in_use in zip(Weights._fields, used, strict=True)
            if in_use and getattr(self, name) is None
        )

    def weights(self, question: Question, task: TaskName) -> Weights:
        """Returns the weights that are set, and the defaults for this kind of question."""
        if task_named(task).candidates_are_mentioned:
            defaults = _FOR_MENTIONS
        else:  # By id, because one archive holds both parts of MCTest.
            defaults = _FOR_MC500 if "mc500" in question.id else _FOR_MC160
        given = {name: getattr(self, name) for name in Weights._fields}
        return defaults._replace(**{k: v for k, v in given.items() if v is not None})
