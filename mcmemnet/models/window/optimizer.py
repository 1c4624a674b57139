"""The paper's optimiser."""

import importlib.util
from collections.abc import Mapping
from typing import Any

import keras

from mcmemnet.layers.window_embedding import tables_of
from mcmemnet.models.updates import DenseUpdate, Update, decay_and_cap
from mcmemnet.models.window.sparse_sgd import SparseSGD

_STEPS_THAT_REPAY_COMPILING = 1500


def sgd(model: keras.Model, flags: Mapping[str, Any], steps: int) -> Update:
    """SGD with momentum, which for our own two networks touches only the rows that it must."""
    rate, momentum, decay = flags["learning_rate"], flags["momentum"], flags["weight_decay"]
    # Not inherited: a subclass may have other weights, or read the tables in other ways.
    only_tables = vars(type(model)).get("reads_each_table_once", False)
    if not (only_tables and SparseSGD.suits(rate, momentum, decay)):
        stock = keras.optimizers.SGD(float(rate), float(momentum), **decay_and_cap(flags))
        return DenseUpdate(model, stock)
    settings = tables_of(model), rate, momentum, decay, flags["max_norm"]
    can_compile = model.only_multiplies and flags["objective"] in ("hard", "summed") and momentum
    if can_compile and steps >= _STEPS_THAT_REPAY_COMPILING and importlib.util.find_spec("numba"):
        from mcmemnet.models.window.compiled_sgd import CompiledSGD

        return CompiledSGD(*settings, objective=flags["objective"])
    return SparseSGD(*settings)
