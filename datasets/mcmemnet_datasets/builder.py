"""What all our builders share: the features, the record of sources, and safe preparation."""

import abc
import logging
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

import filelock
import numpy as np
import tensorflow_datasets as tfds

from mcmemnet.core.errors import UserError
from mcmemnet.core.local_paths import refuse_url
from mcmemnet.core.progress import progress
from mcmemnet.core.question import SPLITS, Question, TaskName
from mcmemnet.files.walk import ArchiveError
from mcmemnet.files.writing import remove
from mcmemnet_datasets.sources import Source, SourceFolders

logger = logging.getLogger("mcmemnet")

Splits = Mapping[str, tuple[int, Iterable[Question]]]
"""For each split, how many questions it has, and those questions in order of id."""

_TEXTS = ("id", "passage", "question", "answer", "category")
_LISTS = ("candidates", "entity_markers", "entity_names")


def to_example(question: Question) -> dict[str, Any]:
    lists = (question.candidates, list(question.names), list(question.names.values()))
    example = {key: getattr(question, key) for key in _TEXTS}
    return example | {key: np.array(row, object) for key, row in zip(_LISTS, lists, strict=True)}


def from_example(example: Mapping[str, Any], dataset: str) -> Question:
    """Undoes `to_example`. The lists may be padded with empty strings, as in a batch."""
    texts = {key: example[key].decode() for key in _TEXTS}
    candidates, markers, names = (example[key] for key in _LISTS)
    entities = zip(filter(None, markers), names, strict=False)
    return Question(
        **texts,
        candidates=tuple(map(bytes.decode, filter(None, candidates))),
        names={marker.decode(): name.decode() for marker, name in entities},
        origin=f"{dataset}, question {texts['id']}",
    )


class _LocalInfo(tfds.core.DatasetInfo):
    def initialize_from_bucket(self) -> None:
        """Google's bucket doesn't hold these datasets, and asking it can hang a closed network."""


class QuestionBuilder(tfds.core.GeneratorBasedBuilder, skip_registration=True):  # type: ignore[call-arg]
    """Prepares questions as text, in order of id. A subclass's docstring is its description.

    `info.metadata` holds `sha256` (of each source file), `warnings`, `task`, `synthetic` and
    `stop_words`.

    Args:
        download: Whether a source that isn't in the manual folder may be downloaded.
    """

    VERSION = tfds.core.Version("1.0.0")
    HOMEPAGE: ClassVar[str | None] = None
    SOURCES: ClassVar[Sequence[Source]] = ()
    TASK: ClassVar[TaskName] = "cloze"
    SYNTHETIC: ClassVar[bool] = False

    def __init__(self, *, download: bool = True, **kwargs: Any) -> None:
        # TFDS could use a bucket, but our locks and downloads need a local folder.
        refuse_url(kwargs.get("data_dir") or os.environ.get("TFDS_DATA_DIR", ""), "data_dir")
        super().__init__(**kwargs)
        self._download = download

    @abc.abstractmethod
    def _read(self, files: Mapping[str, Path]) -> Splits:
        """Reads the sources, given the path of each by its name."""

    def _info(self) -> tfds.core.DatasetInfo:
        features = {key: tfds.features.Text() for key in _TEXTS}
        features |= {key: tfds.features.Tensor(shape=(None,), dtype=np.str_) for key in _LISTS}
        return _LocalInfo(
            builder=self,
            description=self.__doc__,
            homepage=self.HOMEPAGE,
            features=tfds.features.FeaturesDict(features),
            metadata=tfds.core.MetadataDict(),
            disable_shuffling=True,
        )

    def download_and_prepare(
        self, *, download_dir: Any = None, download_config: Any = None, **kwargs: Any
    ) -> None:
        """As in TFDS, but one process at a time, and never reusing another archive's data."""
        config = (download_config or tfds.download.DownloadConfig()).replace(try_download_gcs=False)
        refuse_url(download_dir or "", "download_dir")
        downloads = Path(download_dir or Path(self.data_dir_root, "downloads")).expanduser()
        self._folders = SourceFolders.under(downloads, config.manual_dir, self._download)
        folder = Path(self.data_dir)
        overwrite = config.download_mode.overwrite_dataset
        if overwrite or not folder.exists():
            with _lock(folder):
                if overwrite or not folder.exists():
                    for leftover in folder.parent.glob("incomplete.*"):  # Of a killed process.
                        remove(leftover)
                    super().download_and_prepare(
                        download_dir=downloads, download_config=config, **kwargs
                    )
                    return
        if not self.info.splits:  # Another process prepared it after this builder was made.
            self.info.read_from_directory(self.data_dir)
        self._folders.check_same(self.SOURCES, self.info.metadata["sha256"], folder)

    def _split_generators(self, dl_manager: Any) -> dict[str, Iterator[tuple[int, Any]]]:
        files, hashes, warnings = self._folders.gather(self.SOURCES)
        self.info.metadata.update(
            sha256=hashes,
            warnings=warnings,
            task=self.TASK,
            synthetic=self.SYNTHETIC,
            stop_words=[],
        )
        try:
            splits = self._read(files)
            if not any(splits[split][0] for split in SPLITS):
                raise ArchiveError(
                    f"{next(iter(files.values()))} holds no questions of "
                    f"{self.name}/{self.builder_config.name}."
                )
        except ArchiveError as error:
            self._folders.discard_unofficial(self.SOURCES)
            raise UserError(f"{error}\n{self._folders.instructions(self.SOURCES)}") from error
        return {
            split: self._generate_examples(split, *splits[split])
            for split in SPLITS
            if splits[split][0]
        }

    def _generate_examples(
        self, split: str, count: int, questions: Iterable[Question]
    ) -> Iterator[tuple[int, Any]]:
        # TFDS sorts a large split in buckets of the 128-bit key range, each in memory. Keys spread
        # over that range keep the order; 0, 1, 2... would all fall into the first bucket.
        step = 2**128 // count
        label = f"Preparing {self.name}/{self.builder_config.name}, {split}"
        for number, question in enumerate(progress(questions, label, total=count)):
            yield number * step, to_example(question)


def _lock(folder: Path) -> filelock.AcquireReturnProxy:
    lock = filelock.FileLock(folder.parent / ".lock")
    try:
        return lock.acquire(blocking=False)
    except filelock.Timeout:
        logger.info("Waiting for another process that is preparing %s.", folder)
        return lock.acquire()
