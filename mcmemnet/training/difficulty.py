"""Scores how hard each question of a corpus is. Higher is harder."""

import itertools
import math
import pkgutil
import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import SupportsFloat

import numpy as np

from mcmemnet.core.errors import UserError
from mcmemnet.core.question import Question
from mcmemnet.data.corpus import Corpus
from mcmemnet.questions.difficulty_scores import read_scores

Difficulty = str | Callable[[Question], float]
_BATCH = 2048


def difficulty_of(
    corpus: Corpus, difficulty: Difficulty, encoding: str | None = None
) -> np.ndarray:
    """Returns `[N]` scores by "frequency", "length", a function or its name, or a file."""
    if difficulty == "frequency":
        return -mean_log_frequency(corpus)
    if difficulty == "length":
        return corpus.store.column("token_count").astype(np.float64)
    if path := _file_of(difficulty):
        scores = read_scores(path, encoding)
        if missing := [id for id in corpus.ids if id not in scores]:
            raise UserError(
                f"{difficulty} has no score for {len(missing)} of the questions in {corpus}, "
                f"such as {missing[0]!r}. It needs one for every training question."
            )
        return np.array([scores[id] for id in corpus.ids])
    function = _named(difficulty) if isinstance(difficulty, str) else difficulty
    return np.array([_score(function, question) for question in corpus.selection.questions()])


def check_ids(corpora: Sequence[Corpus], difficulty: Difficulty) -> None:
    """Refuses a file of scores where one id would stand for questions of two corpora."""
    for one, other in itertools.combinations(corpora if _file_of(difficulty) else (), 2):
        if shared := set(one.ids) & set(other.ids):
            raise UserError(
                f"{one} and {other} both have a question {min(shared)!r}, so {difficulty} can't "
                "tell them apart. Give them different ids."
            )


def mean_log_frequency(corpus: Corpus) -> np.ndarray:
    """Equation 4: Σ log Freq(word) / #words, over the distinct words of q, S and C."""
    log_frequency, types = np.log(np.maximum(corpus.counts, 1)), len(corpus.counts)
    means = []
    for rows in corpus.store.parts(_BATCH):
        batch = corpus.store.read(rows)
        axes = [name.removesuffix("_type") for name in batch if name.endswith("_type")]
        pairs = [batch[f"{axis}_row"] * np.int64(types) + batch[f"{axis}_type"] for axis in axes]
        ordered = np.sort(np.concatenate(pairs))
        row, word = np.divmod(ordered[np.diff(ordered, prepend=-1) > 0], types)
        distinct = np.maximum(np.bincount(row, minlength=len(rows)), 1)
        means.append(np.bincount(row, log_frequency[word], len(rows)) / distinct)
    return np.concatenate(means)


def _file_of(difficulty: Difficulty) -> Path | None:
    if callable(difficulty) or re.fullmatch(r"frequency|length|[\w.]+:[\w.]+", difficulty):
        return None
    if not (path := Path(difficulty).expanduser()).is_file():
        raise UserError(
            f"--difficulty={difficulty} is not a file. Give frequency, length, module:function, "
            "or a file with the columns `id` and `difficulty`."
        )
    return path


def _score(function: Callable[[Question], float], question: Question) -> float:
    value = function(question)
    if isinstance(value, str) or not isinstance(value, SupportsFloat) or math.isnan(value):
        raise UserError(
            f"The difficulty of {question.origin or question.id} is {value!r:.40}. The function "
            "must return one number for each question."
        )
    return float(value)


def _named(name: str) -> Callable[[Question], float]:
    """Imports `module:function`, from an installed package or from the current folder."""
    if "" not in sys.path:  # Unlike `python -m`, the `mcmemnet` command doesn't look there.
        sys.path.append("")
    try:
        function = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise UserError(f"--difficulty={name} names no function: {error}") from error
    if not callable(function):
        raise UserError(f"--difficulty={name} names no function, but a {type(function).__name__}.")
    return function
