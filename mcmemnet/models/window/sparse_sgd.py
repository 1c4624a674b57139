"""SGD with momentum and weight decay that touches only the rows that a batch reads.

Keras's step, with d = 1 - rate × decay, rewrites every row:

    m ← μ m - rate g        w ← d w + m

In terms of u = w + c m, where c = μ / (d - μ), the two no longer feed each other:

    m ← μ m - rate g        u ← d u - (1 + c) rate g

So during a run of steps the tables hold u / dᵗ and m / μᵗ. A row without a gradient keeps those
values, a row with one takes an addition, and any row's w can be read at any step t.
"""

import functools
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import tensorflow as tf

from mcmemnet.layers import WindowEmbedding
from mcmemnet.models.updates import Update

_SMALLEST_SCALE = 1e-24
_BLOCK = 200_000


class _Read(NamedTuple):
    """The distinct rows that a step reads of one table: as they are held, and as weights."""

    ids: tf.Tensor
    u: tf.Tensor
    m: tf.Tensor
    rows: tf.Tensor


class SparseSGD(Update):
    """Gives the weights of `keras.optimizers.SGD` with `global_clipnorm`, up to rounding.

    Args:
        layers: Each is read once in a step, and the model has no other weights.
        rate: The learning rate.
        momentum: μ.
        decay: Decoupled weight decay.
        max_norm: Cap on the norm of a step's gradient, or 0 for none.
    """

    def __init__(
        self,
        layers: Sequence[WindowEmbedding],
        rate: float,
        momentum: float,
        decay: float,
        max_norm: float,
    ) -> None:
        self._layers, self._rate, self._max_norm = layers, rate, max_norm
        self._mu, self._d = momentum, 1 - rate * decay
        self._c = momentum / (self._d - momentum)
        self._tables = [layer.table.value for layer in layers]
        self.variables = [tf.Variable(tf.zeros_like(table)) for table in self._tables if momentum]
        if (fastest := momentum or self._d) < 1:
            self.longest_run = max(1, min(500, int(math.log(_SMALLEST_SCALE, fastest))))
        # A step is one chain of short ops, and handing those between threads only delays them.
        # This executor is made for graphs on one device.
        if len(tf.config.list_logical_devices()) == 1:
            self.executor = "SINGLE_THREADED_EXECUTOR"

    @staticmethod
    def suits(rate: float, momentum: float, decay: float) -> bool:
        """Whether c is small enough for u - c m to keep its precision."""
        return 1 - rate * decay - momentum > 0.005

    def begin(self) -> None:
        for table in range(len(self.variables)):
            self._mix(table, 1.0, self._c, 1.0)

    def end(self, steps: tf.Tensor) -> None:
        d_t, mu_t = self._scales(steps)
        for table in range(len(self._tables)):
            self._mix(table, d_t, -self._c * mu_t, mu_t)

    def step(self, loss_of: Callable[[], tf.Tensor], number: tf.Tensor) -> tf.Tensor:
        d_t, mu_t = self._scales(number)
        read: dict[int, _Read] = {}

        def current_rows(table: int, ids: tf.Tensor) -> tf.Tensor:
            with tape.stop_recording():
                u = tf.gather(self._tables[table], ids)
                m = tf.gather(self.variables[table], ids) if self._mu else 0.0
                rows = u * d_t - m * (self._c * mu_t)
            tape.watch(rows)
            read[table] = _Read(ids, u, m, rows)
            return rows

        for table, layer in enumerate(self._layers):
            layer.reader = functools.partial(current_rows, table)
        try:
            with tf.GradientTape(watch_accessed_variables=False) as tape:
                loss = loss_of()
        finally:
            for layer in self._layers:
                layer.reader = None
        gradients = tape.gradient(loss, [each.rows for each in read.values()])
        gradients = [tf.convert_to_tensor(gradient) for gradient in gradients]

        rate = self._rate
        if self._max_norm:
            rate *= self._max_norm / tf.maximum(tf.linalg.global_norm(gradients), self._max_norm)
        # Whole rows are copied back, because `scatter_sub` is several times slower.
        for (table, (ids, u, m, _)), gradient in zip(read.items(), gradients, strict=True):
            u -= gradient * (rate * (1 + self._c) / (d_t * self._d))
            self._tables[table].scatter_update(tf.IndexedSlices(u, ids))
            if self._mu:
                m -= gradient * (rate / (mu_t * self._mu))
                self.variables[table].scatter_update(tf.IndexedSlices(m, ids))
        return loss

    def _scales(self, steps: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """Returns dᵗ and μᵗ. d is too close to 1 to be raised to a power in float32."""
        powers = tf.constant([self._d, self._mu], tf.float64) ** tf.cast(steps, tf.float64)
        d_t, mu_t = tf.unstack(tf.cast(powers, tf.float32))
        return d_t, mu_t

    def _mix(self, table: int, own: tf.Tensor, added: tf.Tensor, kept: tf.Tensor) -> None:
        """Sets table ← own × table + added × m and m ← kept × m, in blocks that stay in cache."""
        weights = self._tables[table]
        size, block = weights.shape[0], max(1, _BLOCK // weights.shape[1])

        def mix(first: tf.Tensor) -> list[tf.Tensor]:
            ids = tf.range(first, tf.minimum(first + block, size))
            rows = tf.gather(weights, ids) * own
            if self._mu:
                momenta = tf.gather(self.variables[table], ids)
                rows += momenta * added
                self.variables[table].scatter_update(tf.IndexedSlices(momenta * kept, ids))
            weights.scatter_update(tf.IndexedSlices(rows, ids))
            return [first + block]

        tf.while_loop(lambda first: first < size, mix, [0], parallel_iterations=1)
