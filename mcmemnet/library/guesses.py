"""Turns the spans that the reader points at into whole answers, each with its place."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from mcmemnet.core.document import Document
from mcmemnet.library import blanks, definitions, echoes, labelled, near_misses, wanted, whole
from mcmemnet.library.answer import Source
from mcmemnet.library.cells.choice import Cells
from mcmemnet.search import words
from mcmemnet.search.passages import Passage

_SURE_OF_LABEL = 0.9
_RIVAL = 0.1
"""A guess of the right kind takes the best one's place, if it has this much of its chance."""
_DOUBTED = 0.25
"""The share of its chance that a guess keeps if it seems to be of another thing or kind."""
_BRIEF = 12
"""A definition of more words is a worse answer than its term, unless it is what was asked for."""


class Guesses(NamedTuple):
    """What is left of the reader's guesses in one passage.

    Attributes:
        sources: Each with the chance that it is right, the best first.
        refuted: Whether its best guess was no answer after all. The others are then no better.
        is_doubted: Whether it is a near miss, or isn't the kind of value that was asked for.
    """

    sources: list[tuple[Source, float]]
    refuted: bool
    is_doubted: bool = False


def mended(
    question: str,
    passage: Passage,
    spans: Iterable[tuple[int, int, float]],
    cells: Cells,
    document: Callable[[], Document],
) -> Guesses:
    """`spans` have a start, an end and a chance. The `document` is fetched only if it is needed."""
    sources: list[tuple[Source, float]] = []
    refuted = False
    for rank, (start, end, chance) in enumerate(spans):
        span = echoes.clause_under(question, passage.text, start, end) or (start, end)
        is_heading = span[1] <= echoes.end_of_heading(question, passage.text, span[0])
        made = None if is_heading else whole.whole(question, passage.text, span)
        source = cells.vetted(Source(passage, *made)) if made else None
        if source and not rank and (term := definitions.term_in(source.text)):
            source = _defined(question, source, term, document())
        if source and blanks.stands_in(question, source):
            source = None
        if source and not echoes.is_no_answer(question, source.text):
            sources.append((source, chance))
        elif not rank:
            refuted = True
    fitting = [each for each in sources if not wanted.is_of_another_kind(question, each[0].text)]
    if fitting and fitting[0][1] >= _RIVAL * sources[0][1]:
        is_near_miss = near_misses.is_near_miss(question, fitting[0][0])
        return _doubted(fitting, refuted) if is_near_miss else Guesses(fitting, refuted)
    contacts = wanted.contacts_in(question, passage.text) or []
    if sources and len(contacts) == 1 and (only := cells.vetted(Source(passage, *contacts[0]))):
        return Guesses([(only, sources[0][1])], refuted)
    return _doubted(sources, refuted)


def _doubted(sources: list[tuple[Source, float]], refuted: bool) -> Guesses:
    lessened = [(source, _DOUBTED * chance) for source, chance in sources]
    return Guesses(lessened, refuted, is_doubted=bool(sources))


def by_label(question: str, passage: Passage, given: str = "") -> Guesses | None:
    """The line that a question names by its label or number."""
    span = labelled.asked_line(question, passage.text, f"{words.title_of(passage)} {given}")
    return Guesses([(Source(passage, *span), _SURE_OF_LABEL)], False) if span else None


def _defined(question: str, source: Source, term: str, document: Document) -> Source:
    """A term's definition, unless that is where it was found: then the term is what was asked."""
    meaning = definitions.definition(document, term)
    if not meaning:
        return source
    says_more = meaning.evidence != source.evidence and len(meaning.text.split()) <= _BRIEF
    return meaning if says_more or echoes.only_repeats(question, term) else source
