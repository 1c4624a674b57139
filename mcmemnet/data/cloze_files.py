"""A cloze corpus that is streamed from its own files."""

import collections
import contextlib
import functools
import json
import logging
from collections.abc import Callable, Iterator
from pathlib import Path

from mcmemnet.core.options import DataOptions
from mcmemnet.core.progress import progress
from mcmemnet.core.question import SPLITS, Question
from mcmemnet.files import storage
from mcmemnet.files.writing import write_json
from mcmemnet.questions.dataset import Dataset
from mcmemnet.records.entry import Entry, SmallestIds


class ClozeFiles(Dataset):
    """The questions at `path`, or one `part` of them: `entries` finds them, `parse` reads each."""

    task = "cloze"

    def __init__(
        self,
        name: str,
        path: Path,
        options: DataOptions,
        entries: Callable[[], Iterator[Entry]],
        parse: Callable[[Entry], Question],
        part: str = "",
    ) -> None:
        self.name = name
        self._entries = entries
        self._parse = parse
        # A lone file's id and split come from its name and its folder's.
        place = "/".join(path.absolute().parts[-2:])
        self.fingerprint = storage.fingerprint(
            "cloze files 1", place, part, path, *storage.encoding_of(options)
        )
        self._listing = storage.data_dir(options) / "mcmemnet" / "counts" / self.fingerprint

    @functools.cached_property
    def _counts(self) -> dict[str, int]:
        """Questions in each split. Counting takes a whole pass, so the result is kept on disk."""
        with contextlib.suppress(OSError, ValueError):
            return json.loads(self._listing.read_text())
        entries = progress(self._entries(), f"Listing {self.name}")
        counts = collections.Counter(entry.split for entry in entries)
        with contextlib.suppress(OSError):  # A read-only folder only makes the next run slower.
            write_json(self._listing, counts)
        return counts

    @property
    def splits(self) -> tuple[str, ...]:
        return tuple(split for split in SPLITS if split in self._counts)

    def questions(self, split: str, size: int | None = None) -> Iterator[Question]:
        self._check(split, size, self._counts)
        if split != "all" and "" in self._counts:
            logging.getLogger("mcmemnet").warning(
                "%s questions of %s are in no split, so only --split=all reads them.",
                self._counts[""],
                self.name,
            )
        entries = (entry for entry in self._entries() if split in ("all", entry.split))
        if size is None:
            yield from map(self._parse, entries)
            return
        with contextlib.closing(SmallestIds(size)) as smallest:
            total = self._counts.get(split)
            for entry in progress(entries, f"Choosing {size:,} from {self.name}", total=total):
                smallest.add(entry)
            yield from map(self._parse, smallest)
