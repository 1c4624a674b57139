"""From a logit for each start and end to the span to answer with, and the confidence in it."""

import functools
import math
from typing import NamedTuple

import numpy as np

from mcmemnet.answers import span_rules, span_shapes
from mcmemnet.answers.span_rules import ANSWER_TOKENS, ENDS, EVIDENCE_REACH, FARTHEST, SPANS
from mcmemnet.answers.span_shapes import LENGTH_UNIT, Marks, Shape
from mcmemnet.reading.first_hop import Memories
from mcmemnet.reading.tokens import Tokens, shifted


class Pick(NamedTuple):
    """The span to answer with.

    Attributes:
        number: Which of the best spans it is.
        margin: By how much the best span's logit exceeds that of "no answer".
        traits: What the confidence depends on: the margin, the F1 to expect, and the span's
            length, each scaled to a spread of about 1.
        shares: The probability of each of the best spans, if one of them is right.
    """

    number: int
    margin: float
    traits: tuple[float, float, float]
    shares: np.ndarray


def best_spans(
    read: np.ndarray, logits: np.ndarray, mentions: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Returns the first and last token `[S, 2]` and the margin `[S]` of the best spans.

    Args:
        read: `[W]`, the tokens that were read, in order. A span never crosses any other.
        logits: `[W, 2]`, for an answer that starts or ends at each, less those of "no answer".
        mentions: `[K, 2]`. If there are any, the spans are among these.
    """
    if len(mentions):
        first, last = np.searchsorted(read, mentions[np.isin(mentions, read).all(1)]).T
    else:
        starts, ends = np.argsort(-logits, 0, kind="stable")[:ENDS].T
        first = np.concatenate([np.repeat(starts, len(ends)), starts])
        last = np.concatenate([np.tile(ends, len(starts)), starts])  # One token is always a span.
    allowed = (first <= last) & (read[last] - read[first] == last - first)
    if not len(mentions):
        allowed &= last - first < ANSWER_TOKENS
    first, last = first[allowed], last[allowed]
    margins = logits[first, 0] + logits[last, 1]
    best = np.argsort(-margins, kind="stable")[:SPANS]
    return np.stack([read[first[best]], read[last[best]]], 1), margins[best]


class WordEdges:
    """Moves the ends of a passage's spans, to keep words whole and drop dangling punctuation.

    It also describes them, as `span_shapes` explains.
    """

    def __init__(self, memories: Memories) -> None:
        tokens = memories.tokens
        word = tokens.match(span_rules.WORD)
        joined = tokens.glued & shifted(word, -1) & (word | tokens.match(span_rules.CONTRACTION))
        firsts, group = np.flatnonzero(~joined), np.cumsum(~joined) - 1
        lasts = np.append(firsts[1:], len(tokens)) - 1
        full_stop = tokens.match(r"\.") & (np.diff(memories.sentence, append=-1) != 0)
        self._first = firsts[group] + (tokens.match(span_rules.NEVER_FIRST) | full_stop)
        self._last = lasts[group] - (tokens.match(span_rules.NEVER_LAST) | full_stop)
        self._tokens, self._sentence = tokens, memories.sentence

    @functools.cached_property
    def _marks(self) -> np.ndarray:
        opens_sentence = np.diff(self._sentence, prepend=-1) != 0
        return np.stack(span_shapes.marks_of(self._tokens, opens_sentence))

    def moved(self, spans: np.ndarray) -> np.ndarray:
        """A span of which nothing would be left stays as it is."""
        whole = np.stack([self._first[spans[:, 0]], self._last[spans[:, 1]]], 1)
        return np.where(whole[:, :1] > whole[:, 1:], spans, whole)

    def shapes(self, spans: np.ndarray, margins: np.ndarray, question: Tokens) -> np.ndarray:
        """Returns the traits of each span, `[S, len(Shape)]`."""
        first, last = spans.T
        opening, closing = Marks(*self._marks[:, first]), Marks(*self._marks[:, last])
        asked = set(
            map(question.type_of, np.flatnonzero(span_shapes.is_telling(question)).tolist())
        )
        echoes = np.append(0, np.cumsum(self._tokens.among(asked)))
        length = last - first + 1
        shape = Shape(
            margin=margins,
            log_length=np.log(length),
            length=length / LENGTH_UNIT,
            value_length=opening.is_value * np.log(length),
            crosses=self._sentence[first] != self._sentence[last],
            echo=np.minimum((echoes[last + 1] - echoes[first]) / max(len(asked), 1), 1),
            opens_sentence=opening.opens_sentence,
            follows_pause=opening.follows_pause,
            closes_sentence=closing.closes_sentence,
            precedes_pause=closing.precedes_pause,
            goes_on=closing.goes_on,
            dangles=closing.dangles,
        )
        return np.stack(shape, 1)


def choose(spans: np.ndarray, shapes: np.ndarray, weights: list[float]) -> Pick:
    """Takes the span whose F1 is best on average, if each is right with its own probability.

    That beats the likeliest span where the model is sure of the place but not of the ends.
    """
    shares = softmax(shapes @ weights)
    first, end = spans[:, 0], spans[:, 1] + 1
    shared = np.minimum.outer(end, end) - np.maximum.outer(first, first)
    length = end - first
    f1 = 2 * np.maximum(shared, 0) / np.add.outer(length, length)
    expected = (f1 * shares).sum(1)
    # Rounding lets the likelier of two equals win, whatever the last bits of the sums are.
    best = int(np.round(expected, 4).argmax())
    margin = float(np.clip(shapes[0, 0], -FARTHEST, FARTHEST))
    return Pick(best, margin, (margin / 10, 4 * expected[best], math.log(length[best])), shares)


def sentences_around(span: np.ndarray, sentence: np.ndarray) -> tuple[int, int]:
    """Widens a span's first and last token to whole sentences."""
    first = np.searchsorted(sentence, sentence[span[0]])
    last = np.searchsorted(sentence, sentence[span[1]], "right") - 1
    return max(first, span[0] - EVIDENCE_REACH), min(last, span[1] + EVIDENCE_REACH)


def logistic(traits: tuple[float, ...], weights: list[float]) -> float:
    """The last weight is the bias. Written with tanh, it can't overflow."""
    return (1 + math.tanh((np.dot(traits, weights[:-1]) + weights[-1]) / 2)) / 2


def softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max())
    return odds / odds.sum()
