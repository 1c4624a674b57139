import numpy as np
import pytest
import tensorflow as tf

from mcmemnet import ragged


@pytest.mark.parametrize("group", [[0, 0, 2, 2, 2], [2, 0, 2, 1, 0], [1], []])
def test_groups_sum_and_spread_as_a_matrix_of_members_does(group):
    random = np.random.default_rng(0)
    members = np.eye(4)[group]
    items, rows = (tf.constant(random.normal(size=(n, 3))) for n in (len(group), 4))
    groups = ragged.Groups(tf.constant(group, tf.int32), tf.constant(4))
    with tf.GradientTape(persistent=True) as tape:
        tape.watch([items, rows])
        total, spread = groups.total(items), groups.spread(rows)
    for summed in (total, tape.gradient(spread, rows, items)):
        np.testing.assert_allclose(summed, members.T @ items.numpy())
    for copied in (spread, tape.gradient(total, items, rows)):
        np.testing.assert_allclose(copied, members @ rows.numpy())
