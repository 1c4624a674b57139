"""Puts answers into words for people, with real names in place of markers."""

import re
import textwrap

from mcmemnet.batching.status import REASONS, Status
from mcmemnet.core.question import Question
from mcmemnet.tasks.answer import Answer
from mcmemnet.text.tokenizer import MARKER

_REASONS = REASONS | {
    Status.NO_CANDIDATE: "it has no candidates, or none is in the passage",
    Status.LOW_CONFIDENCE: "no candidate reaches the least confidence that was asked for",
}


def named(text: str, question: Question) -> str:
    """Returns some of a question's text with its real names, where those are known."""
    return re.sub(MARKER, lambda marker: question.names.get(marker[0]) or marker[0], text)


def verdict(answer: Answer) -> str:
    """Returns the answer with its probability, or why there is none."""
    if not answer.answer:
        return f"none ({answer.status}): {_REASONS[Status[answer.status.upper()]]}"
    return f"{named(answer.answer, answer.question)} ({max(answer.probabilities.values()):.0%})"


def as_text(answer: Answer) -> str:
    """Returns a few labelled lines for a terminal."""
    question = answer.question
    judged = "right" if answer.correct else "wrong"
    lines = {
        "Id": question.id,
        "Passage": question.passage,
        "Question": question.question,
        "Answer": verdict(answer),
        "Evidence": answer.evidence,
        "Expected": question.answer and f"{question.answer} (the answer is {judged})",
    }
    return "".join(
        textwrap.fill(
            # A passage's control characters must not drive the terminal.
            re.sub(r"[\x00-\x20\x7f-\x9f]+", " ", named(text, question)),
            width=100,
            initial_indent=f"{label}:".ljust(10),
            subsequent_indent=" " * 10,
        )
        + "\n"
        for label, text in lines.items()
        if text
    )
