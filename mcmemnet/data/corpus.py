"""A split, segmented once and cached on disk. The cache serves any vocabulary.

It takes about 8 bytes a token.
"""

import collections
import contextlib
import dataclasses
import functools
import hashlib
import itertools
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import filelock
import numpy as np

from mcmemnet.batching import batch as batches
from mcmemnet.batching.names import with_real_names
from mcmemnet.batching.raw import in_batches
from mcmemnet.batching.segmenter import Segmenter
from mcmemnet.batching.store import Arrays, Store, write_batches
from mcmemnet.core.errors import UserError
from mcmemnet.core.hashes import code_version, passage_number
from mcmemnet.core.options import DataOptions
from mcmemnet.core.progress import progress
from mcmemnet.core.question import Question, TaskName, Terms
from mcmemnet.core.threads import in_threads
from mcmemnet.data import Dataset, data_dir
from mcmemnet.files import writing
from mcmemnet.questions.dataset import report_problems
from mcmemnet.tasks import task_named
from mcmemnet.text.vocabulary import FIRST_WORD

_BATCH, _BATCH_CHARACTERS = 256, 2_000_000
BOOKKEEPING = ("answer", "choices", "cluster", "usable")
"""The entries of a stored batch that no model may see."""


@dataclasses.dataclass(frozen=True)
class Selection:
    """Which questions to encode, and how.

    Attributes:
        terms: The user's own, for questions without candidates.
        training: Whether a question may be completed with the help of its answer.
        text: Whether to keep the text and its byte spans.
    """

    dataset: Dataset
    split: str
    size: int | None = None
    task: TaskName = "cloze"
    terms: Terms = ()
    training: bool = False
    text: bool = False

    @property
    def key(self) -> str:
        settings = vars(self) | {"dataset": self.dataset.cache_key, "code": code_version()}
        return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:32]

    def complete(self, question: Question) -> Question:
        """Supplies what the user left out, such as candidates."""
        task = task_named(self.task)
        return (task.make_trainable if self.training else task.complete)(question, self.terms)

    def questions(self) -> Iterator[Question]:
        return map(self.complete, self.dataset.questions(self.split, self.size))


class Corpus:
    """The N segmented questions of a `Selection`.

    Attributes:
        store: Their batches, whose types refer to `words`.
        words: The distinct words.
        counts: `[FIRST_WORD + len(words)]`, how often each type occurs.
        usable: `[N]`, whether a question can be trained on.
        problems: (where it was read, what is wrong) for each one that can't.
        helped: How many questions needed their answer's help, which prediction doesn't get.
    """

    def __init__(self, selection: Selection, cache: Path) -> None:
        self.selection, self.split = selection, selection.split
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
        self.helped: int = index["helped"]
        self.usable = self.store.column("usable")
        self.passages = self.store.column("cluster")

    def __len__(self) -> int:
        return len(self.ids)

    def __str__(self) -> str:
        return f"{self.selection.dataset.name} ({self.selection.split})"

    def word_counts(self) -> collections.Counter[str]:
        counts = zip(self.words, self.counts[FIRST_WORD:].tolist(), strict=True)
        return collections.Counter({word: count for word, count in counts if count})

    def report_problems(self, consequence: str) -> None:
        report_problems(self.problems, f"of {len(self)} questions in {self} {consequence}")


def cache_folder(options: DataOptions) -> Path:
    return data_dir(options) / "mcmemnet_cache"


def _write_once(selection: Selection, folder: Path) -> None:
    """Fills the cache, unless another process does so first."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(folder.with_suffix(".lock")):
        if not folder.is_dir():
            for abandoned in folder.parent.glob(f"{writing.PARTIAL}*-{folder.name}"):
                writing.remove(abandoned)
            with writing.whole(folder) as partial:
                _write(selection, partial)


def _write(selection: Selection, folder: Path) -> None:
    task = task_named(selection.task)
    type_of: dict[bytes, int] = {}
    index: dict[str, Any] = {"ids": [], "categories": [], "problems": [], "helped": 0}
    counts = np.zeros(FIRST_WORD, np.int64)

    def completed(question: Question) -> Question:
        whole = selection.complete(question)
        if selection.training:
            index["helped"] += whole != task.complete(question, selection.terms)
        return whole

    def renumbered(questions: list[Question], batch: Arrays, words: np.ndarray) -> Arrays:
        """Moves a batch from its own words to those of the whole corpus."""
        nonlocal counts
        new = [type_of.setdefault(word, FIRST_WORD + len(type_of)) for word in words]
        table = np.array([*range(FIRST_WORD), *new], np.int32)
        counts = np.pad(counts, (0, FIRST_WORD + len(type_of) - len(counts)))
        for name in [name for name in batch if name.endswith("_type")]:
            counts[table] += np.bincount(batch[name], minlength=len(table))
            batch[name] = table[batch[name]]
        labels = task.labels(questions, batch, selection.training)
        for question, problem in zip(questions, labels.problems, strict=True):
            index["ids"].append(question.id)
            # No table groups training questions, so they are spared the rules' time.
            index["categories"].append(
                question.category if selection.training else task.category(question)
            )
            if problem:
                index["problems"].append((question.origin or question.id, problem))
        return {
            **batch,
            **labels.entries,
            "usable": np.array([not problem for problem in labels.problems]),
            "cluster": np.array([passage_number(question.passage) for question in questions]),
        }

    label = f"Encoding {Path(selection.dataset.name).name} ({selection.split})"
    read = selection.dataset.questions(selection.split, selection.size)
    questions = progress(map(completed, read), label, total=selection.size)
    segment = functools.partial(_segment, task.graph.segmenter, selection.text)
    folder.mkdir()
    with contextlib.ExitStack() as opened:
        index["layout"] = write_batches(
            itertools.starmap(
                renumbered, in_threads(segment, in_batches(questions, _BATCH, _BATCH_CHARACTERS))
            ),
            functools.cache(lambda name: opened.enter_context((folder / name).open("wb"))),
        )
    index |= {"words": [word.decode() for word in type_of], "counts": counts.tolist()}
    (folder / "index.json").write_text(json.dumps(index), "utf-8")


def _segment(
    segmenter: Segmenter, text: bool, questions: list[Question]
) -> tuple[list[Question], Arrays, np.ndarray]:
    batch, words = segmenter(questions)
    if text:
        batch = with_real_names(batch, questions)
    kept = {name: batch[name].numpy() for name in batch if text or name not in batches.TEXT}
    return questions, kept, words.numpy()
