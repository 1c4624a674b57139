"""`mcmemnet.train`: from a configuration to a finished run folder."""

import contextlib
import errno
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import keras

from mcmemnet.core.errors import UserError
from mcmemnet.run_files import run_folder
from mcmemnet.run_files.manifest import Manifest
from mcmemnet.runs.config import Config
from mcmemnet.text.vocabulary import Vocabulary
from mcmemnet.training import record
from mcmemnet.training.devices import Devices
from mcmemnet.training.inputs import Inputs
from mcmemnet.training.own_model import OwnModel
from mcmemnet.training.seeds import seeded
from mcmemnet.training.setup import Setup
from mcmemnet.training.stages import train_stages


class Run(NamedTuple):
    """The best model, the lines of `metrics.jsonl`, and the contents of `results.json`."""

    model: keras.Model
    history: list[dict[str, Any]]
    results: dict[str, Any]


def train(config: Config, model: OwnModel | None = None) -> Run:
    """Trains as `launch.train` does, or goes on with the interrupted run in the same folder.

    Args:
        config: With `model`, its `model` field only chooses the optimiser and the defaults.
        model: Your own, or a function that makes it of the vocabulary. See `models.scores`.

    Raises:
        UserError: Where the command would exit with status 2.
    """
    if model is not None and (config.init_from or config.word_vectors):
        raise UserError(
            "init_from and word_vectors have no effect on a model of your own. Leave them out, "
            "and set its first weights yourself."
        )
    config.warn_of_ignored()
    with _full_disk_explained(config):
        if config.distribute == "none" or not (config.distribute or os.environ.get("TF_CONFIG")):
            return _train(config, model, Devices())
        from mcmemnet.training.distributed.workers import train_together

        return Run(*train_together(config, model, _train))


def _train(config: Config, own: OwnModel | None, devices: Devices) -> Run:
    folder = config.folder
    with run_folder.locked(folder), contextlib.ExitStack() as until_the_end:
        interrupted = run_folder.check(folder, config.flags, config.overwrite)
        inputs = Inputs(config, own, train, interrupted.format if interrupted else None)
        until_the_end.enter_context(seeded(config.seed))
        setup = Setup(inputs, _stored_vocabulary(folder) if interrupted else None)

        manifest = record.manifest_of(setup, devices.replicas)
        if interrupted:
            _check_same_data(folder, interrupted, manifest.data, inputs)
        if inputs.earlier and not config.init_from:
            # The run may have stopped after its base model.
            _check_same_data(folder, inputs.earlier.manifest, setup.domains.fingerprints, inputs)

        devices.begin_run(setup.model, setup.domains)
        features = setup.compute_features(folder)
        if not interrupted:
            until_the_end.enter_context(run_folder.started(folder, manifest))
        setup.domains.passages.write(folder)
        run_folder.write_flags(folder, manifest.flags, config.without_effect())
        setup.vocabulary.save(folder / run_folder.VOCABULARY)
        state = train_stages(setup, features, devices, folder)
        results = record.write_results(folder, manifest, setup, features, state)
    return Run(setup.model, state.history, results)


def _stored_vocabulary(folder: Path) -> Vocabulary | None:
    """A later release may split text into other words, but a checkpoint's ids must hold."""
    try:
        return Vocabulary.load(folder / run_folder.VOCABULARY)
    except (FileNotFoundError, ValueError, KeyError):
        return None


def _check_same_data(folder: Path, before: Manifest, data: list[str], inputs: Inputs) -> None:
    if not before.had_data(data, inputs.terms):
        raise UserError(
            f"The data has changed since the run in {folder} began. Put it back as it was, choose "
            "another --workdir, or add --overwrite to start again."
        )


@contextlib.contextmanager
def _full_disk_explained(config: Config) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        then = "starts again" if config.overwrite else "goes on from the last checkpoint"
        raise UserError(
            f"The disk is full ({error.strerror}). Make room for {config.folder} and --data_dir, "
            f"and run the same command again: it {then}."
        ) from error
