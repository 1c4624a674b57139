"""Fits the first hop's weights to the labels. Everything here is NumPy."""

from typing import NamedTuple

import numpy as np
import scipy

from mcmemnet.answers import span_rules
from mcmemnet.batching.store import Store
from mcmemnet.evaluation.confidence import fit_logistic

_PULL = 0.5
"""How strongly the logits' weights are held near those that they started from."""
_PIECES_A_TOKEN = 1.25
_FEWEST_OF_A_KIND = 20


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


def fit_prior(store: Store) -> list[float] | None:
    """Returns weights for `span_rules.prior_of`, if enough labels have an answer and enough none.

    The prior is 0 for a usual question, since the encoder learns how many have an answer.
    """
    has_answer = store.column("answer")[:, 0, 0] > 0
    if min(has_answer.sum(), (~has_answer).sum()) < _FEWEST_OF_A_KIND:
        return None
    traits = np.zeros((len(has_answer), 2))
    for row in range(len(traits)):
        batch = store.read(np.array([row]), names=("memory_traits", "memory_length"))
        tokens = np.clip(batch["memory_length"].sum(), 1, span_rules.LONGEST_FOR_PRIOR)
        traits[row] = batch["memory_traits"][:, 0].max(initial=0), np.log(tokens)
    mean, spread = traits.mean(0), traits.std(0) + 1e-3
    weights = fit_logistic((traits - mean) / spread, has_answer, span_rules.NO_PRIOR)[:2] / spread
    return [*weights.tolist(), -float(weights @ mean)]
