"""One self-contained HTML page of answers, which shows where in its passage each one stands."""

import collections
import contextlib
import functools
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import jinja2

from mcmemnet.answers.answer import Answer
from mcmemnet.display import passage, wording
from mcmemnet.files import writing

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("mcmemnet", ""),  # The page shares its look with the server's.
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
)
_RUNNERS_UP = 5


@contextlib.contextmanager
def page(path: Path, title: str, notes: Sequence[str] = ()) -> Iterator[Callable[[Answer], None]]:
    """Yields a function that adds an answer. The page appears when the block ends well."""
    tally: collections.Counter[str] = collections.Counter()
    # The totals stand above the answers, so those wait on disk.
    with (
        writing.whole(path) as partial,
        tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace", dir=path.parent) as cards,
    ):

        def add(answer: Answer) -> None:
            kinds = _kinds(answer)
            tally.update(["all", *kinds])
            cards.write(_card(answer, kinds))

        yield add
        cards.seek(0)
        whole = _TEMPLATES.get_template("display/page.html")
        whole.stream(title=title, notes=notes, tally=tally, cards=cards).dump(
            str(partial), "utf-8", "replace"
        )


def _kinds(answer: Answer) -> list[str]:
    """The classes of an answer's card, by which it is counted and filtered."""
    return [
        {True: "right", False: "wrong", None: "unchecked"}[answer.correct],
        "answered" if answer.answer else "unanswered",
        "quoting" if passage.quoted(answer) else "choosing",
    ]


def _card(answer: Answer, kinds: list[str]) -> str:
    ranked = sorted(answer.probabilities.items(), key=lambda pair: -pair[1])
    return _TEMPLATES.get_template("display/card.html").render(
        answer=answer,
        question=answer.question,
        kinds=kinds,
        expected=wording.expected(answer.question),
        verdict=wording.verdict(answer),
        ranked=[pair for pair in ranked[:_RUNNERS_UP] if pair[1] > 0],
        sections=passage.sections(answer),
        named=functools.partial(wording.named, question=answer.question),
    )
