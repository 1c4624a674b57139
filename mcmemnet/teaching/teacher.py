"""`mcmemnet.Teacher`: trains a reader on labels, compares it with the one in use, and switches."""

import threading
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from mcmemnet.answers.reader import ReadsSpans
from mcmemnet.core.errors import Conflict, UserError
from mcmemnet.encoders.hub import DEFAULT_READER
from mcmemnet.reading.reader import SpanReader
from mcmemnet.teaching import training
from mcmemnet.teaching.job import Job
from mcmemnet.teaching.labels.store import Contents, Labels
from mcmemnet.teaching.readers import BASE, Base, Readers, run_name
from mcmemnet.teaching.workdir import Workdir

FEWEST_LABELS = 8
"""For training: one batch."""


class Run(NamedTuple):
    """A reader that was taught.

    Attributes:
        labels: How many there were.
        comparison: With the reader that was in use: a `verdict` ("better", "worse", "unclear" or
            "too_few"), a `statement` of it, and `old_f1` and `new_f1` on the held-out labels.
    """

    id: str
    name: str
    folder: Path
    labels: int
    comparison: dict[str, Any]


class Teacher:
    """Each teaching begins from the starting reader, and uses all the labels. Make one with `open`.

    `readers` and `workdir` are for the package's own use.
    """

    def __init__(
        self, labels: Labels, workdir: Workdir, readers: Readers, command: Sequence[str]
    ) -> None:
        self.labels, self.workdir, self.readers, self._command = labels, workdir, readers, command
        self._starting = threading.Lock()
        self._job: Job | None = None

    @classmethod
    def open(
        cls,
        labels: Labels | str | Path,
        *,
        model_dir: str | Path | None = None,
        encoder: str | Path | None = None,
        workdir: str | Path | None = None,
        always_answer: bool = False,
        train_flags: Iterable[str] = (),
    ) -> "Teacher":
        """Opens the labels and their runs, as `serve` does with the flags of the same names.

        Args:
            model_dir: A span reader's run to start from. By default, the pretrained reader.
            encoder: In its place, another pretrained encoder with an answer head.
            workdir: The folder for taught runs. By default NAME-runs, beside NAME.jsonl.
            always_answer: Never say "no_answer", and train so.
            train_flags: For `launch.train`, such as ["--epochs=2"].
        """
        if model_dir and encoder:
            raise UserError("Give either model_dir or encoder: a run has its own encoder.")
        if isinstance(train_flags, str):
            raise UserError(f"train_flags must be a list, such as [{train_flags!r}].")
        base = Base.of(model_dir, encoder or DEFAULT_READER)

        def load(run: Path | None) -> SpanReader:
            if folder := run or base.folder:
                return SpanReader.load(folder, always_answer=always_answer or None)
            return SpanReader.pretrained(base.encoder, always_answer=always_answer)

        opened = labels if isinstance(labels, Labels) else Labels(labels)
        runs = Workdir(opened.named, workdir)
        flags = ["--always_answer", *train_flags] if always_answer else train_flags
        command = [*training.PROGRAM, *training.training_flags(base, flags)]
        return cls(opened, runs, Readers(base, load, runs), command)

    @property
    def reader(self) -> ReadsSpans:
        """The reader in use."""
        return self.readers.current.reader

    def teach(self) -> Run:
        """Trains a new reader, and returns when it has been compared. It isn't switched to.

        Raises:
            UserError: If there are too few labels, or training fails.
        """
        job = self.start()
        try:
            job.wait()
        finally:
            job.stop()
        if job.state != "done":
            raise UserError(job.error or "Teaching was stopped.")
        return self._run(job.id, self.workdir.run(job.id))

    def runs(self) -> list[Run]:
        """The oldest first."""
        return [self._run(id, record) for id, record in self.workdir.runs().items()]

    def switch(self, to: Run | str) -> None:
        """Uses a run, the run of that id, or for "base" the starting reader. The choice is kept."""
        self.readers.switch(to.id if isinstance(to, Run) else to)

    def start(self, give_way: Callable[[], None] = lambda: None) -> Job:
        """Teaches in the background. `give_way` is called between batches of the comparison."""
        with self._starting:
            contents = self.labels.contents(afresh=True)
            if reason := self._why_not(contents):
                raise Conflict(reason)
            labels = list(contents.labels.values())
            self._job = Job(labels, self._command, self.readers, self.workdir, give_way)
            return self._job

    @property
    def running(self) -> bool:
        return bool(self._job and self._job.state == "running")

    @property
    def interrupted(self) -> int | None:
        """The number of labels of the last teaching, if an earlier program ended during it."""
        return None if self._job else self.workdir.interrupted()

    def stop(self) -> None:
        """Ends the teaching that is going on, or forgets one that was interrupted."""
        if self._job:
            self._job.stop()
        elif self.interrupted:
            self.workdir.forget_teaching()

    def close(self) -> None:
        """Ends any teaching, which the next program will know as `interrupted`."""
        if self._job:
            self._job.stop("interrupted")

    def summary(self) -> dict[str, Any]:
        job = self._job and self._job.to_dict()  # First, so that a job that is done has its run.
        reason = self._why_not(self.labels.contents())
        return {
            "can_start": not reason,
            "why_not": reason,
            "job": job,
            "interrupted": self.interrupted,
            "runs": [run._asdict() | {"folder": str(run.folder)} for run in self.runs()],
            "reader": self.readers.current.to_dict(),
            "previous": self.readers.previous,
            "base": {"id": BASE, "name": self.readers.base.name},
        }

    def history(self) -> list[dict[str, Any]]:
        """Each reader's F1 when it was last compared."""
        labels, points = {BASE: 0}, {}
        for id, record in self.workdir.runs().items():
            labels[id], scores = record["labels"], record["comparison"]
            for which, reader in (("old", scores["old_reader"]["id"]), ("new", id)):
                if reader in labels and scores["questions"]:
                    points[reader] = {
                        "reader": reader,
                        "labels": labels[reader],
                        "f1": scores[f"{which}_f1"],
                        "interval": scores[f"{which}_interval"],
                        "questions": scores["questions"],
                    }
        return sorted(points.values(), key=lambda point: point["labels"])

    def _run(self, id: str, record: dict[str, Any]) -> Run:
        labels = record["labels"]
        return Run(id, run_name(id, labels), self.workdir.path / id, labels, record["comparison"])

    def _why_not(self, contents: Contents) -> str | None:
        if self.running:
            return "Teaching is already running."
        labels = contents.labels.values()
        training = [label for label in labels if label.split == "train"]
        if len(training) < FEWEST_LABELS:
            return (
                f"Teaching needs at least {FEWEST_LABELS} labels for training, besides those that "
                f"are held out, and has {len(training)}. A few hundred work best."
            )
        if len({label.passage_key for label in labels if label.split != "test"}) < 2:
            return "Teaching needs labels on at least two passages: one to learn, and one to check."
        return None
