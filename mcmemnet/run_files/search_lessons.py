"""`search.json`: where the labels of a taught run found their answers, for a folder's search."""

import json
from pathlib import Path
from typing import NamedTuple

from mcmemnet.core.errors import UserError
from mcmemnet.run_files import run_folder


class Lesson(NamedTuple):
    """A question, and the sentences of a document that answered it."""

    question: str
    document: str
    sentences: str


def read(folder: Path) -> tuple[Lesson, ...]:
    """A run that wasn't taught on labels of documents has none."""
    path = folder / run_folder.SEARCH
    if not path.is_file():
        return ()
    try:
        return tuple(Lesson(*map(str, each)) for each in json.loads(path.read_bytes())["lessons"])
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(f"{path} is damaged ({error}). Delete it, or teach again.") from error
