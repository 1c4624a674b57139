"""A split, segmented once and cached on disk. The cache serves any vocabulary."""

import collections
import contextlib
import dataclasses
import functools
import hashlib
import itertools
import json
import logging
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import filelock
import numpy as np

from mcmemnet.core import files
from mcmemnet.core.errors import UserError
from mcmemnet.core.hashes import passage_number
from mcmemnet.core.options import DataOptions
from mcmemnet.core.progress import progress
from mcmemnet.core.question import Question, Task
from mcmemnet.core.threads import in_threads
from mcmemnet.data import Dataset, data_dir
from mcmemnet.encoding import batch as batches
from mcmemnet.encoding import raw
from mcmemnet.encoding.answers import answer_number
from mcmemnet.encoding.names import with_real_names
from mcmemnet.encoding.store import Arrays, Store, write_batches
from mcmemnet.stats.categories import category_of
from mcmemnet.text import finder
from mcmemnet.text.vocabulary import FIRST_WORD

_VERSION = 1
"""Raise it when the segmenter or the finder changes, so that old caches are passed over."""
_BATCH = 128
_log = logging.getLogger("mcmemnet")


@dataclasses.dataclass(frozen=True)
class Selection:
    """Which questions to encode, and how.

    Attributes:
        terms: The user's own, for questions without candidates.
        training: Whether an answer that the finder missed may join the candidates.
        text: Whether to keep the text and its byte spans.
    """

    dataset: Dataset
    split: str
    size: int | None = None
    task: Task = "cloze"
    terms: finder.Terms = ()
    training: bool = False
    text: bool = False

    @property
    def key(self) -> str:
        settings = vars(self) | {"dataset": self.dataset.cache_key, "version": _VERSION}
        return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:32]

    def questions(self) -> Iterator[Question]:
        """Yields the questions, with candidates found for cloze questions that have none."""
        for question in self.dataset.questions(self.split, self.size):
            cloze = self.task == "cloze"
            yield finder.complete(question, self.terms, self.training) if cloze else question


class Corpus:
    """The N segmented questions of a `Selection`.

    Attributes:
        store: Their batches, whose types refer to `words`.
        words: The distinct words.
        counts: `[FIRST_WORD + len(words)]`, how often each type occurs.
        answers: `[N]`, the number of the right candidate, or -1 for a question in `problems`.
        problems: (where it was read, why it can't be scored) for each such question.
    """

    def __init__(self, selection: Selection, cache: Path) -> None:
        self.selection = selection
        folder = cache / selection.key
        if not folder.is_dir():
            _write_once(selection, folder)
        try:
            index = json.loads((folder / "index.json").read_bytes())
            with contextlib.ExitStack() as opened:
                self.store = Store(
                    index["layout"], lambda name: opened.enter_context((folder / name).open("rb"))
                )
        except (ValueError, FileNotFoundError) as error:
            raise UserError(
                f"The cache {folder} is damaged. Delete it, and it will be made again."
            ) from error
        self.words: list[str] = index["words"]
        self.counts = np.array(index["counts"], np.int64)
        self.ids: list[str] = index["ids"]
        self.categories: list[str] = index["categories"]
        self.problems: list[tuple[str, str]] = index["problems"]
        self.answers = self.store.column("answer")
        self.passages = self.store.column("cluster")

    def __len__(self) -> int:
        return len(self.ids)

    def __str__(self) -> str:
        return f"{self.selection.dataset.name} ({self.selection.split})"

    def word_counts(self) -> collections.Counter[str]:
        counts = zip(self.words, self.counts[FIRST_WORD:].tolist(), strict=True)
        return collections.Counter({word: count for word, count in counts if count})

    def report_problems(self, consequence: str, shown: int = 20) -> None:
        """Warns of the questions that can't be scored, each with its file and line."""
        if self.problems:
            lines = [f"  {origin}: {reason}" for origin, reason in self.problems[:shown]]
            more = [f"  and {len(self.problems) - shown} more"] * (len(self.problems) > shown)
            head = f"{len(self.problems)} of {len(self)} questions in {self} {consequence}:"
            _log.warning("\n".join([head, *lines, *more]))


def cache_folder(options: DataOptions) -> Path:
    return data_dir(options) / "mcmemnet_cache"


def in_batches(questions: Iterable[Question], size: int) -> Iterator[list[Question]]:
    remaining = iter(questions)
    return iter(lambda: list(itertools.islice(remaining, size)), [])


def _write_once(selection: Selection, folder: Path) -> None:
    """Fills the cache, unless another process does so first."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(folder.with_suffix(".lock")):
        if not folder.is_dir():
            for abandoned in folder.parent.glob(f"{files.PARTIAL}*-{folder.name}"):
                files.remove(abandoned)
            with files.whole(folder) as partial:
                _write(selection, partial)


def _write(selection: Selection, folder: Path) -> None:
    type_of: dict[bytes, int] = {}
    index: dict[str, Any] = {"ids": [], "categories": [], "problems": []}
    counts = np.zeros(FIRST_WORD, np.int64)

    def renumbered(questions: list[Question], batch: Arrays, words: np.ndarray) -> Arrays:
        """Moves a batch from its own words to those of the whole corpus."""
        nonlocal counts
        new = [type_of.setdefault(word, FIRST_WORD + len(type_of)) for word in words]
        table = np.array([*range(FIRST_WORD), *new], np.int32)
        counts = np.pad(counts, (0, FIRST_WORD + len(type_of) - len(counts)))
        for name in [name for name in batch if name.endswith("_type")]:
            counts[table] += np.bincount(batch[name], minlength=len(table))
            batch[name] = table[batch[name]]
        columns = np.split(batch["candidate_column"], np.cumsum(batch["candidate_count"])[:-1])
        answers = list(map(answer_number, questions, columns, batch["status"]))
        for question, (_, reason) in zip(questions, answers, strict=True):
            index["ids"].append(question.id)
            # No table groups training questions, so they are spared the rules' time.
            index["categories"].append(
                question.category if selection.training else category_of(question, selection.task)
            )
            if reason:
                index["problems"].append((question.origin or question.id, reason))
        return batch | {
            "answer": np.array([number for number, _ in answers], np.int32),
            "cluster": np.array([passage_number(question.passage) for question in questions]),
        }

    label = f"Encoding {Path(selection.dataset.name).name} ({selection.split})"
    questions = progress(selection.questions(), label, total=selection.size)
    segment = functools.partial(_segment, raw.segmenter(selection.task), selection.text)
    folder.mkdir()
    with contextlib.ExitStack() as opened:
        index["layout"] = write_batches(
            itertools.starmap(renumbered, in_threads(segment, in_batches(questions, _BATCH))),
            functools.cache(lambda name: opened.enter_context((folder / name).open("wb"))),
        )
    index |= {"words": [word.decode() for word in type_of], "counts": counts.tolist()}
    (folder / "index.json").write_text(json.dumps(index), "utf-8")


def _segment(
    segmenter: Callable[..., Any], text: bool, questions: list[Question]
) -> tuple[list[Question], Arrays, np.ndarray]:
    batch, words = segmenter(*raw.raw_inputs(questions))
    if text:
        batch = with_real_names(batch, questions)
    kept = {name: batch[name].numpy() for name in batch if text or name not in batches.TEXT}
    return questions, kept, words.numpy()
