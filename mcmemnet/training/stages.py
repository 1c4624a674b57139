"""Takes a model through the stages of its plan, from wherever the checkpoint stands."""

import dataclasses
import logging
from collections.abc import Callable, Sequence
from pathlib import Path

import keras

from mcmemnet.core.errors import UserError
from mcmemnet.runs import run_folder
from mcmemnet.runs.config import Config
from mcmemnet.training import checkpoint
from mcmemnet.training.checkpoint import State
from mcmemnet.training.distributed.team import Team
from mcmemnet.training.loop import Loop
from mcmemnet.training.plan import Stage
from mcmemnet.training.prepared import Prepared

_log = logging.getLogger("mcmemnet")


def train_stages(
    config: Config,
    model: keras.Model,
    prepared: Prepared,
    stages: Sequence[Stage],
    after_pretraining: Callable[[], None],
    team: Team,
) -> State:
    """Leaves the model with the best weights of the last stage."""
    state, saved = checkpoint.latest(config.folder)
    _log.info(f"{'Going on with the run' if saved else 'Training'} in {config.folder}")
    while True:
        team.exchange(stage=state.stage)
        loop = Loop(config, model, prepared.training, stages[state.stage], prepared.measure, team)
        loop.run(state, saved)
        del loop  # Its optimiser's state is as large as the model.
        _load_best(model, config.folder)
        if state.stage + 1 == len(stages):
            return state
        after_pretraining()
        state, saved = dataclasses.replace(state, stage=1, epoch=0, best=-1.0, stale=0), None


def _load_best(model: keras.Model, folder: Path) -> None:
    try:
        model.load_weights(folder / run_folder.MODEL)
    except checkpoint.DAMAGE as error:
        raise UserError(
            f"The best model so far, {folder / run_folder.MODEL}, is missing or damaged "
            f"({str(error)[:200]}). Restore it, or add --overwrite to start again."
        ) from error
