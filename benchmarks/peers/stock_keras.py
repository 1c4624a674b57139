"""Times the bag model with Keras's own Embedding and SGD. Arguments: ARCHIVE WIDTH."""

import sys

import keras
import tensorflow as tf
from _batches import VOCABULARY, print_speed, read_batches


def main(archive: str, width: str) -> None:
    table = keras.layers.Embedding(VOCABULARY, int(width))
    table.build(None)
    optimizer = keras.optimizers.SGD(1e-3, momentum=0.9, weight_decay=1e-4)
    optimizer.build(table.weights)

    def step(memories: tf.Tensor, question: tf.Tensor, answer: tf.Tensor) -> None:
        centres = memories[..., 2]
        with tf.GradientTape() as tape:
            bags, query = (tf.reduce_sum(table(ids), -2) for ids in (memories, question))
            logits = tf.linalg.matvec(bags, query) - 1e9 * tf.cast(centres == 0, tf.float32)
            target = tf.argmax(logits - 1e9 * tf.cast(centres != answer[:, None], tf.float32), 1)
            loss = tf.nn.sparse_softmax_cross_entropy_with_logits(target, logits)
        optimizer.apply(tape.gradient(loss, table.weights))

    batches = [[tf.constant(part, tf.int32) for part in batch] for batch in read_batches(archive)]
    specs = [tf.TensorSpec([None] * part.ndim, tf.int32) for part in batches[0]]
    print_speed(tf.function(step, specs), batches)


if __name__ == "__main__":
    main(*sys.argv[1:])
