"""Finds the documents that are nearly the same text, such as a draft and its signed version."""

from collections.abc import Sequence

import numpy as np

from mcmemnet.tables.column_reader.cache import Arrays
from mcmemnet.tables.column_reader.prepared import Prepared
from mcmemnet.tables.column_reader.windows.words import words_of

_SHARED = 0.75
"""Near copies share this much of their runs of three words (a Jaccard index)."""
_SKETCH = 128


def groups_of(documents: Sequence[Prepared], shared: float = _SHARED) -> list[int]:
    """Numbers the documents from 0, giving near copies, and copies of those, the same number."""
    sketches = np.array([one.features(_sketch)["least"] for one in documents])
    groups = np.arange(len(documents))
    for number, sketch in enumerate(sketches):
        is_copy = (sketches[: number + 1] == sketch).mean(axis=1) >= shared
        joined = groups[: number + 1][is_copy]
        groups[np.isin(groups, joined)] = joined.min()
    return np.unique(groups, return_inverse=True)[1].tolist()


def _sketch(document: Prepared) -> Arrays:
    """MinHash: two texts agree on each `least` with a chance that is their Jaccard index."""
    words = np.pad(document.features(words_of)["whole"], (0, 3))
    runs = (words[:-2] * np.uint32(31) + words[1:-1]) * np.uint32(31) + words[2:]
    runs = runs[: max(len(runs) - 1, 1)]
    multipliers = np.random.default_rng(0).integers(2**32, size=_SKETCH, dtype=np.uint32) | 1
    return {"least": np.array([(runs * multiplier).min() for multiplier in multipliers])}
