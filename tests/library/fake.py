"""A reader that does as its passage says, and needs no TensorFlow."""

import re

from mcmemnet.answers.fitted import Fitted
from mcmemnet.answers.span_answer import SpanAnswer


class Reader:
    """It answers with what stands between « and ».

    Its margin is 15, or what follows a tilde. Without an answer, it guesses the first character.
    """

    task, identity = "span", "fake"

    def __init__(self, min_confidence=0.0, **calibration):
        self.fitted = Fitted(**calibration).overruled(None, min_confidence)
        self.read = []

    def answer_all(self, questions):
        return [self._answer(question) for question in questions]

    def _answer(self, question):
        text = question.passage
        self.read.append(text)
        marked, margin = re.search("«(.*?)»", text), re.search(r"~(-?\d+)", text)
        start, end, chance = (*marked.span(1), 0.8) if marked else (0, 1, 0.1)
        return SpanAnswer(
            answer=text[start:end],
            start=start,
            end=end,
            confidence=chance,
            probabilities={text[start:end]: chance},
            guesses=((start, end, chance),),
            margin=float(margin[1]) if margin else 15.0 if marked else -15.0,
            evidence=text,
            status="ok",
            question=question,
            attention=(),
        )
