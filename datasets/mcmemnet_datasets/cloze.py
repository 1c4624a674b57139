"""Divides a cloze archive into splits, and chooses their subsets, in one pass."""

import contextlib
import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

import tensorflow_datasets as tfds

from mcmemnet.core.progress import progress
from mcmemnet.core.question import SPLITS, Question
from mcmemnet.files.walk import ArchiveError, Member, archive_members
from mcmemnet.questions import deepmind
from mcmemnet.records.entry import Entry, SmallestIds
from mcmemnet_datasets.builder import QuestionBuilder, Splits
from mcmemnet_datasets.sources import Source


def divide(
    entries: Iterable[Entry],
    parse: Callable[[Entry], Question],
    sizes: Mapping[str, int],
    archive: Path,
    scratch: str,
) -> Splits:
    """Keeps, of each split in `sizes`, at most that many questions: those with the smallest ids.

    Raises:
        ArchiveError: If the training split is smaller than its size, which names the subset.
    """
    with contextlib.ExitStack() as stack:
        kept = {split: SmallestIds(sizes.get(split), scratch) for split in SPLITS}
        for smallest in kept.values():
            stack.callback(smallest.close)
        for entry in progress(entries, f"Reading {archive.name}"):
            if not entry.split:
                raise ArchiveError(f"{entry.origin} belongs to no split.")
            kept[entry.split].add(entry)
        if len(kept["train"]) < sizes.get("train", 0):
            raise ArchiveError(
                f"{archive} has too few questions for this subset: it needs {sizes['train']:,} "
                f"for training and holds {len(kept['train']):,}. To use them all, choose the "
                "config named full, or give the archive's path."
            )
        stack.pop_all()

    def questions(smallest: SmallestIds) -> Iterator[Question]:
        with contextlib.closing(smallest):
            yield from map(parse, smallest)

    return {split: (len(smallest), questions(smallest)) for split, smallest in kept.items()}


@dataclasses.dataclass(eq=False)
class Subset(tfds.core.BuilderConfig):
    """How many questions to keep of each split; one that isn't listed is kept whole."""

    sizes: Mapping[str, int] = dataclasses.field(default_factory=dict)


def subset(name: str, **sizes: int) -> Subset:
    cuts = ", ".join(f"{size:,} {split}" for split, size in sizes.items())
    description = f"The {cuts} questions with the smallest ids." if sizes else "Every question."
    return Subset(name=name, description=description, sizes=sizes)


def news_source(name: str, drive_id: str, sha256: str) -> Source:
    # For a URL of this form, TFDS follows the form on which Drive asks to confirm a download.
    url = f"https://drive.google.com/uc?export=download&id={drive_id}"
    return Source(name, url, sha256, f"{deepmind.PAGE} (the link named questions)")


class NewsBuilder(QuestionBuilder, skip_registration=True):  # type: ignore[call-arg]
    """A corpus of `.question` files."""

    HOMEPAGE = deepmind.PAGE

    def _read(self, files: Mapping[str, Path]) -> Splits:
        ((name, archive),) = files.items()
        entries = deepmind.entries(_checked(archive, corpus=name.removesuffix(".tgz")))
        return divide(entries, deepmind.parse, self.builder_config.sizes, archive, self.data_dir)


def _checked(archive: Path, corpus: str) -> Iterator[Member]:
    """Yields the members, unless the archive is another from the same page."""
    stories = questions = False
    (other,) = {"cnn", "dailymail"} - {corpus}
    for member in archive_members(archive):
        if f"/{other}/questions/" in f"/{member.name}":
            raise ArchiveError(f"{archive} holds the {other} questions, not those of {corpus}.")
        stories |= member.name.endswith(".story")
        questions |= deepmind.matches(member.name)
        yield member
    if stories and not questions:
        raise ArchiveError(
            f"{archive} is the stories archive ({corpus}_stories.tgz): it holds .story files and "
            "no questions."
        )
