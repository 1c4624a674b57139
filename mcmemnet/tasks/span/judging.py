"""Sets the spans that a reader found against the labels."""

from collections.abc import Iterator

import numpy as np
import tensorflow as tf

from mcmemnet.answers.span_answer import RIGHT_F1
from mcmemnet.answers.status import Status
from mcmemnet.batching.store import Arrays, Store
from mcmemnet.evaluation import overlap
from mcmemnet.tasks.span import decoding

_BLOCK = 256


class Judged:
    """The span chosen for each of N questions, and what giving it, or nothing, would score.

    Attributes:
        pick: As NumPy arrays.
        scored: Whether the question has a label and could be read. The others score 0.
        has_answer: Whether its label is an answer.
        text, f1, exact: Of the span.
        silence: What an empty answer scores: 0 or 1.
    """

    def __init__(
        self, predictions: Arrays, store: Store, rows: np.ndarray, weights: list[float]
    ) -> None:
        blocks = [
            decoding.choose(
                tf.constant(predictions["spans"][at : at + _BLOCK]),
                tf.constant(predictions["shapes"][at : at + _BLOCK]),
                weights,
            )
            for at in range(0, len(rows), _BLOCK)
        ]
        self.pick = decoding.Pick(*map(np.concatenate, zip(*blocks, strict=True)))
        self.readable = store.column("status")[rows] == Status.OK
        self.labelled = store.column("labelled")[rows]
        self.scored = self.readable & self.labelled
        self.has_answer = store.column("accepted_count")[rows] > 0
        picked = _texts(store, rows, self.pick.span[:, None])
        texts = [(text, accepted) for (text,), accepted in picked]
        self.text = np.array([text for text, _ in texts], object)
        marks = [
            (
                overlap.f1(text, accepted),
                overlap.exact_match(text, accepted),
                overlap.f1("", accepted),
            )
            for text, accepted in texts
        ]
        f1, exact, silence = np.array(marks).T
        self.f1, self.exact, self.silence = (
            f1 * self.scored,
            exact * self.scored,
            silence * self.labelled,
        )

    @property
    def right(self) -> np.ndarray:
        return self.f1 >= RIGHT_F1


def credits(predictions: Arrays, store: Store, rows: np.ndarray) -> np.ndarray:
    """Returns the F1 of each of the best spans, `[N, SPANS]`. Without an answer, all are 0."""
    f1 = np.zeros(predictions["spans"].shape[:2])
    for row, (texts, accepted) in enumerate(_texts(store, rows, predictions["spans"])):
        if accepted:
            f1[row] = [overlap.f1(text, accepted) for text in texts]
    return f1


def _texts(
    store: Store, rows: np.ndarray, spans: np.ndarray
) -> Iterator[tuple[list[str], list[str]]]:
    """Yields the texts of each question's `spans [N, S, 2]`, and its acceptable answers."""
    for row, its in zip(rows, spans, strict=True):
        batch = store.read(
            row[None], names=("passage", "token_start", "token_end", "accepted_text")
        )
        passage, starts, ends = batch["passage"][0], batch["token_start"], batch["token_end"]
        texts = [
            passage[starts[first] : ends[last]].decode() if max(first, last) < len(starts) else ""
            for first, last in its
        ]
        yield texts, [accepted.decode() for accepted in batch["accepted_text"]]
