"""The steps of the network that has only A, as loops that Numba compiles.

They hold the tables as `sparse_sgd` describes. Under the hard rule, a question whose top window is
the answer's has no gradient, so it costs a forward pass alone.
"""

import functools
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

_ROWS_AHEAD = 3
_NUMBERS_IN_A_CACHE_LINE = 16
_NEGLIGIBLE = 1e-12
"""Smaller numbers are dropped, before they become subnormal and slow down every product."""

# Numba's cache holds pickles, so each process compiles afresh. Sums may be reordered.
_compiled = functools.partial(
    numba.njit, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"}
)


def _prefetch_code(_: Any, address: Any) -> Any:
    """LLVM's hint to bring an address into the cache, for reading."""

    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        pointer, number = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        builder.call(hint, [builder.inttoptr(arguments[0], pointer), *map(number, (0, 2, 1))])

    return numba.void(address), emit


_prefetch: Any = intrinsic(_prefetch_code)


@_compiled()
def _ask_for(u: np.ndarray, m: np.ndarray, word: int) -> None:
    """Starts to fetch a word's rows. In large tables, waiting for them is half a step's time."""
    for k in range(0, u.shape[1], _NUMBERS_IN_A_CACHE_LINE):
        _prefetch(u.ctypes.data + word * u.strides[0] + k * u.strides[1])
        _prefetch(m.ctypes.data + word * m.strides[0] + k * m.strides[1])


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
def _number(
    ids: np.ndarray, placed: np.ndarray, place: np.ndarray, words: np.ndarray, count: int
) -> int:
    """Adds the new ones among `ids` to `words[:count]`, and returns how many that then holds.

    `placed` gets each id's place in `words`. `place` is their inverse, and may hold stale entries.
    """
    for i in range(len(ids)):
        for k in range(ids.shape[1]):
            word = ids[i, k]
            if place[word] >= count or words[place[word]] != word:
                place[word], words[count] = count, word
                count += 1
            placed[i, k] = place[word]
    return count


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
    # A step numbers its distinct words. The rest goes by those places, and so stays in the cache.
    place, words = np.zeros(size, np.int32), np.zeros(size, np.int32)
    rows, gradient = np.empty((size, width), np.float32), np.empty((size, width), np.float32)
    moved = np.empty(size, np.bool_)
    placed_queries, placed_memories = np.empty_like(queries), np.empty_like(memories)
    # A question's distinct words, each with its row's product with the query, and its share.
    own, asked_in = np.empty(size, np.int32), np.zeros(size, np.int32)
    product, share = np.empty(size, np.float32), np.empty(size, np.float32)
    query, query_gradient = np.empty(width, np.float32), np.empty(width, np.float32)
    logits = np.empty(len(memories), np.float32)

    for word in range(size):
        _add(u[word], m[word], np.float32(c))
    loss, d_t, mu_t = 0.0, 1.0, 1.0
    for step in range(1, len(cuts)):
        batch = slice(cuts[step - 1], cuts[step])
        read = _number(queries[batch], placed_queries[batch], place, words, 0)
        of_batch = slice(starts[batch.start], starts[batch.stop])
        read = _number(memories[of_batch], placed_memories[of_batch], place, words, read)
        for at in range(read):
            _ask_for(u, m, words[min(at + _ROWS_AHEAD, read - 1)])
            _mix(rows[at], u[words[at]], np.float32(d_t), m[words[at]], np.float32(-c * mu_t))
            moved[at] = False

        for question in range(batch.start, batch.stop):
            first, end, count = starts[question], starts[question + 1], 0
            for i in range(first - 1, end):  # The query, and then each memory.
                for at in placed_queries[question] if i < first else placed_memories[i]:
                    if asked_in[at] <= question:
                        asked_in[at], own[count], share[at] = question + 1, at, 0
                        count += 1
            for k in range(width):
                query[k] = query_gradient[k] = 0
            for at in placed_queries[question]:
                _add(query, rows[at], one)
            for at in own[:count]:
                product[at] = _dot(rows[at], query)
            for i in range(first, end):
                logits[i] = 0
                for at in placed_memories[i]:
                    logits[i] += product[at]
            own_loss = _loss(logits[first:end], candidates[first:end], answers[question], hard)
            if own_loss == 0:
                continue
            loss += weights[question] * own_loss

            for i in range(first, end):
                if abs(logits[i]) > _NEGLIGIBLE:
                    for at in placed_memories[i]:
                        share[at] += weights[question] * logits[i]
            for at in own[:count]:
                if moved[at]:
                    _add(gradient[at], query, share[at])
                else:
                    _mix(gradient[at], query, share[at], query, zero)
                    moved[at] = True
                _add(query_gradient, rows[at], share[at])
            for at in placed_queries[question]:
                _add(gradient[at], query_gradient, one)

        squares = 0.0
        for at in range(read):
            moved[at] = moved[at] and not padding[words[at]]
            if moved[at]:
                squares += float(_dot(gradient[at], gradient[at]))
        length = rate * max_norm / max(np.sqrt(squares), max_norm) if max_norm else rate
        d_t, mu_t = d_t * d, mu_t * mu
        for at in range(read):
            _ask_for(u, m, words[min(at + _ROWS_AHEAD, read - 1)])
            if moved[at]:
                _add(u[words[at]], gradient[at], np.float32(-length * (1 + c) / d_t))
                _add(m[words[at]], gradient[at], np.float32(-length / mu_t))

    of_u, of_m, kept = np.float32(d_t), np.float32(c * mu_t), np.float32(mu_t)
    least = np.float32(_NEGLIGIBLE / mu_t)
    for word in range(size):
        for k in range(width):
            u[word, k] = of_u * u[word, k] - of_m * m[word, k]
            m[word, k] = kept * (m[word, k] if abs(m[word, k]) > least else zero)
    return loss
