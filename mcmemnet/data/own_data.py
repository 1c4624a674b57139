"""A user's own questions, or questions made of a user's own articles."""

import collections
import copy
import dataclasses
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from mcmemnet.core.errors import UserError
from mcmemnet.core.options import DataOptions
from mcmemnet.core.question import SPLITS, Question
from mcmemnet.data.making import from_articles
from mcmemnet.data.subset import smallest_ids
from mcmemnet.data.survey import Survey
from mcmemnet.files import storage
from mcmemnet.questions import division, own
from mcmemnet.questions.dataset import Dataset
from mcmemnet.questions.own_files import OwnFiles
from mcmemnet.records.columns import Columns


def open_own(path: Path, options: DataOptions) -> Dataset:
    """Opens the questions under a path. If it has only articles, makes questions of them."""
    files = OwnFiles(path, Columns(options.columns), options.text_encoding)
    if files.contents.questions:
        files.contents.check_questions()
        return OwnData(str(path), files, options, files.contents.unread_beside_questions())
    if not files.contents.articles and not files.contents.archives:
        raise files.nothing_found("questions or articles")
    notes = from_articles.unasked_warnings(files)
    newest, *earlier = from_articles.cached(files, options)
    written, seeded = OwnFiles(newest, Columns()), DataOptions(split_seed=options.split_seed)
    return OwnData(str(path), written, seeded, [*notes, *files.notes], earlier)


class OwnData(Dataset):
    """Question files. Opening them reads every row once, so that a fault shows before training.

    Questions that name no split are divided by passage into all three. If only the validation
    split is missing, it is taken from the training split in the same way.

    Args:
        notes: Warnings about the files.
        earlier_versions: The questions that other releases made of the same articles.
    """

    task = None

    def __init__(
        self,
        name: str,
        files: OwnFiles,
        options: DataOptions,
        notes: Sequence[str],
        earlier_versions: Sequence[Path] = (),
    ) -> None:
        self.name = name
        self.seed = options.split_seed
        self.fingerprint = _fingerprint(files.path, options)
        self._files, self._options, self._earlier_versions = files, options, earlier_versions
        self._survey = Survey(files)
        self._notes = tuple(dict.fromkeys([*notes, *files.notes, *self._survey.warnings(name)]))
        named = {row.split for row in self._survey.rows}
        self._held_out: tuple[str, ...] = ()
        if named == {""}:
            self.source_split, self._held_out = "all", ("validation", "test")
        elif "validation" not in named:
            self.source_split = "train" if "test" in named else "all"
            self._held_out = ("validation",)
        self.reading_flags = ("columns", "split_seed") if self._held_out else ("columns",)
        self._undivided = [row for row in self._survey.rows if row.split in ("", "train")]
        self._assign(division.divide(self._groups(), self._held_out, self.seed, {}), {})

    @property
    def splits(self) -> tuple[str, ...]:
        return tuple(split for split in SPLITS if self._counts[split])

    @property
    def cache_key(self) -> str:
        initials = "".join(split[:2] for split in self._split_of)
        return storage.fingerprint(self.fingerprint, initials)

    def questions(self, split: str, size: int | None = None) -> Iterator[Question]:
        self._check(split, size, self._counts)
        questions = self._read(split)
        yield from questions if size is None else smallest_ids(questions, size)

    def passage_splits(self) -> dict[int, str]:
        """The split of each passage, by its `passage_number`. Training wins if it has two."""
        pairs = zip(self._survey.rows, self._split_of, strict=True)
        ordered = sorted(pairs, key=lambda pair: pair[1] == "train")
        return {row.passage: split for row, split in ordered}

    def keeping(self, splits: Mapping[int, str], seed: int) -> "OwnData":
        """Returns this data with each passage in `splits` kept there, unless a file says otherwise.

        If the data has any of those passages, `seed` divides the rest, unless the user gave one.
        """
        known = {
            row.passage: splits[row.passage]
            for row in self._undivided
            if splits.get(row.passage) in ("train", *self._held_out)
        }
        if not known:
            return self
        groups = {row.group: known[row.passage] for row in self._undivided if row.passage in known}
        divided = copy.copy(self)
        by_group = division.divide(self._groups(), self._held_out, self.seed or seed, groups)
        divided._assign(by_group, known)
        return divided

    def with_fingerprint(self, fingerprints: Collection[str], seed: int) -> "OwnData | None":
        """Returns this data as it was read with `seed`, if that gives one of the `fingerprints`."""
        if self.fingerprint in fingerprints:
            return self
        options = dataclasses.replace(self._options, split_seed=seed)
        for path in (self._files.path, *self._earlier_versions):
            if _fingerprint(path, options) in fingerprints:
                files = OwnFiles(path, self._files.columns, options.text_encoding)
                return OwnData(self.name, files, options, self._notes)
        return None

    def divided_by_rank(self) -> "OwnData":
        """Returns this data as a run of format 1 divided it."""
        divided = copy.copy(self)
        divided._assign(division.divide_by_rank(self._groups(), self._held_out, self.seed), {})
        return divided

    def check_answers(self) -> None:
        self._survey.check_answers(self.name)

    def why_no(self, split: str) -> str:
        if not (cause := self._survey.split_from_name):
            return super().why_no(split)
        return (
            f"{self.name} has no {split} split: it holds {', '.join(self.splits)}, because "
            f"{cause}. If that isn't meant, rename it or add a split column."
        )

    def _groups(self) -> list[str]:
        return [row.group for row in self._undivided]

    def _assign(self, by_group: Mapping[str, str], by_passage: Mapping[int, str]) -> None:
        self._split_of = [
            by_passage.get(row.passage, by_group[row.group])
            if row.split in ("", "train")
            else row.split
            for row in self._survey.rows
        ]
        self._counts = collections.Counter(self._split_of)
        self.warnings = ()
        self._warn_if_validation_is_small(self._counts["validation"])
        self.warnings += self._notes

    def _read(self, split: str) -> Iterator[Question]:
        splits_of_file = collections.defaultdict(list)
        for row, its_split in zip(self._survey.rows, self._split_of, strict=True):
            splits_of_file[row.file].append(its_split)
        changed = UserError(f"{self.name} changed while it was being read. Run the command again.")
        for file, records in self._files.question_files():
            splits = splits_of_file.pop(file, [])
            if split != "all" and split not in splits:
                continue
            count = 0
            for count, placed in enumerate(records, 1):
                if count > len(splits):
                    break
                if split in ("all", splits[count - 1]):
                    yield own.parse(placed.record, placed.default_id)
            if count != len(splits):
                raise changed
        if splits_of_file:
            raise changed


def _fingerprint(path: Path, options: DataOptions) -> str:
    flags = (options.columns or "", str(options.split_seed), *storage.encoding_of(options))
    place = path.absolute().name  # Ids and splits come from it.
    return storage.fingerprint("own 1", place, *flags, path)
