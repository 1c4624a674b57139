"""The second hop: the converted encoder, in ONNX Runtime."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from mcmemnet.reading.pieces import Pair

_MOST_THREADS = 8
"""One excerpt is too little work to share among more."""


def thread_count() -> int:
    """Returns OMP_NUM_THREADS, or else about the number of cores that this process may use."""
    asked = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    if asked.isdecimal() and int(asked):
        return int(asked)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_THREADS)


def session_of(model: Path | bytes, threads: int) -> Any:
    """Returns an `onnxruntime.InferenceSession`."""
    # Its official builds report their use to Microsoft, unless this is set before they load.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # In case the caller's program imported it first.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Idle threads would otherwise keep a core busy while Python has work for it.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # That fused operator takes four times as long as the two that it replaces.
    return onnxruntime.InferenceSession(
        model, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )


def inputs_of(pair: Pair, words: np.ndarray) -> dict[str, np.ndarray]:
    """Returns the graph's inputs, given the table of the pieces' vectors."""
    return {
        "words": words[pair.ids][None],
        "segments": np.array([pair.segments], np.int64),
        "positions": np.arange(len(pair.ids), dtype=np.int64)[None],
    }


class Encoder:
    """Threads may use it side by side.

    Attributes:
        words: `[V, H]`, each piece's vector. It stays on disk but for the rows that are used.
    """

    def __init__(self, graph: Path, words: Path) -> None:
        self.threads, self.words = thread_count(), np.load(words, mmap_mode="r")
        self._session = session_of(graph, self.threads)

    def logits(self, pair: Pair) -> np.ndarray:
        """Returns `[L, 2]`: for each piece, the logits that the answer starts and ends there.

        Excerpts are never batched. In 8 bits a batch would share one scale, and an answer would
        depend on its neighbours.
        """
        return self._session.run(None, inputs_of(pair, self.words))[0][0]
