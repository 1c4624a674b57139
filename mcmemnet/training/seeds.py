"""Makes a run's random choices follow from its seed alone."""

import contextlib
import random
from collections.abc import Iterator

import keras
from keras.src.random import seed_generator


@contextlib.contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Within it, Keras draws the seeds of layers from a generator that nothing else uses.

    Left alone it draws them from the global `random`, and so may any other thread, such as a Dask
    worker's, at moments that never repeat. Keras has no setting for this.
    """
    keras.utils.set_random_seed(seed)
    shared, seed_generator.python_random = seed_generator.python_random, random.Random(seed)
    try:
        yield
    finally:
        seed_generator.python_random = shared
