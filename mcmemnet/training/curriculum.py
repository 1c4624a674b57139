"""Chapters from easy to hard, and the mask of equation 5."""

import numpy as np


def chapters_of(difficulty: np.ndarray, chapters: int, order: str, seed: int) -> np.ndarray:
    """Ranks the questions, and returns each one's chapter c(n) among equal chapters from 0.

    Args:
        difficulty: `[N]`; higher is harder.
        chapters: M.
        order: "easy_first", or the controls "hard_first" and "random".
        seed: For the random order.
    """
    if order == "random":
        rank = np.random.default_rng(seed).permutation(len(difficulty))
    else:
        key = difficulty if order == "easy_first" else -difficulty
        rank = np.argsort(np.argsort(key, kind="stable"))
    return rank * chapters // max(len(rank), 1)


def in_play(chapter: np.ndarray, epoch: int, epochs: int, chapters: int) -> np.ndarray:
    """Equation 5's indicator, epoch >= c(n) × epochs per chapter, with epochs counted from 0."""
    return epoch * chapters >= chapter * epochs
