"""Takes a model through the stages of its plan, from wherever the checkpoint stands."""

import dataclasses
import logging
from pathlib import Path

import keras

from mcmemnet.core.errors import UserError
from mcmemnet.run_files import run_folder
from mcmemnet.training import checkpoint
from mcmemnet.training.checkpoint import State
from mcmemnet.training.devices import Devices
from mcmemnet.training.loop import Loop
from mcmemnet.training.setup import Setup
from mcmemnet.training.split_features import SplitFeatures

_log = logging.getLogger("mcmemnet")


def train_stages(setup: Setup, features: SplitFeatures, devices: Devices, folder: Path) -> State:
    """Leaves the model with the best weights of the last stage."""
    state, saved = checkpoint.latest(folder)
    _log.info(f"{'Going on with the run' if saved else 'Training'} in {folder}")
    recipe = setup.recipe(features)
    while True:
        devices.begin_stage(state.stage)
        stage = setup.stages[state.stage]
        Loop(setup.model, features.training, stage, recipe, devices, folder).run(state, saved)
        _load_best(setup.model, folder)
        if state.stage + 1 == len(setup.stages):
            break
        setup.after_pretraining()
        state, saved = dataclasses.replace(state, stage=1, epoch=0, best=-1.0, stale=0), None
    untrained = state.untrained if recipe.leeway and not state.keeps_start else None
    if untrained is not None and setup.inputs.start.settle(setup.model, state.best - untrained):
        checkpoint.save_model(folder, setup.model)
        features.trace(setup.model)
    return state


def _load_best(model: keras.Model, folder: Path) -> None:
    try:
        model.load_weights(folder / run_folder.MODEL)
    except checkpoint.DAMAGE as error:
        raise UserError(
            f"The best model so far, {folder / run_folder.MODEL}, is missing or damaged "
            f"({str(error)[:200]}). Restore it, or add --overwrite to start again."
        ) from error
