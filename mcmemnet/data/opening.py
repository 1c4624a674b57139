"""Decides what a DATA argument names."""

import logging
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from mcmemnet.core.errors import UserError
from mcmemnet.core.local_paths import refuse_url
from mcmemnet.core.options import DataOptions
from mcmemnet.data.cloze_files import ClozeFiles
from mcmemnet.data.mctest_files import MctestFiles
from mcmemnet.data.own_data import open_own
from mcmemnet.files.walk import Member, files, is_archive, walk
from mcmemnet.questions import cbt, deepmind, mctest
from mcmemnet.questions.dataset import Dataset
from mcmemnet.records.entry import Entry

BUILDERS = ("cbt", "cnn_qa", "dailymail_qa", "demo_news", "mctest")
"""Listed here so that reading a path needn't import TFDS."""
_SQUAD = "squad"
"""The one builder of TFDS's own that is read."""

_NEWS, _CBT, _MCTEST = ".question", "Children's Book Test", "MCTest"
_PARTS = dict.fromkeys(cbt.PARTS, _CBT) | dict.fromkeys(mctest.PARTS, _MCTEST)


def is_tfds_name(data: str) -> bool:
    known = data.partition("/")[0] in (*BUILDERS, _SQUAD)
    return known and data.count("/") <= 1 and not Path(data).exists()


def open_data(data: str, options: DataOptions) -> Dataset:
    """Opens a TFDS name, preparing the dataset if need be, or a path.

    A path that exists wins over a name. One that holds several parts of a corpus may end in the
    part to read, as in `MCTest.zip/mc160` or `CBTest.tgz/ne`.
    """
    refuse_url(data)
    if is_tfds_name(data):
        from mcmemnet.data.tfds_data import TfdsData
        from mcmemnet.data.tfds_squad import open_squad

        return (open_squad if data.startswith(_SQUAD) else TfdsData)(data, options)
    path, part = Path(data).expanduser(), ""
    if not path.exists():
        path, part = path.parent, path.name.lower()
        if part not in _PARTS or "/" not in data or not path.exists():
            raise UserError(
                f"There is no file, folder or dataset named {data!r}. Give a path that exists, or "
                f"one of the datasets {', '.join([*BUILDERS, _SQUAD])}."
            )
    corpus, path = _find_corpus(path, options.text_encoding)
    if part and corpus != _PARTS[part]:
        raise UserError(f"{data} doesn't exist, and {path} holds no {_PARTS[part]} files.")
    if corpus == _MCTEST:
        return MctestFiles(data, path, part, options.text_encoding)
    if corpus == _NEWS:
        return ClozeFiles(data, path, options, lambda: deepmind.entries(walk(path)), deepmind.parse)
    if corpus == _CBT:
        entries = _cbt_entries(path, part, options.text_encoding)
        return ClozeFiles(data, path, options, entries, cbt.parse, part)
    if path.name in ("cnn.tgz", "dailymail.tgz"):
        # Making questions of its stories would pass them off as the official ones.
        raise UserError(
            f"{path} holds no {_NEWS} files: it may be the stories archive. Put the questions "
            f"archive from {deepmind.PAGE} there. To make questions of stories, rename the file."
        )
    return open_own(path, options)


def warn_of_unused_flags(options: DataOptions, datasets: Sequence[Dataset]) -> None:
    """Warns of a flag about reading files that none of the datasets has any use for."""
    used = {flag for dataset in datasets for flag in dataset.reading_flags}
    reasons = {"columns": "a format without columns", "split_seed": "its own splits"}
    for flag, reason in reasons.items():
        if getattr(options, flag) and flag not in used:
            logging.getLogger("mcmemnet").warning(
                f"--{flag} has no effect: {datasets[0].name} has {reason}."
            )


def _find_corpus(path: Path, encoding: str | None) -> tuple[str | None, Path]:
    """Returns the corpus format at a path, if any, and the path or the archive under it."""
    if not path.is_dir():
        if not is_archive(path) and cbt.resembles(next(walk(path, encoding))):
            return _CBT, path
        return _first_corpus(path, encoding), path
    if corpus := _first_corpus(path, encoding):
        return corpus, path  # An archive beside these files is taken for their packed copy.
    found = {file: _first_corpus(file, encoding) for file in files(path) if is_archive(file)}
    held = [file for file, corpus in found.items() if corpus]
    if len(held) > 1:
        raise UserError(f"{path} holds several corpora. Name one: {', '.join(map(str, held))}.")
    return (found[held[0]], held[0]) if held else (None, path)


def _first_corpus(path: Path, encoding: str | None) -> str | None:
    return next(filter(None, map(_corpus_of, walk(path, encoding))), None)


def _corpus_of(member: Member) -> str | None:
    if deepmind.matches(member.name):
        return _NEWS
    if cbt.matches(member.name):
        return _CBT
    return _MCTEST if mctest.matches(member) else None


def _cbt_entries(path: Path, part: str, encoding: str | None) -> Callable[[], Iterator[Entry]]:
    if not part and path.is_file() and not is_archive(path):
        return lambda: cbt.entries(walk(path, encoding))  # A lone file may have any name.
    return lambda: cbt.entries(cbt.select(walk(path, encoding), part))
