"""Scores how hard each question of a corpus is. Higher is harder."""

import pkgutil
import re
from collections.abc import Callable
from pathlib import Path

import numpy as np

from mcmemnet.encoding.corpus import Corpus
from mcmemnet.errors import UserError
from mcmemnet.question import Question
from mcmemnet.training.score_file import read_scores

Difficulty = str | Callable[[Question], float]
_BATCH = 2048


def difficulty_of(corpus: Corpus, difficulty: Difficulty) -> np.ndarray:
    """Returns `[N]` scores by "frequency", "length", a function or its name, or a file."""
    if difficulty == "frequency":
        return -mean_log_frequency(corpus)
    if difficulty == "length":
        return corpus.store.column("token_count").astype(np.float64)
    if isinstance(difficulty, str) and not re.fullmatch(r"[\w.]+:[\w.]+", difficulty):
        scores = read_scores(Path(difficulty).expanduser())
        if missing := [id for id in corpus.ids if id not in scores]:
            raise UserError(
                f"{difficulty} has no score for {len(missing)} of the questions in {corpus}, "
                f"such as {missing[0]!r}. It needs one for every training question."
            )
        return np.array([scores[id] for id in corpus.ids])
    function = _named(difficulty) if isinstance(difficulty, str) else difficulty
    values = np.array([function(question) for question in corpus.selection.questions()], float)
    if np.isnan(values).any():
        raise UserError(
            f"The difficulty of {corpus.ids[np.isnan(values).argmax()]!r} is not a number."
        )
    return values


def mean_log_frequency(corpus: Corpus) -> np.ndarray:
    """Equation 4: Σ log Freq(word) / #words, over the distinct words of q, S and C."""
    log_frequency, types = np.log(np.maximum(corpus.counts, 1)), len(corpus.counts)
    means = []
    for first in range(0, len(corpus), _BATCH):
        rows = np.arange(first, min(first + _BATCH, len(corpus)))
        batch = corpus.store.read(rows)
        axes = [name.removesuffix("_type") for name in batch if name.endswith("_type")]
        pairs = [batch[f"{axis}_row"] * np.int64(types) + batch[f"{axis}_type"] for axis in axes]
        ordered = np.sort(np.concatenate(pairs))
        row, word = np.divmod(ordered[np.diff(ordered, prepend=-1) > 0], types)
        distinct = np.maximum(np.bincount(row, minlength=len(rows)), 1)
        means.append(np.bincount(row, log_frequency[word], len(rows)) / distinct)
    return np.concatenate(means)


def _named(name: str) -> Callable[[Question], float]:
    try:
        function = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise UserError(f"--difficulty={name} names no function: {error}") from error
    if not callable(function):
        raise UserError(f"--difficulty={name} names no function, but a {type(function).__name__}.")
    return function
