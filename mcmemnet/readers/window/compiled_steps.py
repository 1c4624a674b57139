"""The steps of the network that has only A, as loops that Numba compiles.

They hold the tables as `sparse_sgd` describes. Under the hard rule, a question whose top window is
the answer's has no gradient, so it costs a forward pass alone.
"""

import functools

import numba
import numpy as np

_NEGLIGIBLE = 1e-12
"""Smaller numbers are dropped, before they become subnormal and slow down every product."""

# Numba's cache holds pickles, so each process compiles afresh. Sums may be reordered.
_compiled = functools.partial(
    numba.njit, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"}
)


@_compiled()
def _dot(a: np.ndarray, b: np.ndarray) -> np.float32:
    total = np.float32(0)
    for k in range(len(a)):
        total += a[k] * b[k]
    return total


@_compiled()
def _add(to: np.ndarray, row: np.ndarray, times: np.float32) -> None:
    for k in range(len(to)):
        to[k] += times * row[k]


@_compiled()
def _mix(to: np.ndarray, a: np.ndarray, of_a: np.float32, b: np.ndarray, of_b: np.float32) -> None:
    for k in range(len(to)):
        to[k] = of_a * a[k] + of_b * b[k]


@_compiled()
def _loss(logits: np.ndarray, candidates: np.ndarray, answer: int, hard: bool) -> float:
    """Returns a question's loss. If that isn't 0, `logits` become the loss's gradient by them."""
    top, support = 0, 0
    for i in range(len(logits)):
        if logits[i] > logits[top]:
            top = i
        is_first = candidates[support] != answer
        if candidates[i] == answer and (is_first or logits[i] > logits[support]):
            support = i
    if hard and support == top:
        return 0.0 * logits[top]  # Weights that are no longer finite must show in the loss.
    greatest, greatest_own, total, total_own = logits[top], logits[support], 0.0, 0.0
    for i in range(len(logits)):
        total += np.exp(logits[i] - greatest)
        if i == support or (not hard and candidates[i] == answer):
            total_own += np.exp(logits[i] - greatest_own)
    for i in range(len(logits)):
        chance = np.exp(logits[i] - greatest) / total
        if i == support or (not hard and candidates[i] == answer):
            chance -= np.exp(logits[i] - greatest_own) / total_own
        logits[i] = chance
    return np.log(total / total_own) + (greatest - greatest_own)


@_compiled()
def take_steps(
    u: np.ndarray,
    m: np.ndarray,
    settings: tuple[float, float, float, float, float],
    hard: bool,
    padding: np.ndarray,
    memories: np.ndarray,
    candidates: np.ndarray,
    starts: np.ndarray,
    queries: np.ndarray,
    answers: np.ndarray,
    weights: np.ndarray,
    cuts: np.ndarray,
) -> float:
    """Takes a step on each batch, and returns the summed loss.

    Args:
        u, m: `[V, p]`, the weights and their momentum. Both are changed in place.
        settings: The learning rate, μ, d, c, and the cap on a gradient's norm or 0.
        hard: Whether the objective is `hard` or `summed`.
        padding: `[V]`, true for the rows that take no gradient.
        memories: `[M, W]` ids, and `candidates [M]` the candidate of each.
        starts: `[N + 1]`, the bounds between the questions' memories.
        queries: `[N, W]` ids, with `answers [N]` and `weights [N]` in the loss.
        cuts: `[S + 1]`, the bounds between the batches' questions.
    """
    rate, mu, d, c, max_norm = settings
    size, width = u.shape
    one, zero = np.float32(1), np.float32(0)
    # A step's distinct words have places in `rows`, and those with a gradient in `gradient` too.
    rows, gradient = np.empty((size, width), np.float32), np.empty((size, width), np.float32)
    place, gradient_place = np.empty(size, np.int32), np.empty(size, np.int32)
    read_in, moved_in = np.zeros(size, np.int32), np.zeros(size, np.int32)
    moved = np.empty(size, np.int32)
    # A question's distinct words, each with its row's product with the query, and its share.
    words, asked_in = np.empty(size, np.int32), np.zeros(size, np.int32)
    product, share = np.empty(size, np.float32), np.empty(size, np.float32)
    query, query_gradient = np.empty(width, np.float32), np.empty(width, np.float32)
    logits = np.empty(len(memories), np.float32)

    for word in range(size):
        _add(u[word], m[word], np.float32(c))
    loss, d_t, mu_t = 0.0, 1.0, 1.0
    for step in range(1, len(cuts)):
        read_count = moved_count = 0
        for question in range(cuts[step - 1], cuts[step]):
            first, end, count = starts[question], starts[question + 1], 0
            for i in range(first - 1, end):  # The query, and then each memory.
                for word in queries[question] if i < first else memories[i]:
                    if asked_in[word] <= question:
                        asked_in[word], words[count], share[word] = question + 1, word, 0
                        count += 1
            for word in words[:count]:
                if read_in[word] < step:
                    read_in[word], place[word] = step, read_count
                    _mix(rows[read_count], u[word], np.float32(d_t), m[word], np.float32(-c * mu_t))
                    read_count += 1
            for k in range(width):
                query[k] = query_gradient[k] = 0
            for word in queries[question]:
                _add(query, rows[place[word]], one)
            for word in words[:count]:
                product[word] = _dot(rows[place[word]], query)
            for i in range(first, end):
                logits[i] = 0
                for word in memories[i]:
                    logits[i] += product[word]
            own_loss = _loss(logits[first:end], candidates[first:end], answers[question], hard)
            if own_loss == 0:
                continue
            loss += weights[question] * own_loss

            for i in range(first, end):
                if abs(logits[i]) > _NEGLIGIBLE:
                    for word in memories[i]:
                        share[word] += weights[question] * logits[i]
            for word in words[:count]:
                if moved_in[word] < step:
                    moved_in[word], gradient_place[word] = step, moved_count
                    moved[moved_count] = word
                    _mix(gradient[moved_count], query, share[word], query, zero)
                    moved_count += 1
                else:
                    _add(gradient[gradient_place[word]], query, share[word])
                _add(query_gradient, rows[place[word]], share[word])
            for word in queries[question]:
                _add(gradient[gradient_place[word]], query_gradient, one)

        squares = 0.0
        for at in range(moved_count):
            if not padding[moved[at]]:
                squares += float(_dot(gradient[at], gradient[at]))
        length = rate * max_norm / max(np.sqrt(squares), max_norm) if max_norm else rate
        d_t, mu_t = d_t * d, mu_t * mu
        for at in range(moved_count):
            if not padding[moved[at]]:
                _add(u[moved[at]], gradient[at], np.float32(-length * (1 + c) / d_t))
                _add(m[moved[at]], gradient[at], np.float32(-length / mu_t))

    of_u, of_m, kept = np.float32(d_t), np.float32(c * mu_t), np.float32(mu_t)
    least = np.float32(_NEGLIGIBLE / mu_t)
    for word in range(size):
        for k in range(width):
            u[word, k] = of_u * u[word, k] - of_m * m[word, k]
            m[word, k] = kept * (m[word, k] if abs(m[word, k]) > least else zero)
    return loss
