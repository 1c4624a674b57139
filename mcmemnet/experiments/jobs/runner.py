"""Trains a list of configurations, skipping those that have finished."""

import dataclasses
import functools
import hashlib
import json
import logging
import re
from collections.abc import Container, Iterable, Sequence
from pathlib import Path
from typing import Any

from mcmemnet.core.errors import UserError
from mcmemnet.core.options import DataOptions
from mcmemnet.core.workers import Workers
from mcmemnet.data import data_dir, open_data
from mcmemnet.evaluation.outcomes import Outcomes
from mcmemnet.experiments.jobs.workers import Job, run_jobs
from mcmemnet.files import storage, writing
from mcmemnet.run_files import manifest, run_folder
from mcmemnet.run_files.run_folder import finished
from mcmemnet.runs.config import Config

_UNNAMED_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"
_NAMING_FILES = {"word_vectors", "difficulty", "terms"}
_log = logging.getLogger("mcmemnet")


def run_all(
    configs: Iterable[Config], workers: Workers | None = None, drop_models: Container[Path] = ()
) -> dict[Path, str]:
    """Trains each run that isn't finished, and returns the reason for each failure, by folder.

    An interrupted run goes on. A finished one loses its checkpoint, which nothing reads again,
    and if its folder is in `drop_models` its model too.
    A script that calls this needs the usual `if __name__ == "__main__"` guard.
    """
    jobs, failures = pending_runs(configs, drop_models)
    _log.info(f"Runs to train: {len(jobs)}.")
    return failures | run_jobs(jobs, workers or Workers())


def pending_runs(
    configs: Iterable[Config], drop_models: Container[Path] = ()
) -> tuple[dict[Path, Job], dict[Path, str]]:
    """Returns a job for each unfinished run, and the reason for each that can't be used."""
    # Opening the data here also keeps two processes from preparing the same dataset at once.
    fingerprint = functools.cache(lambda name, options: open_data(name, options).fingerprint)
    jobs: dict[Path, Job] = {}
    failures: dict[Path, str] = {}
    flags_of: dict[Path, dict[str, Any]] = {}
    for config in configs:
        if flags_of.setdefault(config.folder, config.flags) != config.flags:
            raise UserError(f"Two different runs have the folder {config.folder}. Give each one.")
        names = [name for name in (config.target, *config.source) if name != "self"]
        data = [fingerprint(name, data_options(config)) for name in names]
        try:
            if not _is_done(config, data):
                placed = dataclasses.replace(config, data_dir=str(data_dir(config)))
                jobs[config.folder] = functools.partial(
                    _train, placed, config.folder in drop_models
                )
        except UserError as error:
            failures[config.folder] = str(error)
            _log.warning(f"{config.folder} failed: {error}")
    return jobs, failures


def check_same_questions(folders: Sequence[Path]) -> None:
    """Refuses finished runs that were validated on different questions, as they can't be ranked."""
    asked = {
        frozenset(Outcomes.load(folder / run_folder.OUTCOMES / "validation.json").ids): folder
        for folder in folders
    }
    if len(asked) > 1:
        one, other, *_ = asked.values()
        raise UserError(
            f"{one} and {other} were validated on different questions, perhaps because an earlier "
            "version of mcmemnet divided the data otherwise. Delete the older runs, or choose "
            "another --workdir."
        )


def placed_under(parent: Path, label: str, config: Config) -> Config:
    """Gives a run a folder that changes with its flags and the files that they name."""
    # A flag at its default is left out, so that a release with a new flag finds the same runs.
    own = {name: value for name, value in config.flags.items() if value != _default(name)}
    for name in own.keys() & _NAMING_FILES:
        if (path := Path(own[name]).expanduser()).is_file():
            own[name] = file_fingerprint(path)
    return dataclasses.replace(config, workdir=str(parent / folder_name(label, own)))


def folder_name(label: str, settings: Any) -> str:
    digest = hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()
    return f"{re.sub(r'[^a-z0-9.]+', '-', label.lower())[:80].strip('-.')}-{digest[:8]}"


def file_fingerprint(path: Path) -> str:
    """Hashes a file only once while it stays the same: word vectors run to gigabytes."""
    status = path.stat()
    return _hashed(path.absolute(), status.st_size, status.st_mtime_ns)


@functools.cache
def _hashed(path: Path, *version: int) -> str:
    return storage.fingerprint(path)


def data_options(options: DataOptions) -> DataOptions:
    """Returns just the part of `options` that says how to read data."""
    return DataOptions(
        **{f.name: getattr(options, f.name) for f in dataclasses.fields(DataOptions)}
    )


def _default(name: str) -> Any:
    """The value that a folder's name leaves out. Stored runs are found only if it stays."""
    default = _UNNAMED_ENCODER if name == "encoder" else getattr(Config, name)
    return list(default) if isinstance(default, tuple) else default


def _is_done(config: Config, data: list[str]) -> bool:
    if config.overwrite or not finished(config.folder):
        return False
    earlier, flags = manifest.read(config.folder), config.flags
    changed = [f"--{name}" for name, was in earlier.flags.items() if flags.get(name, was) != was]
    if not earlier.had_data(data):
        changed.append("the data")
    if changed:
        raise UserError(
            f"It holds a finished run, but {' and '.join(changed)} changed since. Delete that "
            "folder, or choose another --workdir."
        )
    return True


def _train(config: Config, drop_model: bool) -> None:
    import keras

    from mcmemnet.training.run import train

    try:
        train(config)
    finally:
        keras.backend.clear_session()
    writing.remove(config.folder / run_folder.CHECKPOINT)
    if drop_model:
        writing.remove(config.folder / run_folder.MODEL)
