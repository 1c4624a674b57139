"""A user's own questions, or questions made of a user's own articles."""

import collections
from collections.abc import Iterator
from pathlib import Path

from mcmemnet.core.errors import UserError
from mcmemnet.core.hashes import passage_key
from mcmemnet.core.options import DataOptions
from mcmemnet.core.question import SPLITS, Question
from mcmemnet.data import storage
from mcmemnet.data.dataset import Dataset
from mcmemnet.data.making import from_articles
from mcmemnet.data.subset import smallest_ids
from mcmemnet.formats import own
from mcmemnet.formats.own_files import OwnFiles
from mcmemnet.formats.record import Columns

HELD_OUT_SHARE = 0.1
MOST_HELD_OUT = 500
"""Passages in each split that we hold out. More would add little, and cost training questions."""


def open_own(path: Path, options: DataOptions) -> Dataset:
    """Opens the questions under a path. If it has only articles, makes questions of them."""
    files = OwnFiles(path, Columns(options.columns))
    if files.holds_questions():
        return OwnData(str(path), files, options.columns or "", options.split_seed)
    if next(files.articles(), None) is None:
        raise files.nothing_found("questions or articles")
    data = OwnData(
        str(path), OwnFiles(from_articles.cached(path, options), Columns()), "", options.split_seed
    )
    data.warnings += (f"{path} holds articles: its questions and their answers are rule-made.",)
    return data


class OwnData(Dataset):
    """Question files. Opening them reads every row once, so that a fault shows before training.

    Questions that name no split are divided by passage into all three. If only the validation
    split is missing, it is taken from the training split in the same way.
    """

    task = None

    def __init__(self, name: str, files: OwnFiles, columns: str, seed: int) -> None:
        self.name = name
        self._files = files
        place = files.path.absolute().name  # Ids and splits come from it.
        self.fingerprint = storage.fingerprint("own 1", place, columns, str(seed), files.path)
        splits, passages = self._survey()
        if not any(splits):
            self.source_split = "all"
            splits = _hold_out(["train"] * len(splits), passages, ("validation", "test"), seed)
        elif "validation" not in splits:
            self.source_split = "train" if "test" in splits else "all"
            splits = _hold_out(splits, passages, ("validation",), seed)
        self._split_of = splits
        self._counts = collections.Counter(splits)
        self._warn_if_validation_is_small(self._counts["validation"])

    @property
    def splits(self) -> tuple[str, ...]:
        return tuple(split for split in SPLITS if self._counts[split])

    def questions(self, split: str, size: int | None = None) -> Iterator[Question]:
        self._check(split, size, self._counts)
        questions = self._read(split)
        yield from questions if size is None else smallest_ids(questions, size)

    def _read(self, split: str) -> Iterator[Question]:
        splits, its_split = iter(self._split_of), None
        for found in self._files.questions():
            if (its_split := next(splits, None)) is None:
                break
            if split in ("all", its_split):
                yield own.parse(found.record, found.default_id)
        if its_split is None or next(splits, None):
            raise UserError(f"{self.name} changed while it was being read. Run the command again.")

    def _survey(self) -> tuple[list[str], list[str]]:
        """Returns each question's split, or "", and the key of its passage."""
        splits, passages = [], []
        example: dict[bool, str] = {}
        for record, split, default_id in self._files.questions():
            question = own.parse(record, default_id)
            splits.append(split)
            passages.append(passage_key(record.text("passage_id") or question.passage))
            example.setdefault(bool(split), record.origin)
            if len(example) == 2:
                raise UserError(
                    f"{example[False]} names no split, though {example[True]} does. Give every "
                    "question one, by a split column or by train, validation or test in its "
                    "file's name, or give none."
                )
        return splits, passages


def _hold_out(splits: list[str], passages: list[str], new: tuple[str, ...], seed: int) -> list[str]:
    """Moves whole passages from the training split to each of `new`, whatever the rows' order."""
    pairs = list(zip(splits, passages, strict=True))
    training = {passage for split, passage in pairs if split == "train"}
    order = sorted(training, key=lambda passage: passage_key(f"{seed}:{passage}"))
    size = min(max(round(HELD_OUT_SHARE * len(order)), 1), MOST_HELD_OUT)
    moved = dict(zip(order[1:], (split for split in new for _ in range(size)), strict=False))
    return [moved.get(passage, split) if split == "train" else split for split, passage in pairs]
