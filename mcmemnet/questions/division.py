"""Divides passages among splits, where the user's files don't."""

import collections
from collections.abc import Iterable, Mapping, Sequence

from mcmemnet.core.hashes import passage_key

HELD_OUT_SHARE = 0.1
_MOST_HELD_OUT_IN_FORMAT_1 = 500


def divide(
    keys: Iterable[str], held_out: Sequence[str], seed: int, settled: Mapping[str, str]
) -> dict[str, str]:
    """Returns the split of each passage.

    A passage's own hash decides, so it keeps its split whatever else the file holds. Only if that
    leaves a split empty, as it may in a tiny file, does another split give up one passage.

    Args:
        keys: The `passage_key` of each passage.
        held_out: The splits that take a tenth each. The rest is for training.
        seed: Chooses among the possible divisions.
        settled: The splits of those passages that have one already.
    """
    draws = {key: _draw(key, seed) for key in keys}
    splits = {}
    for key in draws:
        splits[key] = settled.get(key) or own_split(key, held_out, seed)
    needed = ("train", *held_out)
    for at, split in enumerate(needed):
        sizes = collections.Counter(splits.values())
        if sizes[split]:
            continue
        spare = [
            key
            for key, its_split in splits.items()
            if key not in settled and (sizes[its_split] > 1 or its_split in needed[at:])
        ]
        if spare:
            splits[(max if split == "train" else min)(spare, key=draws.__getitem__)] = split
    return splits


def own_split(key: str, held_out: Sequence[str], seed: int = 0) -> str:
    """Returns the split that a passage's hash gives it."""
    draw = _draw(key, seed)
    tenth = int(int(draw, 16) / 16 ** len(draw) / HELD_OUT_SHARE)
    return held_out[tenth] if tenth < len(held_out) else "train"


def divide_by_rank(keys: Iterable[str], held_out: Sequence[str], seed: int) -> dict[str, str]:
    """Divides as runs of format 1 did: exactly a tenth each, which shifts as a file grows."""
    order = sorted(set(keys), key=lambda key: _draw(key, seed))
    size = min(max(round(HELD_OUT_SHARE * len(order)), 1), _MOST_HELD_OUT_IN_FORMAT_1)
    splits = (split for split in held_out for _ in range(size))
    return dict.fromkeys(order, "train") | dict(zip(order[1:], splits, strict=False))


def _draw(key: str, seed: int) -> str:
    return passage_key(f"{seed}:{key}")
