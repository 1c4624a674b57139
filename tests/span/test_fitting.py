"""What a run fits on validation, on simulated answers."""

import types

import numpy as np
from scipy import special

from mcmemnet.answers.fitted import Fitted
from mcmemnet.answers.span_shapes import PRETRAINED, TAUGHT
from mcmemnet.ragged import MASKED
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


def labelled_by(weights, size, random):
    """Ten spans a question, of which one is right, and two places left over."""
    shapes = random.normal(size=(size, 12, len(weights)))
    right = (shapes[:, :10] @ weights + random.gumbel(size=(size, 10))).argmax(1)
    shapes[:, 10:, 0] = MASKED
    return shapes, np.eye(12)[right]


def test_many_labels_decide_the_weights_of_shapes_and_none_leave_them():
    random = np.random.default_rng(0)
    weights = random.normal(0, 0.5, len(TAUGHT))
    shapes, f1 = labelled_by(weights, 3000, random)
    np.testing.assert_allclose(fitting.fit_shape_weights(shapes, f1), weights, atol=0.1)
    assert fitting.fit_shape_weights(shapes, 0.4 * f1) == list(TAUGHT)


def test_a_few_labels_show_that_a_reader_has_kept_its_pretrained_habits():
    fitted = fitting.fit_shape_weights(*labelled_by(PRETRAINED, 15, np.random.default_rng(0)))
    off = [np.linalg.norm(np.subtract(fitted, each)) for each in (PRETRAINED, TAUGHT)]
    assert off[0] < off[1] / 2
