"""`SparseSGD` for the paper's own network, with a whole run of steps in one compiled call."""

import numpy as np
import tensorflow as tf

from mcmemnet.batching.batch import Batch
from mcmemnet.readers.window.compiled_steps import take_steps
from mcmemnet.readers.window.sparse_sgd import SparseSGD


class CompiledSGD(SparseSGD):
    """Gives the weights of `SparseSGD`, with momentum, for a bag of words under the hard rule."""

    def all_steps(self, batches: Batch, cuts: tf.Tensor) -> tf.Tensor:
        settings = float(self._rate), self._mu, self._d, self._c, float(self._max_norm)

        def run(*arrays: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.float32]:
            # These may be the variables' own memory, which is harmless: they take the result.
            u, m = (np.require(table, requirements="W") for table in arrays[:2])
            return u, m, np.float32(take_steps(u, m, settings, *arrays[2:]))

        [table], [momentum] = self._tables, self.variables
        starts = tf.concat([[0], tf.cumsum(batches["memory_count"])], 0)
        inputs = [table, momentum, batches["memory_window"], batches["memory_candidate"], starts]
        inputs += [batches["window"], batches["answer"], batches["weight"], cuts]
        u, m, loss = tf.numpy_function(run, inputs, [tf.float32] * 3)
        table.assign(u)
        momentum.assign(m)
        return loss
