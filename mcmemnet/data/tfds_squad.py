"""SQuAD, as TensorFlow Datasets' own builder prepares it."""

import collections
import json
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow_datasets as tfds
from tensorflow_datasets.core.download.download_manager import NonMatchingChecksumError
from tensorflow_datasets.core.download.util import DownloadError

from mcmemnet.core.errors import UserError
from mcmemnet.core.options import DataOptions
from mcmemnet.core.progress import progress
from mcmemnet.data import tfds_data
from mcmemnet.data.own_data import OwnData
from mcmemnet.files import storage
from mcmemnet.files.writing import whole
from mcmemnet.questions.dataset import Dataset
from mcmemnet.questions.own_files import OwnFiles
from mcmemnet.records.columns import Columns

_PAGE = "https://rajpurkar.github.io/SQuAD-explorer/"


def open_squad(name: str, options: DataOptions) -> Dataset:
    """Opens `squad/v1.1` or `squad/v2.0`, preparing it if need be.

    TFDS stores a passage with each question, in shuffled order, and is slow to read row by row.
    So the rows are written once as JSON Lines, a passage a line, and read from there.
    """
    kind, config = tfds_data.builder_named(name, options)
    root = storage.data_dir(options)
    folder = root / kind.name / config / str(kind.VERSION)
    with tfds_data.damage_reported(folder):
        builder = kind(config=config, data_dir=root)
        if not builder.is_prepared():
            _prepare(builder, options)
        key = storage.fingerprint("squad 1", Path(builder.data_dir))
        rows = root / "mcmemnet" / "made" / key / "squad.jsonl"
        if not rows.exists():
            _write_rows(builder, rows)
    return OwnData(name, OwnFiles(rows, Columns()), DataOptions(), [])


def _prepare(builder: Any, options: DataOptions) -> None:
    manual = Path(options.manual_dir or storage.data_dir(options) / "downloads" / "manual")
    manual = manual.expanduser()
    sources = (builder.builder_config.train_file, builder.builder_config.dev_file)
    advice = f"Download {' and '.join(sources)} from {_PAGE}, and put them in {manual}."
    if not options.download and not all((manual / source).is_file() for source in sources):
        raise UserError(
            f"{builder.info.full_name} is not prepared under {storage.data_dir(options)}, and "
            f"--nodownload is set. {advice}"
        )
    config = tfds.download.DownloadConfig(manual_dir=manual, try_download_gcs=False)
    try:
        with tfds_data.quiet():
            builder.download_and_prepare(download_config=config)
    except NonMatchingChecksumError as error:
        raise UserError(
            f"A file of {builder.info.full_name} is not the official one. {advice} To read "
            "another file in SQuAD's layout, give its path in place of the name."
        ) from error
    except (DownloadError, OSError) as error:
        raise UserError(f"Can't prepare {builder.info.full_name}: {error}\n{advice}") from error


def _write_rows(builder: Any, path: Path) -> None:
    with whole(path) as partial, partial.open("w", encoding="utf-8") as file:
        for split, about in sorted(builder.info.splits.items()):
            if builder.info.file_format == tfds.core.FileFormat.ARRAY_RECORD:
                examples = builder.as_data_source(split)
            else:
                examples = builder.as_dataset(split).as_numpy_iterator()
            questions_of = collections.defaultdict(list)
            for example in progress(examples, f"Reading SQuAD ({split})", total=about.num_examples):
                questions_of[example.pop("context")].append(example)
            for context, questions in sorted(questions_of.items()):
                questions.sort(key=lambda question: question["id"])
                row = {"split": split, "context": context, "qas": questions}
                file.write(json.dumps(row, default=_plain) + "\n")


def _plain(value: bytes | np.ndarray | np.generic) -> Any:
    return value.decode() if isinstance(value, bytes) else value.tolist()
