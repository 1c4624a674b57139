"""Everything that an interrupted run needs to go on, in one file, and its best model."""

import dataclasses
import json
import logging
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

import keras
import numpy as np
import tensorflow as tf

from mcmemnet.core.errors import UserError
from mcmemnet.files import writing
from mcmemnet.run_files.run_folder import CHECKPOINT, EARLIER_CHECKPOINT, MODEL

DAMAGE = (zipfile.BadZipFile, zlib.error, KeyError, ValueError, EOFError, RuntimeError, OSError)
"""What reading a damaged archive may raise."""
_log = logging.getLogger("mcmemnet")


@dataclasses.dataclass
class State:
    """How far training has come. The data order follows from the seed, stage and epoch.

    Attributes:
        stage: 1 once pre-training is over, else 0.
        epoch: Finished epochs of this stage.
        position: Questions done in this epoch.
        loss: Their summed loss.
        best: The best validation score of this stage.
        untrained: The validation score before the first step, if that was measured.
        has_learned: Whether an epoch has been kept.
        stale: Epochs since the best, counted once every chapter is in play.
        questions: Questions trained on in all.
        seconds: The time that their steps took.
        history: A record of each finished epoch.
    """

    stage: int = 0
    epoch: int = 0
    position: int = 0
    loss: float = 0.0
    best: float = -1.0
    untrained: float | None = None
    has_learned: bool = False
    stale: int = 0
    questions: int = 0
    seconds: float = 0.0
    history: list[dict[str, Any]] = dataclasses.field(default_factory=list)

    @property
    def keeps_start(self) -> bool:
        """Whether the best model is still the untrained one."""
        return self.untrained is not None and not self.has_learned and self.best <= self.untrained


def save_model(folder: Path, model: keras.Model) -> None:
    with writing.whole(folder / MODEL) as partial:
        model.save(partial)


def save(folder: Path, state: State, variables: Sequence[Any]) -> None:
    """Writes a checkpoint, and keeps the one before it in case this one is damaged later."""
    path = folder / CHECKPOINT
    with writing.whole(path) as partial:
        with zipfile.ZipFile(partial, "w") as archive:
            archive.writestr("state.json", json.dumps(vars(state)))
            for number, variable in enumerate(variables):
                with archive.open(f"{number}.npy", "w", force_zip64=True) as member:
                    _write_array(member, np.asarray(tf.convert_to_tensor(variable), order="C"))
        if path.exists():
            path.replace(folder / EARLIER_CHECKPOINT)


def _write_array(file: IO[bytes], array: np.ndarray) -> None:
    """`np.save`, which for a member of an archive would copy all the numbers first."""
    np.lib.format.write_array_header_1_0(file, np.lib.format.header_data_from_array_1_0(array))
    file.write(array.reshape(-1).view(np.uint8).data)


def latest(folder: Path) -> tuple[State, Path | None]:
    """Returns the newest sound checkpoint's state and path, or a fresh state if there is none."""
    found = [folder / name for name in (CHECKPOINT, EARLIER_CHECKPOINT) if (folder / name).exists()]
    for path in found:
        try:
            with zipfile.ZipFile(path) as archive:
                if archive.testzip() is None:
                    state = State(**json.loads(archive.read("state.json")))
                    if path != found[0]:
                        _log.warning(f"{found[0]} is damaged. Going on from the one before it.")
                        path = path.replace(found[0])
                    return state, path
        except PermissionError:
            raise
        except DAMAGE:
            continue
    if found:
        raise UserError(
            f"The checkpoint {found[0]} is damaged, and there is no sound earlier one. The best "
            "model so far is untouched. Delete the checkpoint to train again from the start."
        )
    return State(), None


def restore(path: Path, variables: Sequence[Any]) -> None:
    with np.load(path, allow_pickle=False) as arrays:
        values = [arrays[name] for name in arrays.files if name.isdecimal()]
    if [value.shape for value in values] != [tuple(variable.shape) for variable in variables]:
        raise UserError(
            f"{path} is of a model with other weights. Use the model that the run began with, "
            "choose another --workdir, or add --overwrite to start again."
        )
    for variable, value in zip(variables, values, strict=True):
        variable.assign(value)
