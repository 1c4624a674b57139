"""Lets labels teach the search the words in which documents answer a question.

Asked "How long is my data kept?", a policy says "retain". A word is a hint if it stood in the
answers to like questions in several documents, so that no one document draws another's questions.
For the very question that was labelled, all the words of its answer's sentences are.
"""

import collections
import functools
from typing import NamedTuple

from mcmemnet.english.lexicon import FUNCTION_WORDS
from mcmemnet.library.scope import Scope
from mcmemnet.run_files.search_lessons import Lesson
from mcmemnet.search import words
from mcmemnet.search.scoring import Hit
from mcmemnet.search.snapshot import Snapshot, Within

_ALIKE = 0.3
"""Like questions share this much of their telling words, by rarity (a Jaccard index)."""
_HINTS, _NOMINATED = 20, 8
_WEIGHT = 10.0
"""What a passage with all the hints of one question adds to its score."""
_LEAST = 10.0
"""Hints that weigh less than this in all, as a few common words do, count for less."""
_EMPTY = frozenset(words.stems(" ".join(FUNCTION_WORDS)))


class _Stems(NamedTuple):
    asked: frozenset[str]
    wording: list[str]
    document: str
    said: frozenset[str]


def with_lessons(
    snapshot: Snapshot, scope: Scope, within: Within, lessons: tuple[Lesson, ...]
) -> Scope:
    """Raises the hits that have the hints, and adds such passages as share no word with it."""
    hints = _hints(snapshot, scope.question, lessons) if lessons and not scope.missing else {}
    if not hints or (scope.given and not scope.hits):
        return scope
    if scope.given:  # The question's names chose the documents.
        within = tuple(sorted({hit.passage.document for hit in scope.hits}))
    known = {(hit.passage.document, hit.passage.start) for hit in scope.hits}
    nominated = snapshot.matching(hints, _NOMINATED, within)
    more = [passage for passage in nominated if (passage.document, passage.start) not in known]

    def raised(hit: Hit) -> Hit:
        held = sum(hints.get(stem, 0.0) for stem in dict.fromkeys(words.stems(hit.passage.text)))
        return hit._replace(score=hit.score + _WEIGHT * held)

    hits = map(raised, [*scope.hits, *map(Hit, more)])
    return scope._replace(hits=sorted(hits, key=lambda hit: -hit.score))


def _hints(snapshot: Snapshot, question: str, lessons: tuple[Lesson, ...]) -> dict[str, float]:
    """Returns stems with weights that add up to the likeness of the nearest labelled question."""
    rarity = functools.cache(snapshot.rarity)
    asked, wording = frozenset(words.asked_stems(question)), words.stems(question)
    votes: dict[str, dict[str, float]] = collections.defaultdict(dict)
    own: set[str] = set()
    nearest = 0.0
    for lesson in _stems_of(lessons):
        if not (shared := asked & lesson.asked):
            continue
        likeness = sum(map(rarity, sorted(shared))) / sum(map(rarity, sorted(asked | lesson.asked)))
        if likeness >= _ALIKE:
            nearest = max(nearest, likeness)
            own |= lesson.said if lesson.wording == wording else set()
            for stem in lesson.said:
                votes[stem][lesson.document] = max(votes[stem].get(lesson.document, 0), likeness)
    weights = {
        stem: rarity(stem) * sum(vote**2 for vote in by_document.values())
        for stem, by_document in votes.items()
        if len(by_document) > 1 or stem in own
    }
    best = sorted(weights, key=lambda stem: (-weights[stem], stem))[:_HINTS]
    whole = max(sum(weights[stem] for stem in best), _LEAST)
    return {stem: nearest * weights[stem] / whole for stem in best}


@functools.lru_cache(2)
def _stems_of(lessons: tuple[Lesson, ...]) -> list[_Stems]:
    return [
        _Stems(
            frozenset(words.asked_stems(lesson.question)),
            words.stems(lesson.question),
            lesson.document,
            frozenset(words.stems(lesson.sentences)) - _EMPTY,
        )
        for lesson in lessons
    ]
