"""Decides what a DATA argument names."""

from pathlib import Path

from mcmemnet.data.cloze_files import ClozeFiles
from mcmemnet.data.dataset import Dataset
from mcmemnet.errors import UserError
from mcmemnet.formats import deepmind
from mcmemnet.formats.walk import walk
from mcmemnet.options import DataOptions


def open_data(data: str, options: DataOptions) -> Dataset:
    """Opens a TFDS name or a path."""
    path = Path(data).expanduser()
    if not path.exists():
        raise UserError(f"There is no file, folder or dataset named {data!r}.")
    if any(deepmind.matches(member.name) for member in walk(path)):
        return ClozeFiles(data, path, options, deepmind.entries, deepmind.parse)
    from mcmemnet.data.own_data import open_own

    return open_own(path, options)
