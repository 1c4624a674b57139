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
from typing import Any, NamedTuple

import keras
import numpy as np
import tensorflow as tf

from mcmemnet.batching.store import Store
from mcmemnet.core.errors import UserError
from mcmemnet.core.progress import progress
from mcmemnet.core.threads import in_threads
from mcmemnet.files import writing
from mcmemnet.models.updates import Update
from mcmemnet.run_files import run_folder
from mcmemnet.tasks.graph import Objective
from mcmemnet.training import checkpoint, interrupts
from mcmemnet.training.checkpoint import State
from mcmemnet.training.devices import Devices
from mcmemnet.training.plan import Stage

_SECONDS_BETWEEN_CHECKPOINTS = 120
_MOST_NUMBERS_SAVED_EACH_EPOCH = 25_000_000
"""A larger checkpoint can take as long to write as an epoch does, so it waits until it is due."""
_CHUNK_BYTES = 100_000_000
_log = logging.getLogger("mcmemnet")


class Recipe(NamedTuple):
    """How to train.

    Attributes:
        update: Makes the optimiser of a stage that has so many steps.
        measure: Returns the `metric` on `train` and on `validation`, after each epoch.
        before_steps: Called before a stage's first step, once the start has been measured.
        may_keep_start: Whether an epoch must beat the untrained model to replace it.
        leeway: How far short of the untrained model it may fall, and still count as beating it.
        keeps_last: Whether the last epoch is kept, whatever it scores.
    """

    update: Callable[[int], Update]
    objective: Objective
    metric: str
    batch_size: int
    patience: int
    measure: Callable[[], dict[str, float]]
    before_steps: Callable[[], None]
    may_keep_start: bool
    leeway: float = 0.0
    keeps_last: bool = False


class Loop:
    """Trains one stage from where `state` stands, and leaves its best model in `folder`."""

    def __init__(
        self,
        model: keras.Model,
        store: Store,
        stage: Stage,
        recipe: Recipe,
        devices: Devices,
        folder: Path,
    ) -> None:
        self._model, self._stage = model, stage
        self._recipe, self._devices, self._folder = recipe, devices, folder
        size = recipe.batch_size
        update = recipe.update(stage.steps(size))
        self._steps = devices.stepper(model, recipe.objective, update, store, size)
        fitting = int(_CHUNK_BYTES * len(stage.weight) / store.nbytes / size)
        self._chunk = size * max(1, min(update.longest_run, fitting))
        self._variables = [*model.variables, *update.variables]
        numbers = sum(math.prod(variable.shape) for variable in self._variables)
        self._is_small = numbers <= _MOST_NUMBERS_SAVED_EACH_EPOCH
        self._saved_at = time.monotonic()

    def run(self, state: State, saved: Path | None) -> None:
        """Goes on from the checkpoint `saved`, if there is one."""
        if saved:
            checkpoint.restore(saved, self._variables)
        else:
            self._begin(state)
        writing.write_text(self._folder / run_folder.METRICS, "".join(map(_line, state.history)))
        sizes = [len(self._stage.in_play(epoch)) for epoch in range(self._stage.epochs)]
        done = sum(sizes[: state.epoch]) + state.position
        with (
            interrupts.deferred() as stop,
            contextlib.closing(self._chunks(state.epoch, state.position)) as chunks,
            progress(None, "Training", total=sum(sizes), initial=done, delay=0) as bar,
        ):
            while not self._is_over(state):
                while state.position < sizes[state.epoch]:
                    bar.update(self._train_on_next(chunks, state, stop))
                self._end_epoch(state)
                if self._is_small or self._is_over(state) or self._checkpoint_is_due(stop):
                    self._save(state, stop)

    def _is_over(self, state: State) -> bool:
        return state.epoch >= self._stage.epochs or 0 < self._recipe.patience <= state.stale

    def _checkpoint_is_due(self, stop: threading.Event) -> bool:
        return stop.is_set() or time.monotonic() - self._saved_at > _SECONDS_BETWEEN_CHECKPOINTS

    def _begin(self, state: State) -> None:
        if self._recipe.may_keep_start:
            state.best = self._recipe.measure()["validation"]
            if not state.stage:
                state.untrained = state.best
                checkpoint.save_model(self._folder, self._model)
                _log.info(f"Before training: validation {state.best:.1f}%")
        self._recipe.before_steps()
        if state.stage:  # This stage will replace the model file that it was started from.
            checkpoint.save(self._folder, state, self._variables)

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
        self._devices.after_steps(stop)
        _check_finite(loss, state)
        state.loss += loss
        state.position += size
        state.questions += size
        state.seconds += time.perf_counter() - start
        if self._checkpoint_is_due(stop):
            self._save(state, stop)
        return size

    def _end_epoch(self, state: State) -> None:
        measured = self._recipe.measure()
        _check_finite(sum(measured.values()), state)
        score = measured["validation"]
        replaces_start = state.keeps_start and score > state.best - self._recipe.leeway
        gained = replaces_start or score > state.best or self._recipe.keeps_last
        if gained or (score == state.best and not state.keeps_start):
            checkpoint.save_model(self._folder, self._model)
            state.has_learned = True
        state.stale = state.stale + 1 if self._stage.complete(state.epoch) and not gained else 0
        state.best = score if replaces_start else max(state.best, score)
        weight = self._stage.weight[self._stage.in_play(state.epoch)].sum()
        record = {
            "epoch": len(state.history) + 1,
            "stage": state.stage,
            "in_play": state.position,
            "questions_seen": state.questions,
            "loss": float(state.loss / weight),
            **{f"{split}_{self._recipe.metric}": value for split, value in measured.items()},
        }
        state.history.append(record)
        state.epoch, state.position, state.loss = state.epoch + 1, 0, 0.0
        self._report(record, measured)

    def _report(self, record: dict[str, Any], measured: dict[str, float]) -> None:
        with (self._folder / run_folder.METRICS).open("a", encoding="utf-8") as metrics:
            metrics.write(_line(record))
        try:
            writer = tf.summary.create_file_writer(str(self._folder / run_folder.TENSORBOARD))
            with writer.as_default(step=record["epoch"]):
                for name in record.keys() - {"epoch", "stage", "questions_seen"}:
                    tf.summary.scalar(name, np.float32(record[name]))
            writer.close()
        except tf.errors.ResourceExhaustedError as error:
            raise OSError(errno.ENOSPC, error.message) from error
        _log.info(
            "Epoch {epoch}: {in_play} questions, loss {loss:.3f}, train {train:.1f}%, "
            "validation {validation:.1f}%".format(**record, **measured)
        )

    def _save(self, state: State, stop: threading.Event) -> None:
        checkpoint.save(self._folder, state, self._variables)
        self._saved_at = time.monotonic()
        if stop.is_set():
            raise KeyboardInterrupt(
                f"{self._folder} is saved: the same command, without any --overwrite, goes on "
                "from here."
            )


def _check_finite(value: float, state: State) -> None:
    if not math.isfinite(value):
        raise UserError(
            f"The loss is no longer finite in epoch {len(state.history) + 1}: training has "
            "diverged. Lower --learning_rate or --max_norm, and start again with --overwrite."
        )


def _line(record: dict[str, Any]) -> str:
    return json.dumps(record) + "\n"
