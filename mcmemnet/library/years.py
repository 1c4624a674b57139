"""Lets a question's year choose among a series of documents, such as annual reports."""

import re
from collections.abc import Sequence

from mcmemnet.search import words
from mcmemnet.search.scoring import Hit
from mcmemnet.search.snapshot import Snapshot, Within
from mcmemnet.values import dates

_NAMING = re.compile(r"(?i)(?:^|\b(?:the|our|my) )((?:19|20)\d\d) [a-z]")
"""In "the 2024 audit" a year names a thing. "In 2024" may be answered by what holds for years."""
_MOST = 400
"""No more documents or passages are looked at."""


def of_the_year(snapshot: Snapshot, question: str, documents: set[str]) -> tuple[str, ...]:
    """Leaves out the other years' documents, if that year's is there."""
    ordered, asked = tuple(sorted(documents)), set(dates.YEAR.findall(question))
    if not asked or not 1 < len(ordered) <= _MOST:
        return ordered
    years = {
        name: set(dates.YEAR.findall(name) or dates.YEAR.findall(snapshot.top_of(name)))
        for name in ordered
    }
    if not any(asked & own for own in years.values()):
        return ordered
    return tuple(name for name, own in years.items() if asked & own or not own)


def absent(snapshot: Snapshot, question: str, within: Within) -> tuple[str, ...]:
    """The first year that names a thing, and that no document has."""
    return tuple(year for year in _NAMING.findall(question) if not _has(snapshot, year, within))[:1]


def without_other_years(snapshot: Snapshot, question: str, hits: Sequence[Hit]) -> list[Hit]:
    """Leaves out those with another year in their title, if their documents lack the asked one.

    Unless that year names a thing, an earlier title stays: what it says may still hold.
    """
    asked, naming = dates.YEAR.findall(question), _NAMING.findall(question)
    others = {
        hit.passage.document
        for hit in (hits if asked else ())
        if (own := dates.YEAR.findall(words.title_of(hit.passage)))
        and (naming or min(own) > max(asked))
    }
    others = {name for name in others if not any(_has(snapshot, y, name) for y in naming or asked)}
    return [hit for hit in hits if hit.passage.document not in others]


def _has(snapshot: Snapshot, year: str, within: Within) -> bool:
    """It may be cut short, as in "FY24" or "2023-24"."""
    if any(snapshot.holding([one], 1, within) for one in (year, f"fy{year}", f"fy{year[2:]}")):
        return True
    short = re.compile(rf"(?i)(?:\d{{4}}[-–/]|\bFY ?['’]?){year[2:]}\b")
    passages = snapshot.holding([year[2:]], _MOST, within)
    return any(short.search(words.with_title(one)) for one in passages)
