"""Reads splits from the names of files and folders."""

import os
import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from mcmemnet.records.entry import split_named


def splits_of_files(paths: Sequence[PurePosixPath], documents: Sequence[bool]) -> list[str]:
    """Returns the split that each file's path names, or "".

    A word of the file's name gives it, or else the nearest folder named after a split. The name
    of a document says what it is about, so it gives none.
    """
    by_folder = [split_named(path.parts[:-1]) for path in paths]
    names = [
        [] if is_document else _words(path)
        for path, is_document in zip(paths, documents, strict=True)
    ]
    by_name = list(map(_only_split, names))
    # As in blood_test_train.csv and blood_test_dev.csv.
    shared = len(os.path.commonprefix(names)) if len(names) > 1 else 0
    if shared and all(after := [_only_split(words[shared:]) for words in names]):
        by_name = after
    # Where folders divide the data, train/blood_test.csv is for training.
    folders_decide = len(set(by_folder) - {""}) > 1
    return [
        (folder or name) if folders_decide and len(words) > 1 else (name or folder)
        for name, folder, words in zip(by_name, by_folder, names, strict=True)
    ]


def starts_or_ends_with_split(path: PurePosixPath) -> bool:
    """Whether a file's name plainly gives a split, as dev-v2.0.json and faq_test.csv do."""
    words = [word for word in _words(path) if word != "v"]
    return bool(split_named(words[:1] + words[-1:]))


def _words(path: PurePosixPath) -> list[str]:
    return re.findall("[a-z]+", path.stem.lower())


def _only_split(words: list[str]) -> str:
    named = {split_named([word]) for word in words} - {""}
    return named.pop() if len(named) == 1 else ""
