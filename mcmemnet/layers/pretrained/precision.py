"""Computes in bfloat16 where that is faster. A CPU that has to emulate it is far slower."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

import keras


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
