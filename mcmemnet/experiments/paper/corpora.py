"""What a report says about its data: sizes, vocabularies, categories and provenance."""

import dataclasses
import json
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mcmemnet.core.errors import UserError
from mcmemnet.core.question import SPLITS, TaskName
from mcmemnet.data import Dataset, open_data
from mcmemnet.data.opening import is_tfds_name
from mcmemnet.experiments.paper import published
from mcmemnet.experiments.paper.baseline_runs import TABLE_2, TABLE_4
from mcmemnet.experiments.paper.rows import Column
from mcmemnet.experiments.paper.study import Study, mctest_name, short_name, size_name
from mcmemnet.files import storage, writing
from mcmemnet.questions.terms import read_terms
from mcmemnet.records.by_id import read_by_id
from mcmemnet.tasks import task_named

_OFFICIAL_TEST_SIZES = {"MC160": 240, "MC500": 600}


@dataclasses.dataclass(frozen=True)
class DataSummary:
    """The data of one of the report's columns, or of the source.

    Attributes:
        counts: Questions by split.
        words: The vocabulary of its training questions.
        paper: The name of the paper's dataset whose figures stand beside ours, or "".
        same_corpus: Whether that is drawn from the same corpus.
    """

    label: str
    dataset: Dataset
    counts: dict[str, int]
    words: frozenset[str]
    paper: str
    same_corpus: bool


class Corpora:
    """Opens and checks all of a study's data, so that a mistake shows before any training.

    Attributes:
        columns: Each size of the target, and each multiple-choice set that could be opened.
        missing: For each multiple-choice set that couldn't be opened, the reason.
        categories: The category of each of the target's test questions, by id.
        unmatched: How many of the user's labels are for no test question.
    """

    def __init__(self, study: Study, min_count: int) -> None:
        self._study = study
        target = self._open(study.target, TABLE_2.task, SPLITS)
        self._terms = terms = read_terms(study.terms, study.text_encoding)
        task = task_named(TABLE_2.task)
        self.categories: dict[str, str] = self._cached(
            lambda: {
                question.id: task.category(task.complete(question, terms))
                for question in target.questions("test")
            },
            *("categories", target.fingerprint, terms),
        )
        self.unmatched = self._label(study.categories) if study.categories else 0
        self.missing: dict[str, str] = {}
        choices = {}
        for name in study.mctest:
            try:
                choices[name] = self._open(name, TABLE_4.task, SPLITS)
            except UserError as error:
                if not is_tfds_name(name):
                    raise
                self.missing[name] = str(error)
                logging.getLogger("mcmemnet").warning(f"{name} is left out. {error}")
        self.source = None
        if study.source:
            source = self._open(study.source, TABLE_2.task, ())
            counts, words = self._count(
                source, study.source_size, TABLE_2.task, min_count, source.source_split
            )
            same = source.name.startswith("dailymail_qa") and not source.warnings
            label = short_name(source.name)
            self.source = DataSummary(label, source, counts, words, published.SOURCE, same)
        self.columns: dict[Column, DataSummary] = {}
        for size in study.sizes:
            counts, words = self._count(target, size, TABLE_2.task, min_count)
            paper = published.nearest_size(counts["train"])
            same = (counts["validation"], counts["test"]) == published.TABLE_1[paper][1:3]
            same &= not target.warnings and (not self.source or self.source.same_corpus)
            label = f"{short_name(target.name)} ({size_name(size)})"
            self.columns[size] = DataSummary(label, target, counts, words, paper, same)
        for name, dataset in choices.items():
            counts, words = self._count(dataset, None, TABLE_4.task, 1)
            label = mctest_name(name)
            same = counts["test"] == _OFFICIAL_TEST_SIZES.get(label)
            paper = label if label in _OFFICIAL_TEST_SIZES else ""
            self.columns[name] = DataSummary(label, dataset, counts, words, paper, same)

    def _open(self, name: str, task: TaskName, splits: tuple[str, ...]) -> Dataset:
        dataset = open_data(name, self._study)
        if dataset.task not in (None, task):
            raise UserError(
                f"{name} holds {dataset.task} questions. --target and --source take cloze "
                "questions, and --mctest takes multiple choice."
            )
        if lacking := [split for split in splits if split not in dataset.splits]:
            raise UserError(f"{name} has no {lacking[0]} split, which the report needs. Add one.")
        return dataset

    def _label(self, path: str) -> int:
        """Puts the user's labels over the data's own, and counts those that fit no question."""
        read = read_by_id(
            Path(path).expanduser(), "category", ("label", "type"), self._study.text_encoding
        )
        spelling: dict[str, str] = {}
        labels = {
            id: spelling.setdefault(found.value.casefold(), found.value)
            for id, found in read.items()
            if found.value and id in self.categories
        }
        if not labels:
            raise UserError(
                f"{path} labels none of the test questions, whose ids are like "
                f"{next(iter(self.categories))!r}. Check its `id` column."
            )
        self.categories |= labels
        return len(read.keys() - self.categories.keys())

    def _count(
        self,
        dataset: Dataset,
        size: int | None,
        task: TaskName,
        min_count: int,
        split: str = "train",
    ) -> tuple[dict[str, int], frozenset[str]]:
        terms = self._terms

        def count() -> dict[str, Any]:
            from mcmemnet.data.corpus import Corpus, Selection, cache_folder

            # The runs read this same encoded corpus from the cache.
            selection = Selection(dataset, split, size, task, terms, training=True)
            train = Corpus(selection, cache_folder(self._study))
            words = [word for word, seen in train.word_counts().items() if seen >= min_count]
            return {"train": len(train), "words": words}

        def held_out() -> dict[str, int]:
            others = [name for name in dataset.splits if split == "train" != name]
            return {name: sum(1 for _ in dataset.questions(name)) for name in others}

        counted = self._cached(count, dataset.fingerprint, split, size, task, min_count, terms)
        counts = {"train": counted["train"], **self._cached(held_out, dataset.fingerprint, split)}
        return counts, frozenset(counted["words"])

    def _cached(self, compute: Callable[[], Any], *key: Any) -> Any:
        """Returns what `compute` does, and stores it in the study's folder under that key."""
        path = self._study.folder / "data" / f"{storage.fingerprint(repr(key))}.json"
        if not path.is_file():
            writing.write_json(path, compute())
        return json.loads(path.read_bytes())
