"""Fits the first hop's weights to the labels. Everything here is NumPy."""

from typing import NamedTuple

import numpy as np
import scipy

from mcmemnet.batching.store import Store

_PULL = 0.5
"""How strongly the logits' weights are held near those that they started from."""
_PIECES_A_TOKEN = 1.25


class Example(NamedTuple):
    """The `traits` and `lengths` of one passage's memories, and which of them start an answer."""

    traits: np.ndarray
    lengths: np.ndarray
    right: np.ndarray


def examples_of(store: Store, budget: int) -> list[Example]:
    """Takes the questions that have an answer, and a passage too long to be read whole."""
    examples = []
    for row in range(len(store.column("answer"))):
        batch = store.read(np.array([row]))
        lengths, starts = batch["memory_length"], batch["answer"][0, :, 0] - 1
        if _PIECES_A_TOKEN * lengths.sum() > budget and (starts >= 0).any():
            holders = np.searchsorted(batch["memory_token"], starts[starts >= 0], "right") - 1
            right = np.isin(np.arange(len(lengths)), holders)
            examples.append(Example(batch["memory_traits"].astype(np.float64), lengths, right))
    return examples


def fit(examples: list[Example], start: np.ndarray) -> np.ndarray:
    """Returns the weights of logits under whose softmax the answers' memories are likeliest."""

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradient = _PULL * np.square(weights - start).sum() / 2, _PULL * (weights - start)
        for traits, _, right in examples:
            logits = traits @ weights
            loss += scipy.special.logsumexp(logits) - scipy.special.logsumexp(logits[right])
            gradient += scipy.special.softmax(logits) @ traits
            gradient -= scipy.special.softmax(logits[right]) @ traits[right]
        return loss, gradient

    return scipy.optimize.minimize(loss_and_gradient, start.astype(np.float64), jac=True).x


def found(examples: list[Example], weights: np.ndarray, budget: int) -> int:
    """Counts the questions whose first excerpt would hold the answer, judging pieces by tokens."""
    count = 0
    for traits, lengths, right in examples:
        order = np.argsort(-(traits @ weights), kind="stable")
        middles = _PIECES_A_TOKEN * (np.cumsum(lengths[order]) - lengths[order] / 2)
        count += bool(right[order][middles < budget].any())
    return count
