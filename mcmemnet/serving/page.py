"""One self-contained HTML page of answers, which shades each mention by its attention."""

import collections
import contextlib
import functools
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import jinja2
import numpy as np

from mcmemnet.answering import display
from mcmemnet.core import files
from mcmemnet.tasks.answer import Answer

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("mcmemnet.serving", ""),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
)
_RUNNERS_UP = 5


class Piece(NamedTuple):
    """A stretch of the passage, and the attention on it: None where no memory lies."""

    text: str
    attention: float | None


@contextlib.contextmanager
def page(path: Path, title: str, notes: Sequence[str] = ()) -> Iterator[Callable[[Answer], None]]:
    """Yields a function that adds an answer. The page appears when the block ends well."""
    tally: collections.Counter[str] = collections.Counter()
    # The totals stand above the answers, so those wait on disk.
    with (
        files.whole(path) as partial,
        tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace", dir=path.parent) as cards,
    ):

        def add(answer: Answer) -> None:
            outcome = {True: "right", False: "wrong", None: "unchecked"}[answer.correct]
            tally.update(["all", outcome, "answered" if answer.answer else "unanswered"])
            cards.write(_card(answer, outcome))

        yield add
        cards.seek(0)
        whole = _TEMPLATES.get_template("page.html")
        whole.stream(title=title, notes=notes, tally=tally, cards=cards).dump(
            str(partial), "utf-8", "replace"
        )


def pieces(answer: Answer) -> list[Piece]:
    """Cuts the passage at the ends of every memory. Where memories overlap, attention adds up."""
    passage = answer.question.passage
    cuts = np.unique([0, len(passage), *(at for memory in answer.attention for at in memory[:2])])
    change = np.zeros((len(cuts), 2))
    for start, end, weight in answer.attention:
        change[cuts.searchsorted(start)] += 1, weight
        change[cuts.searchsorted(end)] -= 1, weight
    return [
        Piece(passage[start:end], max(weight, 0.0) if memories else None)
        for start, end, (memories, weight) in zip(cuts, cuts[1:], change.cumsum(0), strict=False)
    ]


def _card(answer: Answer, outcome: str) -> str:
    ranked = sorted(answer.probabilities.items(), key=lambda pair: -pair[1])
    return _TEMPLATES.get_template("card.html").render(
        answer=answer,
        question=answer.question,
        outcome=outcome,
        expected=display.expected(answer.question),
        verdict=display.verdict(answer),
        ranked=[pair for pair in ranked[:_RUNNERS_UP] if pair[1] > 0],
        pieces=pieces(answer),
        named=functools.partial(display.named, question=answer.question),
    )
