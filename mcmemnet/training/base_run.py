"""Trains the model that another is built on, in a folder inside the other's run."""

import dataclasses
import logging
from collections.abc import Callable
from typing import Any

from mcmemnet.models.spec import BaseModel
from mcmemnet.run_files import manifest, run_folder
from mcmemnet.runs.config import Config
from mcmemnet.runs.trained import Trained

_log = logging.getLogger("mcmemnet")


def trained_base(config: Config, base: BaseModel, train: Callable[[Config], Any]) -> Trained:
    """Returns the finished run of the base model, calling `train` unless it is there already."""
    folder, first = config.folder / base.folder, _config_of(config, base)
    finished = run_folder.finished(folder) and not config.overwrite
    if not (finished and _same_flags(manifest.read(folder).flags, first.flags)):
        _log.info(f"The {base.name} model that it builds on comes first.")
        try:
            train(first)
        except KeyboardInterrupt:
            if config.overwrite and (config.folder / manifest.NAME).exists():
                raise KeyboardInterrupt(
                    f"The earlier run in {config.folder} is kept. The same command starts again."
                ) from None
            raise
    return Trained.load(folder)


def _config_of(config: Config, base: BaseModel) -> Config:
    lacking = [
        name
        for name, (other, allowed) in Config.NEEDS.items()
        if other == "model" and base.name not in allowed
    ]
    defaults = {name: getattr(Config, name) for name in (*lacking, *base.withheld_flags)}
    workdir = str(config.folder / base.folder)
    return dataclasses.replace(config, model=base.name, workdir=workdir, **defaults)


def _same_flags(stored: dict[str, Any], flags: dict[str, Any]) -> bool:
    """A run of an earlier release lacks the flags that came later."""
    return stored.items() <= flags.items()
