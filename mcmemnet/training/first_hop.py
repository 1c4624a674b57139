"""Where a rereader's training starts: a trained match reader and a pretrained encoder."""

import dataclasses
import logging
from collections.abc import Callable
from typing import Any

from mcmemnet.formats.terms import read_terms
from mcmemnet.layers.pretrained import loading
from mcmemnet.models import Rereader
from mcmemnet.runs import manifest, run_folder
from mcmemnet.runs.config import Config
from mcmemnet.runs.trained import Trained

FOLDER = "first_hop"
_OF_THE_SECOND_HOP = (
    *("encoder", "reread_below", "epochs", "patience", "batch_size"),
    *("learning_rate", "weight_decay", "max_norm"),
)
_log = logging.getLogger("mcmemnet")


def rereader(config: Config, earlier: Trained | None, train: Callable[[Config], Any]) -> Trained:
    """Returns the rereader to train. Without an `earlier` run, trains its first hop first."""
    below = config.setting("reread_below")
    if earlier and isinstance(earlier.model, Rereader):
        earlier.model.reread_below = below
        return earlier
    encoder = loading.load(config.encoder, config.download)
    first = earlier or _trained_first_hop(config, train)
    temperature = first.manifest.temperature
    model = Rereader.of(first.model, encoder, temperature=temperature, reread_below=below)
    return dataclasses.replace(first, model=model)


def is_stale(config: Config, fingerprints: list[str]) -> bool:
    """Whether the run's own first hop had other data, as after a stop between the two hops."""
    if config.init_from:
        return False
    first = manifest.read(config.folder / FOLDER)
    terms = set(read_terms(config.terms))
    return first.data[: len(fingerprints)] != fingerprints or set(first.terms) != terms


def _trained_first_hop(config: Config, train: Callable[[Config], Any]) -> Trained:
    folder = config.folder / FOLDER
    defaults = {name: getattr(Config, name) for name in _OF_THE_SECOND_HOP}
    first = dataclasses.replace(config, model="match", workdir=str(folder), **defaults)
    finished = run_folder.finished(folder) and not config.overwrite
    if not (finished and manifest.read(folder).flags == first.flags):
        _log.info("The first hop comes first.")
        try:
            train(first)
        except KeyboardInterrupt:
            if config.overwrite and (config.folder / manifest.NAME).exists():
                raise KeyboardInterrupt(
                    f"The earlier run in {config.folder} is kept. The same command starts again."
                ) from None
            raise
    return Trained.load(folder)
