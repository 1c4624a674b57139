"""Starts and stops teaching, and says what has come of it so far."""

import threading
from collections.abc import Callable, Sequence
from typing import Any

from mcmemnet.teaching.errors import Conflict
from mcmemnet.teaching.job import Job
from mcmemnet.teaching.labels.contents import Contents
from mcmemnet.teaching.labels.store import Labels
from mcmemnet.teaching.readers import BASE, Readers, run_name
from mcmemnet.teaching.workdir import Workdir

FEWEST_LABELS = 8
"""For training: one batch."""


class Teacher:
    """Each teaching starts from the starting reader, and uses all the labels. See `Job`."""

    def __init__(
        self,
        labels: Labels,
        command: Sequence[str],
        readers: Readers,
        workdir: Workdir,
        give_way: Callable[[], None],
    ) -> None:
        self._labels, self._readers, self.workdir = labels, readers, workdir
        self._new_job = lambda taught: Job(taught, command, readers, workdir, give_way)
        self._starting = threading.Lock()
        self._job: Job | None = None

    @property
    def running(self) -> bool:
        return bool(self._job and self._job.state == "running")

    def start(self) -> None:
        with self._starting:
            contents = self._labels.contents(afresh=True)
            if reason := self._why_not(contents):
                raise Conflict(reason)
            self._job = self._new_job(list(contents.labels.values()))

    def stop(self) -> None:
        if self._job:
            self._job.stop()

    def summary(self) -> dict[str, Any]:
        job = self._job and self._job.to_dict()  # First, so that a job that is done has its run.
        reason = self._why_not(self._labels.contents())
        runs = [
            {
                "id": id,
                "name": run_name(id, record),
                "folder": str(self.workdir.path / id),
                "labels": record["labels"],
                "comparison": record["comparison"],
            }
            for id, record in self.workdir.runs().items()
        ]
        return {
            "can_start": not reason,
            "why_not": reason,
            "job": job,
            "runs": runs,
            "reader": self._readers.current.to_dict(),
            "previous": self._readers.previous,
            "base": {"id": BASE, "name": self._readers.base.name},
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
