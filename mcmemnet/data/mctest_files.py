"""MCTest, read from its own files. It is small enough to hold in memory."""

import collections
import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path

from mcmemnet.core.errors import UserError
from mcmemnet.core.question import SPLITS, Question
from mcmemnet.files import storage
from mcmemnet.files.walk import walk
from mcmemnet.questions import mctest
from mcmemnet.questions.dataset import Dataset


class MctestFiles(Dataset):
    """The stories in `path`, with the answers and stop words that lie in or beside it."""

    task = "choice"

    def __init__(self, name: str, path: Path, part: str, encoding: str | None = None) -> None:
        self.name = name
        near = _folders_near(path)
        answers = sorted(near[0].glob("*.[aA][nN][sS]"))
        answers += _existing(near, "MCTestAnswers.zip", "MCTestAnswers")
        answer_files = itertools.chain(*(walk(each, encoding) for each in answers))
        self._questions = mctest.read(walk(path, encoding), answer_files, part)
        if not self._questions:
            raise UserError(f"{name} holds no {part or 'MCTest'} stories.")
        if lists := _existing(near, mctest.STOP_WORDS):
            self.stop_words = mctest.stop_words(lists[0])
        self._counts = collections.Counter(split for split, _ in self._questions)
        self.fingerprint = storage.fingerprint(
            *(
                repr((s, q.id, q.passage, q.question, q.candidates, q.answer, q.category))
                for s, q in self._questions
            )
        )
        if {question.id.partition(".")[0] for _, question in self._questions} >= set(mctest.PARTS):
            self.warnings += (
                f"{name} holds both MC160 and MC500, which are read together. Published figures "
                "are for one of them: add /mc160 or /mc500 to the path.",
            )
        if unanswered := sum(not question.answer for _, question in self._questions):
            self.warnings += (
                f"{unanswered:,} questions of {name} have no answers. Put their .ans files, or "
                "MCTestAnswers.zip, beside the stories.",
            )

    @property
    def splits(self) -> tuple[str, ...]:
        return tuple(split for split in SPLITS if split in self._counts)

    def questions(self, split: str, size: int | None = None) -> Iterator[Question]:
        self._check(split, size, self._counts)
        chosen = [question for name, question in self._questions if split in ("all", name)]
        yield from chosen if size is None else sorted(chosen, key=lambda item: item.id)[:size]


def _folders_near(path: Path) -> list[Path]:
    """The folder that a path is or lies in, and the one above: the archives unpack side by side."""
    folder = path.resolve() if path.is_dir() else path.absolute().parent.resolve()
    return [folder, folder.parent]


def _existing(folders: Sequence[Path], *names: str) -> list[Path]:
    paths = dict.fromkeys(folder / name for folder in folders for name in names)
    return [path for path in paths if path.exists()]
