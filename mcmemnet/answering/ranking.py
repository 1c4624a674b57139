"""Decides which passages are worth reading, and ranks the answers that were read in them."""

from collections.abc import Sequence
from typing import NamedTuple

from mcmemnet.answering.library_answer import Found, LibraryAnswer, Source
from mcmemnet.core.question import Question
from mcmemnet.search.scoring import Hit
from mcmemnet.stats import overlap
from mcmemnet.tasks.span.answer import SpanAnswer
from mcmemnet.tasks.span.fitted import Fitted

SEARCHED = 3
_LISTED = 5


class Reading(NamedTuple):
    """A passage, and what the reader made of it."""

    hit: Hit
    read: SpanAnswer


def to_read(hits: Sequence[Hit], readings: Sequence[Reading]) -> list[Hit]:
    """Returns the passages to read next, or none if those that were read are enough."""
    return list(hits[len(readings) :])


def decide(
    question: Question, hits: Sequence[Hit], readings: Sequence[Reading], fitted: Fitted
) -> LibraryAnswer:
    ranked = sorted(readings, key=lambda each: -each.read.margin - 30 * each.hit.score)
    merged: dict[str, Found] = {}
    for hit, read in ranked:
        for start, end, chance in read.guesses[:1]:
            source = Source(hit.passage, start, end)
            key = " ".join(overlap.words(source.text))
            before = merged.get(key, Found(source.text, chance, ()))
            merged[key] = before._replace(sources=(*before.sources, source))
    found = tuple(merged.values())[:_LISTED]
    status, confidence = "ok", found[0].confidence if found else 0.0
    if not found or (ranked[0].read.margin < 0 and not fitted.always_answer):
        status, confidence = "no_answer", 1 - confidence
    elif confidence < fitted.least_confidence:
        status = "low_confidence"
    nearest = () if status == "ok" else tuple(hit.passage for hit in hits)
    return LibraryAnswer(
        question=question, status=status, confidence=confidence, found=found, nearest=nearest
    )
