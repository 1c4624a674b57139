"""The Python around the traced steps: epochs, early stopping, logs and checkpoints."""

import contextlib
import errno
import json
import logging
import math
import threading
import time
from collections.abc import Callable, Generator, Iterator
from pathlib import Path
from typing import Any, cast

import keras
import numpy as np
import tensorflow as tf

from mcmemnet.core import files
from mcmemnet.core.errors import UserError
from mcmemnet.core.progress import progress
from mcmemnet.core.threads import in_threads
from mcmemnet.encoding.store import Store
from mcmemnet.readers.base import halves
from mcmemnet.readers.updates import DenseUpdate
from mcmemnet.runs import run_folder
from mcmemnet.runs.config import Config
from mcmemnet.tasks.objectives import OBJECTIVES
from mcmemnet.training import checkpoint, interrupts
from mcmemnet.training.checkpoint import State
from mcmemnet.training.distributed.shared_steps import SharedSteps
from mcmemnet.training.distributed.team import Message, Team
from mcmemnet.training.optimizers import update_for
from mcmemnet.training.plan import Stage
from mcmemnet.training.steps import Steps

_SECONDS_BETWEEN_CHECKPOINTS = 120
_CHUNK_BYTES = 100_000_000
_log = logging.getLogger("mcmemnet")


class Loop:
    """Trains one stage from where `state` stands, and leaves its best model in the run folder.

    Args:
        measure: Returns the model's `train_accuracy` and `validation_accuracy`.
    """

    def __init__(
        self,
        config: Config,
        model: keras.Model,
        store: Store,
        stage: Stage,
        measure: Callable[[], dict[str, float]],
        team: Team,
    ) -> None:
        self._model, self._stage, self._measure = model, stage, measure
        self._folder, self._patience = config.folder, config.patience
        self._overwrite, self._team = config.overwrite, team
        size = config.setting("batch_size")
        self._update = update_for(config, model, stage.steps(size))
        objective = OBJECTIVES[config.setting("objective")]
        self._steps: Any = (
            Steps(halves(model)[1], objective, self._update, store, size)
            if team.replicas == 1
            else SharedSteps(model, objective, cast(DenseUpdate, self._update), store, size, team)
        )
        fitting = int(_CHUNK_BYTES * len(stage.weight) / store.nbytes / size)
        self._chunk = size * max(1, min(self._update.longest_run, fitting))
        self._variables = [*model.variables, *self._update.variables]
        self._saved_at = time.monotonic()

    def run(self, state: State, saved: Path | None) -> None:
        """Goes on from the checkpoint `saved`, if there is one."""
        if saved:
            checkpoint.restore(saved, self._variables)
        elif state.stage:
            # This stage will replace the model file that it was started from.
            checkpoint.save(self._folder, state, self._variables)
        files.write_text(self._folder / run_folder.METRICS, "".join(map(_line, state.history)))
        sizes = [len(self._stage.in_play(epoch)) for epoch in range(self._stage.epochs)]
        done = sum(sizes[: state.epoch]) + state.position
        with (
            interrupts.deferred() as stop,
            contextlib.closing(self._chunks(state.epoch, state.position)) as chunks,
            progress(None, "Training", total=sum(sizes), initial=done, delay=0) as bar,
        ):
            while state.epoch < self._stage.epochs and not 0 < self._patience <= state.stale:
                while state.position < sizes[state.epoch]:
                    bar.update(self._train_on_next(chunks, state, stop))
                self._end_epoch(state)
                self._save(state, stop)

    def follow(self, order: Message, stop: threading.Event) -> None:
        """Takes another worker's part in the run of steps that the chief has begun."""
        self._steps.follow(order)
        self._team.spread(stop)

    def _chunks(self, epoch: int, position: int) -> Generator[tuple[int, Any], None, None]:
        """Yields the stage's remaining chunks, with their sizes. Each is read during the last."""
        parts = (
            order[first : first + self._chunk]
            for later in range(epoch, self._stage.epochs)
            for order in [self._stage.order(later)]
            for first in range(position if later == epoch else 0, len(order), self._chunk)
        )
        yield from in_threads(
            lambda rows: (len(rows), self._steps.chunk(rows, self._stage.weight[rows])), parts, 1
        )

    def _train_on_next(
        self, chunks: Iterator[tuple[int, Any]], state: State, stop: threading.Event
    ) -> int:
        start = time.perf_counter()
        size, chunk = next(chunks)
        loss = self._steps.run(chunk)
        self._team.spread(stop)
        _check_finite(loss, state)
        state.loss += loss
        state.position += size
        state.questions += size
        state.seconds += time.perf_counter() - start
        if stop.is_set() or time.monotonic() - self._saved_at > _SECONDS_BETWEEN_CHECKPOINTS:
            self._save(state, stop)
        return size

    def _end_epoch(self, state: State) -> None:
        measured = self._measure()
        _check_finite(sum(measured.values()), state)
        if measured["validation_accuracy"] >= state.best:
            with files.whole(self._folder / run_folder.MODEL) as partial:
                self._model.save(partial)
        gained = measured["validation_accuracy"] > state.best
        state.stale = state.stale + 1 if self._stage.complete(state.epoch) and not gained else 0
        state.best = max(state.best, measured["validation_accuracy"])
        weight = self._stage.weight[self._stage.in_play(state.epoch)].sum()
        record = {
            "epoch": len(state.history) + 1,
            "stage": state.stage,
            "in_play": state.position,
            "questions_seen": state.questions,
            "loss": float(state.loss / weight),
            **measured,
        }
        state.history.append(record)
        state.epoch, state.position, state.loss = state.epoch + 1, 0, 0.0
        self._report(record)

    def _report(self, record: dict[str, Any]) -> None:
        with (self._folder / run_folder.METRICS).open("a", encoding="utf-8") as metrics:
            metrics.write(_line(record))
        try:
            writer = tf.summary.create_file_writer(str(self._folder / run_folder.TENSORBOARD))
            with writer.as_default(step=record["epoch"]):
                for name in ("loss", "train_accuracy", "validation_accuracy", "in_play"):
                    tf.summary.scalar(name, np.float32(record[name]))
            writer.close()
        except tf.errors.ResourceExhaustedError as error:
            raise OSError(errno.ENOSPC, error.message) from error
        _log.info(
            "Epoch {epoch}: {in_play} questions, loss {loss:.3f}, train {train_accuracy:.1f}%, "
            "validation {validation_accuracy:.1f}%".format(**record)
        )

    def _save(self, state: State, stop: threading.Event) -> None:
        checkpoint.save(self._folder, state, self._variables)
        self._saved_at = time.monotonic()
        if stop.is_set():
            command = "command, without --overwrite," if self._overwrite else "command"
            raise KeyboardInterrupt(
                f"{self._folder} is saved: the same {command} goes on from here."
            )


def _check_finite(value: float, state: State) -> None:
    if not math.isfinite(value):
        raise UserError(
            f"The loss is no longer finite in epoch {len(state.history) + 1}: training has "
            "diverged. Lower --learning_rate or --max_norm, and start again with --overwrite."
        )


def _line(record: dict[str, Any]) -> str:
    return json.dumps(record) + "\n"
