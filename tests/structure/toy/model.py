import keras
import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.models import base
from mcmemnet.models.updates import DenseUpdate


@keras.saving.register_keras_serializable("tests")
class Toy(base.MemoryModel):
    """Learns what it is worth that a word near a mention is also near the blank."""

    def __init__(self, vocabulary_size, reach=1, **kwargs):
        super().__init__(**kwargs)
        self.reach = reach
        self.worth = self.add_weight((2 * reach + 1,), "zeros")

    def features(self, batch):
        row = batch["memory_row"]
        mention, blank = (
            ragged.windows(batch[f"{axis}_stem"], batch[f"{axis}_count"], row, centre, self.reach)
            for axis, centre in [
                ("token", batch["memory_token"]),
                ("query", tf.gather(batch["blank"], row)),
            ]
        )
        return base.kept_for_scores(batch) | {"memory_same": tf.cast(mention == blank, tf.float32)}

    def score(self, features, training=False):
        return base.scores(features, tf.reduce_sum(features["memory_same"] * self.worth, 1))


def adagrad(model, flags, steps):
    print(f"Adagrad at {flags['learning_rate']} for {steps} steps")
    return DenseUpdate(model, keras.optimizers.Adagrad(flags["learning_rate"]))
