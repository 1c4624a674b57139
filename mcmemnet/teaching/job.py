"""One teaching: train on a copy of the labels, compare, and only then show the run's folder."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mcmemnet.core.errors import UserError
from mcmemnet.core.hashes import passage_number
from mcmemnet.core.question import Question
from mcmemnet.files import writing
from mcmemnet.questions.own import to_line
from mcmemnet.run_files import manifest, passages, run_folder
from mcmemnet.teaching import workdir as stored
from mcmemnet.teaching.comparison import compared
from mcmemnet.teaching.labels.label import Label
from mcmemnet.teaching.readers import Readers
from mcmemnet.teaching.training import Training

if TYPE_CHECKING:
    from mcmemnet.reader import Reader

_BATCH = 8
_log = logging.getLogger("mcmemnet")


class _Stopped(Exception):
    pass


class Job:
    """Starts at once, in a thread. If it is stopped or fails, it leaves nothing behind.

    Args:
        command: `launch.train` with all its flags but `--target` and `--workdir`.
        give_way: Called between batches of the comparison.
    """

    def __init__(
        self,
        labels: Sequence[Label],
        command: Sequence[str],
        readers: Readers,
        workdir: stored.Workdir,
        give_way: Callable[[], None],
    ) -> None:
        self._labels, self._command, self._give_way = labels, command, give_way
        self._readers, self._workdir = readers, workdir
        self.state, self._error = "running", ""
        self._progress: tuple[str, float | None] = "Starting", None
        self._began, self._ended = time.monotonic(), 0.0
        self._stopping = threading.Event()
        self._training: Training | None = None
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def to_dict(self) -> dict[str, Any]:
        return {
            "state": self.state,
            **dict(zip(("stage", "fraction"), self._progress, strict=True)),
            "seconds": round((self._ended or time.monotonic()) - self._began, 1),
            "labels": len(self._labels),
            "error": self._error or None,
        }

    def stop(self) -> None:
        """Returns when it has ended."""
        self._stopping.set()
        if self._training:
            self._training.kill()
        self._thread.join()

    def _run(self) -> None:
        state = "done"
        try:
            target = self._workdir.reserve()
            try:
                self._teach(target)
            finally:
                if not target.with_suffix("").exists():
                    target.unlink(missing_ok=True)
        except Exception as error:
            state = "stopped" if self._stopping.is_set() else "failed"
            if state == "failed":
                self._error = str(error) if isinstance(error, UserError | OSError) else repr(error)
                _log.warning(f"Teaching failed. {self._error}")
        self._ended, self.state = time.monotonic(), state

    def _teach(self, target: Path) -> None:
        lines = (to_line(label.question, split=label.split) for label in self._labels)
        writing.write_text(target, "".join(lines))
        with writing.scratch_folder(self._workdir.path) as scratch:
            folder = scratch / "run"
            self._training = Training([*self._command, f"--target={target}", f"--workdir={folder}"])
            if self._stopping.is_set():
                self._training.kill()
            self._training.wait(self._report)
            writing.remove(folder / run_folder.CHECKPOINT)  # Most of its size, and of no more use.
            self._report("Loading the new reader", None)
            reader = self._readers.warmed(folder)
            stored.write(folder / stored.RECORD, self._record(folder, reader))
            self._report("Done", 1.0)
            folder.rename(target.with_suffix(""))
        self._readers.keep_ready(target.stem, reader)
        _log.info(f"Taught {target.with_suffix('')} on {len(self._labels):,} labels.")

    def _record(self, folder: Path, reader: "Reader") -> dict[str, Any]:
        old = self._readers.current
        seen = _trained_on(folder) | _trained_on(old.folder)
        held_out = [label.question for label in self._labels if label.split == "test"]
        questions = [each for each in held_out if passage_number(each.passage) not in seen]
        before: list[str] = []
        after: list[str] = []
        for first in range(0, len(questions), _BATCH):
            self._report("Comparing the readers", first / len(questions))
            before += self._answers(old.reader, questions[first : first + _BATCH])
            after += self._answers(reader, questions[first : first + _BATCH])
        comparison, changes = compared(questions, before, after)
        comparison["old_reader"] = old.to_dict()
        if left_out := len(held_out) - len(questions):
            comparison["statement"] += (
                f" Labels on passages that a reader was trained on were left out: {left_out:,}."
            )
        return {"labels": len(self._labels), "comparison": comparison, "changes": changes}

    def _answers(self, reader: "Reader", questions: Sequence[Question]) -> list[str]:
        self._give_way()
        return [answer.answer for answer in reader.answer_all(questions)]

    def _report(self, stage: str, fraction: float | None) -> None:
        if self._stopping.is_set():
            raise _Stopped
        self._progress = stage, fraction


def _trained_on(folder: Path | None) -> frozenset[int]:
    if not folder or not (folder / manifest.NAME).exists():
        return frozenset()
    return passages.read(folder, manifest.read(folder)).trained_on
