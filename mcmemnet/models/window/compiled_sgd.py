"""`SparseSGD` for the network that has only A, with a whole run of steps in one compiled call."""

from typing import Any

import numpy as np
import tensorflow as tf

from mcmemnet.batching.batch import Batch
from mcmemnet.models.window.compiled_steps import take_steps
from mcmemnet.models.window.sparse_sgd import SparseSGD


class CompiledSGD(SparseSGD):
    """Gives the weights of `SparseSGD`, with momentum, under the `hard` or `summed` objective."""

    def __init__(self, *args: Any, objective: str) -> None:
        super().__init__(*args)
        self._hard = objective == "hard"

    def all_steps(self, batches: Batch, cuts: tf.Tensor) -> tf.Tensor:
        [layer], [table], [momentum] = self._layers, self._tables, self.variables
        settings = float(self._rate), self._mu, self._d, self._c, float(self._max_norm)
        padding = layer.is_padding(np.arange(table.shape[0]))

        def run(*arrays: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.float32]:
            # These may be the variables' own memory, which is harmless: they take the result.
            u, m = (np.require(each, requirements="W") for each in arrays[:2])
            return u, m, np.float32(take_steps(u, m, settings, self._hard, padding, *arrays[2:]))

        memories, queries = (layer.row_ids(batches[name]) for name in ("memory_window", "window"))
        starts = tf.concat([[0], tf.cumsum(batches["memory_count"])], 0)
        inputs = [table, momentum, memories, batches["memory_candidate"], starts, queries]
        inputs += [batches["answer"], batches["weight"], cuts]
        u, m, loss = tf.numpy_function(run, inputs, [tf.float32] * 3)
        table.assign(u)
        momentum.assign(m)
        return loss
