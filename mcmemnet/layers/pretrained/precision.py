"""Computes in bfloat16 where that is faster. A CPU that has to emulate it is far slower."""

import contextlib
import os
import timeit
from collections.abc import Iterator
from pathlib import Path

import keras
import tensorflow as tf

_CLEARLY_FASTER = 1.3
"""What the dense layers must gain, since bfloat16 adds padding and casts around them."""


@contextlib.contextmanager
def fastest(*layers: keras.Layer) -> Iterator[None]:
    """What is traced within it runs `layers` in bfloat16, if oneDNN is on and the CPU has it.

    The weights stay in float32. Answers then depend a little on the machine, so they use it only
    when the user asks.
    """
    parts = [part for layer in layers for part in layer._flatten_layers()] if has_bfloat16() else []
    for part in parts:
        part.dtype_policy = "mixed_bfloat16"
    try:
        yield
    finally:
        for part in parts:
            part.dtype_policy = "float32"


def has_bfloat16() -> bool:
    cpu = Path("/proc/cpuinfo")
    native = cpu.exists() and {"avx512_bf16", "amx_bf16"} & set(cpu.read_text().split())
    # TensorFlow turns oneDNN on by itself for such a CPU.
    one_dnn = os.environ.get("TF_ENABLE_ONEDNN_OPTS", "1").lower() not in ("0", "false")
    return bool(native) and one_dnn


def speeds_up_answers() -> bool:
    """Times a dense layer on one excerpt. A processor may have bfloat16 and still gain nothing."""
    if not has_bfloat16():
        return False
    states, kernel = tf.ones([128, 384]), tf.ones([384, 1536])

    def seconds(dtype: tf.DType) -> float:
        def dense() -> tf.Tensor:  # The weights are stored in float32, and cast at each call.
            return tf.cast(states, dtype) @ tf.cast(kernel, dtype)

        return min(timeit.repeat(dense, number=1, repeat=5))

    return seconds(tf.float32) > _CLEARLY_FASTER * seconds(tf.bfloat16)
