"""One teaching: train on a copy of the labels, compare, and only then show the run's folder."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from mcmemnet.core.errors import NotSaved, UserError
from mcmemnet.core.question import Question
from mcmemnet.files import writing
from mcmemnet.questions.own import to_line
from mcmemnet.run_files import run_folder, search_lessons
from mcmemnet.teaching.comparison import compared
from mcmemnet.teaching.held_out import held_out
from mcmemnet.teaching.labels.label import Label
from mcmemnet.teaching.lessons import lessons_of
from mcmemnet.teaching.readers import Loaded, Readers, run_name
from mcmemnet.teaching.training import Training
from mcmemnet.teaching.unanswerable import mismatched, with_answers_cut
from mcmemnet.teaching.workdir import RECORD, Workdir

_BATCH = 8
_log = logging.getLogger("mcmemnet")


class _Stopped(Exception):
    pass


class Job:
    """Starts at once, in a thread. If it is stopped or fails, it leaves no run behind.

    Args:
        command: The program that trains, with all its flags but `--target` and `--workdir`.
        give_way: Called between batches of the comparison.

    Attributes:
        id: That of the run that it makes.
        state: "running", and then "done", "failed", "stopped" or "interrupted".
        error: Why it failed.
    """

    def __init__(
        self,
        labels: Sequence[Label],
        command: Sequence[str],
        readers: Readers,
        workdir: Workdir,
        give_way: Callable[[], None],
    ) -> None:
        self._labels, self._command, self._give_way = labels, command, give_way
        self._readers, self._workdir = readers, workdir
        self.state, self.error = "running", ""
        self._progress: tuple[str, float | None] = "Starting", None
        self._began, self._ended = time.monotonic(), 0.0
        self._stopping_as: str | None = None
        self._training: Training | None = None
        self._over = threading.Event()
        self._held = contextlib.ExitStack()
        self.id = self._held.enter_context(workdir.teaching(len(labels)))
        threading.Thread(target=self._run, daemon=True).start()

    def to_dict(self) -> dict[str, Any]:
        stage, fraction = self._progress
        return {
            "state": self.state,
            "stage": stage,
            "fraction": fraction,
            "seconds": round((self._ended or time.monotonic()) - self._began, 1),
            "labels": len(self._labels),
            "error": self.error or None,
        }

    def wait(self) -> None:
        self._over.wait()

    def stop(self, state: str = "stopped") -> None:
        """Returns when it has ended. If "interrupted", the next program is told of it."""
        self._stopping_as = state
        if self._training:
            self._training.kill()
        self.wait()

    def _run(self) -> None:
        state = "done"
        try:
            with self._held:
                try:
                    self._teach()
                except Exception as error:
                    state = self._stopping_as or "failed"
                    if state == "failed":
                        known = isinstance(error, UserError | OSError)
                        self.error = str(error) if known else repr(error)
                        _log.warning(f"Teaching failed. {self.error}")
                if state != "interrupted":
                    with contextlib.suppress(NotSaved):
                        self._workdir.forget_teaching()
        finally:
            self._ended, self.state = time.monotonic(), state
            self._over.set()

    def _teach(self) -> None:
        target = self._workdir.labels_of(self.id)
        lines = (to_line(label.question, split=label.split) for label in self._labels)
        self._workdir.write(target, "".join(lines))
        with writing.scratch_folder(self._workdir.path) as scratch:
            folder = scratch / "run"
            self._training = Training([*self._command, f"--target={target}", f"--workdir={folder}"])
            if self._stopping_as:
                self._training.kill()
            self._training.wait(self._report)
            writing.remove(folder / run_folder.CHECKPOINT)  # Most of its size, and of no more use.
            self._teach_search(folder)
            self._report("Loading the new reader", None)
            new = self._readers.load(self.id, run_name(self.id, len(self._labels)), folder)
            self._workdir.write_json(folder / RECORD, self._record(self._readers.current, new))
            self._report("Done", 1.0)
            self._workdir.publish(folder, self.id)
        self._readers.spare = new
        _log.info(f"Taught {self._workdir.path / self.id} on {len(self._labels):,} labels.")

    def _teach_search(self, folder: Path) -> None:
        base = self._readers.base.folder
        earlier = search_lessons.read(base) if base else ()
        if lessons := list(dict.fromkeys([*earlier, *lessons_of(self._labels)])):
            self._workdir.write_json(folder / run_folder.SEARCH, {"lessons": lessons})

    def _record(self, old: Loaded, new: Loaded) -> dict[str, Any]:
        held = held_out(self._labels, old.trained_on | new.trained_on)
        questions = held.questions
        if not new.reader.fitted.always_answer:
            questions = [*questions, *mismatched(questions), *with_answers_cut(questions)]
        before: list[str] = []
        after: list[str] = []
        for first in range(0, len(questions), _BATCH):
            self._report("Comparing the readers", first / len(questions))
            before += self._answers(old, questions[first : first + _BATCH])
            after += self._answers(new, questions[first : first + _BATCH])
        comparison, changes = compared(held, questions, before, after)
        comparison["old_reader"] = old.to_dict()
        return {"labels": len(self._labels), "comparison": comparison, "changes": changes}

    def _answers(self, loaded: Loaded, questions: Sequence[Question]) -> list[str]:
        self._give_way()
        return [answer.answer for answer in loaded.reader.answer_all(questions)]

    def _report(self, stage: str, fraction: float | None) -> None:
        if self._stopping_as:
            raise _Stopped
        self._progress = stage, fraction
