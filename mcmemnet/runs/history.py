"""Keeps a run's held-out passages held out, and says when a score is on training passages."""

import dataclasses
import functools
import logging
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from mcmemnet.core.options import DataOptions
from mcmemnet.data import Dataset, open_data
from mcmemnet.data.opening import warn_of_unused_flags
from mcmemnet.data.own_data import OwnData
from mcmemnet.models import registry
from mcmemnet.run_files import passages
from mcmemnet.run_files.manifest import Manifest
from mcmemnet.run_files.passages import Passages


@dataclasses.dataclass(frozen=True)
class History:
    """A run's manifest and passages, by which other data is divided as the run's own was."""

    manifest: Manifest
    passages: Passages

    @classmethod
    def of(cls, manifest: Manifest, folder: Path | None) -> "History":
        return cls(manifest, passages.read(folder, manifest) if folder else Passages())

    @classmethod
    def untrained(cls, encoder: str | None) -> "History":
        """That of the reader that needs no training: a run that has seen no data."""
        spec = registry.UNTRAINED
        flags = {"model": spec.name, "encoder": encoder or spec.default("encoder")}
        described = Manifest(task=spec.task, flags=flags, data=[], terms=[], environment={})
        return cls(described, Passages())

    def open(self, data: str, options: DataOptions) -> Dataset:
        """Opens data for the run to answer. Each passage that the run has met keeps its split."""
        return self.adopt(open_data(data, options), options)

    def adopt(self, dataset: Dataset, options: DataOptions) -> Dataset:
        """Does the same for data that is open already."""
        dataset = self.divide(dataset)
        registry.check_task(dataset.name, dataset.task, self.manifest.task)
        warn_of_unused_flags(options, [dataset])
        for warning in dataset.source_warnings:
            logging.getLogger("mcmemnet").warning(warning)
        return dataset

    def usual_split(self, dataset: Dataset) -> str:
        """The test split, if any. An untrained reader gets all of a file that names none."""
        all_new = not self.manifest.data and dataset.source_split == "all"
        return "test" if "test" in dataset.splits and not all_new else "all"

    def divide(self, dataset: Dataset) -> Dataset:
        """Returns the data with each passage that the run has met in the split that it had."""
        if not isinstance(dataset, OwnData):
            return dataset
        splits = self.passages.splits
        # Format 1 lists no passages until it ends, and then only those within --target_size.
        if self.passages.by_rank and (same := self._same_data(dataset)):
            splits = {**same.passage_splits(), **splits}
        divided = dataset.keeping(splits, self.passages.seed)
        if divided is not dataset and dataset.seed not in (0, self.passages.seed):
            logging.getLogger("mcmemnet").warning(
                f"--split_seed={dataset.seed} divides only the new passages of {dataset.name}: "
                "those that the earlier run has met keep their splits."
            )
        return divided

    def restore(self, dataset: Dataset) -> Dataset:
        """Returns one of the run's own datasets as it was when the run began."""
        return (isinstance(dataset, OwnData) and self._same_data(dataset)) or dataset

    def _same_data(self, dataset: OwnData) -> OwnData | None:
        same = dataset.with_fingerprint(self.manifest.data, self.manifest.flags["split_seed"])
        return same.divided_by_rank() if same and self.passages.by_rank else same


class Scored(Protocol):
    """The questions of a split, with the `passage_number` of each. `str` names them."""

    @property
    def split(self) -> str: ...
    @property
    def passages(self) -> np.ndarray: ...


@dataclasses.dataclass(frozen=True)
class Overlap:
    """The questions of a corpus that are about passages which a model was trained on."""

    corpus: Scored
    trained_on: frozenset[int]

    @functools.cached_property
    def _seen(self) -> list[int]:
        return [passage for passage in self.corpus.passages.tolist() if passage in self.trained_on]

    @property
    def warnings(self) -> list[str]:
        """One warning if there are any such questions, and else none."""
        warning = (
            f"{len(self._seen):,} of the {len(self.corpus.passages):,} questions in {self.corpus} "
            f"are about passages that the model was trained on ({len(set(self._seen)):,} in all), "
            "so the score is likely higher than on new text."
        )
        return [warning] if self._seen else []

    def added_to(self, summary: dict[str, Any]) -> dict[str, Any]:
        """Returns the corpus's summary with their count, and a warning unless it is of `train`."""
        if not self._seen:
            return summary
        summary = summary | {"seen_in_training": len(self._seen)}
        if self.corpus.split != "train":
            summary["warnings"] = [*summary.get("warnings", ()), *self.warnings]
        return summary
