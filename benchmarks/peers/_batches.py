"""Padded batches of windows for the peers, in NumPy alone: they may run in another environment."""

import collections
import tarfile
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

VOCABULARY, BATCH, BATCHES = 25_000, 32, 100
Batch = tuple[np.ndarray, np.ndarray, np.ndarray]
"""Memories `[B, M, 5]`, padded with 0; the question `[B, 5]`; the answer's id `[B]`."""


def read_batches(archive: str) -> list[Batch]:
    """Takes batches of training questions from all over an archive in the official layout."""
    files = []
    with tarfile.open(archive, "r|gz") as members:
        for member in members:
            if "/training/" in member.name and (file := members.extractfile(member)):
                files.append(file.read())
    chosen = np.random.default_rng(0).choice(len(files), BATCH * BATCHES, replace=False)
    parts = [[part.split() for part in files[at].decode().split("\n\n")[1:4]] for at in chosen]
    counts = collections.Counter(word for passage, _, _ in parts for word in passage)
    id_of = {word: id for id, (word, _) in enumerate(counts.most_common(VOCABULARY - 2), 2)}

    def windows(words: Sequence[str], centre: str) -> np.ndarray:
        ids = np.pad([id_of.get(word, 1) for word in words], 2)
        centred = [word.startswith(centre) for word in words]
        return np.lib.stride_tricks.sliding_window_view(ids, 5)[centred]

    batches = []
    for first in range(0, len(parts), BATCH):
        passages, questions, answers = zip(*parts[first : first + BATCH], strict=True)
        memories = [windows(passage, "@entity") for passage in passages]
        most = max(map(len, memories))
        batches.append(
            (
                np.stack([np.pad(each, [(0, most - len(each)), (0, 0)]) for each in memories]),
                np.stack([windows(question, "@placeholder")[0] for question in questions]),
                np.array([id_of.get(answer, 1) for [answer] in answers]),
            )
        )
    return batches


def print_speed(step: Callable[..., Any], batches: Sequence[Iterable[Any]]) -> None:
    """Prints the questions a second of a pass over the batches, after one to warm up."""
    for _ in range(2):
        start = time.perf_counter()
        for batch in batches:
            step(*batch)
    print(BATCH * len(batches) / (time.perf_counter() - start))
