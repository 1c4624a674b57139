"""A dataset that one of our TFDS builders prepares."""

import contextlib
import heapq
import io
import itertools
import json
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tensorflow_datasets as tfds
from google.protobuf.json_format import ParseError

from mcmemnet.core.errors import UserError
from mcmemnet.core.options import DataOptions
from mcmemnet.core.question import SPLITS, Question
from mcmemnet.files import storage
from mcmemnet.questions.dataset import Dataset
from mcmemnet_datasets.builder import QuestionBuilder, from_example


class TfdsData(Dataset):
    """Prepares the dataset when opened, unless that was done before."""

    def __init__(self, name: str, options: DataOptions) -> None:
        self.name = name
        self._builder = _prepare(name, options)
        info = self._builder.info
        self._counts = {split: part.num_examples for split, part in info.splits.items()}
        self.task, self.synthetic = info.metadata["task"], info.metadata["synthetic"]
        self.warnings = tuple(info.metadata["warnings"])
        self.stop_words = frozenset(info.metadata["stop_words"])
        hashes = json.dumps(info.metadata["sha256"], sort_keys=True)
        self.fingerprint = storage.fingerprint(info.full_name, hashes)

    @property
    def splits(self) -> tuple[str, ...]:
        return tuple(split for split in SPLITS if split in self._counts)

    def questions(self, split: str, size: int | None = None) -> Iterator[Question]:
        self._check(split, size, self._counts)
        parts = [self._read(name) for name in self.splits if split in ("all", name)]
        if size is None:
            yield from itertools.chain(*parts)
        else:  # Each split is stored in order of id.
            yield from itertools.islice(heapq.merge(*parts, key=lambda item: item.id), size)

    def _read(self, split: str) -> Iterator[Question]:
        builder = self._builder
        with damage_reported(Path(builder.data_dir)):
            if builder.info.file_format == tfds.core.FileFormat.ARRAY_RECORD:
                examples = builder.as_data_source(split)
            else:
                config = _read_config()
                # Fetching examples from TensorFlow one at a time costs more than decoding them.
                batches = builder.as_dataset(split, batch_size=256, read_config=config)
                examples = (
                    dict(zip(batch, row, strict=True))
                    for batch in batches.as_numpy_iterator()
                    for row in zip(*(column.tolist() for column in batch.values()), strict=True)
                )
            for example in examples:
                yield from_example(example, self.name)


def _read_config() -> tfds.ReadConfig:
    import tensorflow as tf

    options = tf.data.Options()
    options.autotune.enabled = False  # Closing an iterator can wait many seconds for the tuner.
    return tfds.ReadConfig(options=options, try_autocache=False)


def builder_named(name: str, options: DataOptions) -> tuple[Any, str]:
    """Returns the class of the builder that a TFDS name stands for, and its config's name."""
    family, _, config = name.partition("/")
    kind = tfds.builder_cls(family)
    if not config:
        config = kind.BUILDER_CONFIGS[0].name
        logging.getLogger("mcmemnet").info("Reading %s as %s/%s.", name, family, config)
    if config not in kind.builder_configs:
        known = ", ".join(f"{family}/{known}" for known in kind.builder_configs)
        raise UserError(f"There is no dataset or path {name!r}. Choose from {known}.")
    if options.manual_dir and not Path(options.manual_dir).expanduser().is_dir():
        raise UserError(f"--manual_dir must be a folder, and {options.manual_dir} isn't one.")
    return kind, config


def _prepare(name: str, options: DataOptions) -> QuestionBuilder:
    kind, config = builder_named(name, options)
    root = storage.data_dir(options)
    root.mkdir(parents=True, exist_ok=True)
    with damage_reported(root / kind.name / config / str(kind.VERSION)):
        builder = kind(config=config, data_dir=root, download=options.download)
        with quiet():
            builder.download_and_prepare(
                download_config=tfds.download.DownloadConfig(manual_dir=options.manual_dir)
            )
    return builder


@contextlib.contextmanager
def damage_reported(folder: Path) -> Iterator[None]:
    """Turns the errors of reading a prepared dataset into one that names its folder."""
    try:
        yield
    except UserError:
        raise
    except Exception as error:
        if not folder.exists() or not _is_damage(error):
            raise
        raise UserError(
            f"{folder} is damaged. Delete it, and it will be prepared again."
        ) from error


def _is_damage(error: Exception) -> bool:
    import tensorflow as tf  # Slow, and preparing a dataset doesn't need it.

    errors = tf.errors
    of_records = (errors.DataLossError, errors.FailedPreconditionError, errors.NotFoundError)
    return isinstance(error, (json.JSONDecodeError, ParseError, FileNotFoundError, *of_records))


@contextlib.contextmanager
def quiet() -> Iterator[None]:
    """TFDS prints to stdout, which is for results, and its bars would double ours."""
    tfds.disable_progress_bar()
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            yield
    finally:
        tfds.enable_progress_bar()
