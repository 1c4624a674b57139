"""Chooses how a model's weights are updated."""

import keras

from mcmemnet.layers import WindowEmbedding
from mcmemnet.models import EndToEnd, SelfSupervised
from mcmemnet.readers.updates import DenseUpdate, Update
from mcmemnet.readers.window.sparse_sgd import SparseSGD
from mcmemnet.runs.config import Config

_WARM_UP = 0.06
_SLOW_STEPS = 4
"""A step of the rereader takes about a second, and Ctrl-C waits for a run of them."""


def update_for(config: Config, model: keras.Model, steps: int) -> Update:
    """Returns the paper's SGD for its two networks, and else AdamW over `steps` steps."""
    rate, decay, max_norm = map(config.setting, ("learning_rate", "weight_decay", "max_norm"))
    shared = {"weight_decay": decay or None, "global_clipnorm": max_norm or None}
    if config.model not in ("self_supervised", "end_to_end"):
        warm_up = max(1, round(_WARM_UP * steps))
        schedule = keras.optimizers.schedules.CosineDecay(
            rate / warm_up, max(1, steps - warm_up), warmup_target=rate, warmup_steps=warm_up
        )
        update = DenseUpdate(model, keras.optimizers.Adam(schedule, **shared))
        if config.model == "reread":
            update.longest_run = _SLOW_STEPS
        return update
    # A subclass may have other weights, or read the tables in other ways.
    if type(model) in (SelfSupervised, EndToEnd) and SparseSGD.suits(rate, config.momentum, decay):
        return SparseSGD(tables_of(model), rate, config.momentum, decay, max_norm)
    return DenseUpdate(model, keras.optimizers.SGD(float(rate), float(config.momentum), **shared))


def tables_of(model: keras.Model) -> list[WindowEmbedding]:
    return [layer for layer in model.layers if isinstance(layer, WindowEmbedding)]
