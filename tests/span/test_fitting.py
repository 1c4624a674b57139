"""`--min_precision` on simulated answers."""

import types

import numpy as np
from scipy import special

from mcmemnet.answers.fitted import Fitted
from mcmemnet.tasks.span import fitting


def simulated(size, random):
    traits = random.normal([0.5, 2.5, 1], [0.5, 1, 1], (size, 3))
    right = random.random(size) < special.expit(1.5 * traits[:, 1] - 0.5 * traits[:, 2] - 1.5)
    pick = types.SimpleNamespace(traits=traits, margin=10 * traits[:, 0])
    scored = np.ones(size, bool)
    return types.SimpleNamespace(pick=pick, right=right, scored=scored, silence=0.0 * right)


def test_the_promised_precision_is_kept_on_new_questions():
    random, broken, coverage = np.random.default_rng(0), [], []
    new = simulated(20_000, random)
    for _ in range(40):
        labelled = simulated(300, random)
        fitted = fitting.fit_confidence(labelled, Fitted(always_answer=True))
        fitted, refusal = fitting.keep_precision(labelled, fitted, 0.9)
        logits = new.pick.traits @ fitted.span_weights[:-1] + fitted.span_weights[-1]
        given = special.expit(logits) >= fitted.least_confidence
        if not refusal:
            broken.append(new.right[given].mean() < 0.9)
            coverage.append(given.mean())
    assert new.right.mean() < 0.85 and len(broken) > 25
    assert sum(broken) <= 0.1 * 40 and np.mean(coverage) > 0.35
