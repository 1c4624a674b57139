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
        self, predictions: Arrays, store: Store, rows: np.ndarray, temperature: float
    ) -> None:
        blocks = [
            decoding.choose(
                tf.constant(predictions["spans"][at : at + _BLOCK]),
                tf.constant(predictions["margins"][at : at + _BLOCK]),
                temperature,
            )
            for at in range(0, len(rows), _BLOCK)
        ]
        self.pick = decoding.Pick(*map(np.concatenate, zip(*blocks, strict=True)))
        self.readable = store.column("status")[rows] == Status.OK
        self.labelled = store.column("labelled")[rows]
        self.scored = self.readable & self.labelled
        self.has_answer = store.column("accepted_count")[rows] > 0
        texts = list(_texts(store, rows, self.pick.span))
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


def _texts(store: Store, rows: np.ndarray, spans: np.ndarray) -> Iterator[tuple[str, list[str]]]:
    """Yields each span's text, and the acceptable answers."""
    for row, (first, last) in zip(rows, spans, strict=True):
        batch = store.read(
            row[None], names=("passage", "token_start", "token_end", "accepted_text")
        )
        starts, ends = batch["token_start"], batch["token_end"]
        text = batch["passage"][0][starts[first] : ends[last]] if len(starts) else b""
        yield text.decode(), [accepted.decode() for accepted in batch["accepted_text"]]
