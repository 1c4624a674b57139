"""Puts answers into words for people, with real names in place of markers."""

import re
import textwrap

from mcmemnet.answers.answer import Answer
from mcmemnet.core.question import MARKER, Question

_LONGEST = 20_000


def named(text: str, question: Question) -> str:
    """Returns some of a question's text with its real names, where those are known."""
    return MARKER.sub(lambda marker: question.names.get(marker[0]) or marker[0], text)


def expected(question: Question) -> str:
    """Returns a labelled question's acceptable answers."""
    return " | ".join(question.answers) or "no answer"


def verdict(answer: Answer) -> str:
    """Returns the answer with its probability, or why there is none."""
    if not answer.answer:
        return f"none ({answer.status}): {answer.reason}"
    return f"{named(answer.answer, answer.question)} ({max(answer.probabilities.values()):.0%})"


def _shortened(passage: str) -> str:
    return (
        passage if len(passage) <= _LONGEST else f"{passage[:500]}... ({len(passage):,} characters)"
    )


def as_text(answer: Answer) -> str:
    """Returns a few labelled lines for a terminal."""
    question = answer.question
    judged = "right" if answer.correct else "wrong"
    lines = {
        "Id": question.id,
        "Passage": _shortened(question.passage),
        "Question": question.question,
        "Answer": verdict(answer),
        "Evidence": answer.evidence,
        "Expected": f"{expected(question)} (the answer is {judged})"
        if answer.correct is not None
        else "",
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
