"""Answers questions from an index: searches, reads the best passages, and ranks the answers.

`scope` finds the documents and passages. A question that names a table's cell is answered by
`cells`. Otherwise the reader reads, and `guesses` makes its answers whole.

A passage's probability comes from its search score and the reader's margin over "no answer". An
answer's confidence is the sum, over the passages that gave it, of that probability times the
reader's confidence. "no_answer" is a logistic rule on the margin, on how closely the passage
matches the question, and on the number of passages searched.

The weights are the same for every folder. They were fitted with the pretrained reader on training
and validation questions of SleepQA, COVID-QA and PolicyQA, and on part of SQuAD 2.0's development
set. No cross-encoder rescores the passages: reading on recovers most of what one would gain, and
it takes longer than the rest of a question.
"""

import dataclasses
import functools
import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from mcmemnet.answers.fitted import Fitted
from mcmemnet.answers.reader import ReadsSpans
from mcmemnet.answers.span_answer import SpanAnswer
from mcmemnet.core import limits
from mcmemnet.core.question import Question
from mcmemnet.library import echoes, guesses, refusals
from mcmemnet.library.answer import Found, LibraryAnswer, Source
from mcmemnet.library.cells.choice import Cells
from mcmemnet.library.scope import Scope, scope_of
from mcmemnet.search.passages import Passage
from mcmemnet.search.scoring import Hit
from mcmemnet.search.snapshot import Snapshot, Within

_MOST_READ, _LISTED, _NEAREST = 5, 5, 3
_MOST_MATCHED = 8
"""The tables of so many of the best passages are matched cell by cell."""
_SURE_OF_ABSENCE = 0.9
"""A name that no document has may still be there in other words."""
_LEAST_LISTED = 0.001
_SEARCH_WEIGHT, _MARGIN_WEIGHT = 0.77, 0.17
_SUPPORT_WEIGHTS = {"margin": 0.174, "likeness": 5.8, "log_searched": -0.16, "bias": -1.3}
_HOPED_MARGIN = 14.0
"""About the reader's margin on a passage that plainly has the answer."""
_TIED, _NEAR = 0.25, 4.0
"""Gaps between scores of search."""
_AROUND = re.compile(r"^[\s\"'“‘(]*(?:(?:an?|the) )?|[\s\"'”’).,;:!?]+$")


class Reading(NamedTuple):
    """The hits that have one text, the best first, and what the reader made of that text.

    Attributes:
        margin: The reader's, over "no answer".
        guesses: Its answers in the first hit, made whole, each with its chance.
        refuted: As in `Guesses`.
    """

    hits: Sequence[Hit]
    margin: float
    guesses: Sequence[tuple[Source, float]]
    refuted: bool = False

    @property
    def logit(self) -> float:
        """Among the readings for one question, for being the one with the answer."""
        return _logit(self.hits[0], self.margin)


class _Guess(NamedTuple):
    """An answer of a reading, and the chance that both the passage and the answer are right."""

    chance: float
    reading: Reading
    source: Source

    @property
    def sources(self) -> list[Source]:
        """It, and the same place in each copy of its passage."""
        first, *copies = self.reading.hits
        shift = self.source.passage.start - first.passage.start
        start, end = self.source.start + shift, self.source.end + shift
        if start < 0 or end > len(first.passage.text):  # A definition, from elsewhere.
            return [self.source]
        return [
            self.source,
            *(Source(hit.passage, start, end, self.source.units) for hit in copies),
        ]


class _Inquiry(NamedTuple):
    """A question while it is being answered."""

    scope: Scope
    cells: Cells
    readings: list[Reading]


def answers_from(
    snapshot: Snapshot,
    reader: ReadsSpans,
    questions: Sequence[Question],
    document: Within = None,
) -> list[LibraryAnswer]:
    """Asks the named documents, or all of them. The questions' own passages are ignored."""
    fitted = reader.fitted
    faults = [_fault_of(question.question) for question in questions]
    inquiries = {
        row: _inquiry(snapshot, question.question, document, fitted.always_answer)
        for row, question in enumerate(questions)
        if not faults[row]
    }
    _read(snapshot, reader, list(inquiries.values()))
    answers, searched = [], snapshot.size_of(document)
    for row, question in enumerate(questions):
        if faults[row]:
            answer = LibraryAnswer(question=question, status=faults[row])
        else:
            answer = _decide(question, inquiries[row], searched, fitted)
        if answer.status == "no_answer":
            why, confidence = refusals.qualified(
                snapshot, document, answer.reason, answer.confidence
            )
            answer = dataclasses.replace(answer, why=why, confidence=confidence)
        answers.append(answer)
    return answers


def _fault_of(question: str) -> str:
    """The status of a question that can't be asked, or ""."""
    if len(question.encode(errors="replace")) > limits.QUESTION_BYTES:
        return "too_long"
    return "" if question.strip() else "no_blank"


def _inquiry(snapshot: Snapshot, question: str, document: Within, must_answer: bool) -> _Inquiry:
    scope = scope_of(snapshot, question, document)
    if must_answer:
        hits = scope.hits or [Hit(passage) for passage in snapshot.opening(1, document)]
        scope = scope._replace(hits=hits, missing=())
    tables = [hit.passage for hit in scope.hits[:_MOST_MATCHED] if hit.passage.has_cells]
    places = ((snapshot.document(passage.document), passage) for passage in tables)
    return _Inquiry(scope, Cells(scope.question, places, scope.given), [])


def _read(snapshot: Snapshot, reader: ReadsSpans, inquiries: Sequence[_Inquiry]) -> None:
    """Reads in rounds, since what one passage gave decides whether the next is needed."""
    unsettled = [one for one in inquiries if not one.scope.missing and not one.cells.are_sure]
    while wanted := [
        (one, copies) for one in unsettled if (copies := _to_read(one.scope.hits, one.readings))
    ]:
        answers = echoes.read_past(reader, [one.scope.put_to(hits[0]) for one, hits in wanted])
        for (one, copies), read in zip(wanted, answers, strict=True):
            one.readings.append(_reading(snapshot, one, copies, read))


def _reading(
    snapshot: Snapshot, inquiry: _Inquiry, copies: Sequence[Hit], read: SpanAnswer
) -> Reading:
    passage = copies[0].passage
    if line := guesses.by_label(inquiry.scope.question, passage, inquiry.scope.given):
        return Reading(copies, max(read.margin, _HOPED_MARGIN), line.sources)
    shift = len(read.question.passage) - len(passage.text)  # The topic is no part of any answer.
    spans = [
        (max(start - shift, 0), end - shift, chance)
        for start, end, chance in read.guesses
        if end > shift
    ]
    document = functools.partial(snapshot.document, passage.document)
    sources, refuted = guesses.mended(
        read.question.question, passage, spans, inquiry.cells, document
    )
    return Reading(
        copies, min(read.margin, -_HOPED_MARGIN) if refuted else read.margin, sources, refuted
    )


def _to_read(hits: Sequence[Hit], readings: Sequence[Reading]) -> list[Hit]:
    """Returns the hit to read next with its copies, or nothing if enough has been read."""
    if len(readings) < _MOST_READ:
        known = {reading.hits[0].shown for reading in readings}
        best = max(readings, key=lambda reading: reading.logit, default=None)
        for hit in hits:
            if hit.shown not in known and (not best or _is_worth_reading(hit, best)):
                return [each for each in hits if each.shown == hit.shown]
    return []


def _decide(question: Question, inquiry: _Inquiry, searched: int, fitted: Fitted) -> LibraryAnswer:
    """Gives the likeliest answer, if any. `searched` counts the passages that were searched."""
    scope, cells, readings = inquiry
    said = functools.partial(LibraryAnswer, question=question, nearest=_nearest(scope.hits))
    if scope.missing:
        why = refusals.not_named(scope.missing)
        return said(status="no_answer", confidence=_SURE_OF_ABSENCE, why=why)

    def answers(reading: Reading) -> bool:
        return not reading.refuted and _support(reading, searched, fitted) >= 0

    groups = _by_answer(readings)
    found = tuple(
        _found(best, [each for each in more if _is_first(each) and answers(each.reading)], chance)
        for chance, (best, *more) in groups
    )
    is_answered = bool(found) and (fitted.always_answer or answers(groups[0][1][0].reading))
    if cells.beat(found[0].sources[0] if is_answered else None):
        if not cells.blank:
            found, is_answered = cells.found(), True
        elif not (fitted.always_answer and found):
            row, chance = (cells.blank,), cells.blank_confidence
            return said(status="no_answer", confidence=chance, nearest=row, why=refusals.BLANK)
    confidence = found[0].confidence if found else 0.0
    if not is_answered:
        return said(status="no_answer", confidence=1 - confidence, found=found)
    if confidence < fitted.least_confidence:
        return said(status="low_confidence", confidence=confidence, found=found)
    return said(status="ok", confidence=confidence, found=found, nearest=())


def _nearest(hits: Sequence[Hit]) -> tuple[Passage, ...]:
    distinct: dict[str, Passage] = {}
    for hit in hits:
        distinct.setdefault(_key(hit.passage.text), hit.passage)
    return tuple(distinct.values())[:_NEAREST]


def _logit(hit: Hit, margin: float) -> float:
    return _SEARCH_WEIGHT * hit.score + _MARGIN_WEIGHT * margin


def _is_worth_reading(hit: Hit, best: Reading) -> bool:
    """Whether it could beat the best reading so far, contradict it, or be another source of it."""
    gap = best.hits[0].score - hit.score
    if gap < _TIED or _logit(hit, _HOPED_MARGIN) > best.logit:
        return True
    answer = best.guesses[0][0].text if best.guesses else None
    return gap < _NEAR and answer is not None and _key(answer) in _key(hit.passage.text)


def _support(reading: Reading, searched: int, fitted: Fitted) -> float:
    """A logit for "the documents answer this". Among more passages, more match by chance."""
    margin = reading.margin - fitted.least_margin
    traits = {
        "margin": margin,
        "likeness": reading.hits[0].likeness,
        "log_searched": math.log1p(searched),
        "bias": 1,
    }
    return sum(_SUPPORT_WEIGHTS[name] * value for name, value in traits.items())


def _by_answer(readings: Sequence[Reading]) -> list[tuple[float, list[_Guess]]]:
    """Returns the likeliest answers, each as its chance and its guesses. The best come first."""
    top = max((reading.logit for reading in readings), default=0.0)
    odds = [math.exp(reading.logit - top) for reading in readings]
    every = [
        _Guess(chance * own / sum(odds), reading, source)
        for reading, own in zip(readings, odds, strict=True)
        for source, chance in reading.guesses
    ]
    groups: list[list[_Guess]] = []
    for guess in sorted(every, key=lambda guess: -guess.chance):
        if same := next((group for group in groups if _agree(group[0], guess)), None):
            same.append(guess)
        else:
            groups.append([guess])
    summed = [(min(sum(each.chance for each in group), 1.0), group) for group in groups]
    ranked = sorted(summed, key=lambda pair: -pair[0])[:_LISTED]
    return ranked[:1] + [pair for pair in ranked[1:] if pair[0] >= _LEAST_LISTED]


def _agree(one: _Guess, other: _Guess) -> bool:
    """Whether they have the same words, or one has more of the same sentence in another passage."""
    a, b = one.source, other.source
    shorter, longer = sorted((_key(a.text), _key(b.text)), key=len)
    if shorter == longer:
        return True
    apart = one.reading is not other.reading
    return apart and shorter in longer and _key(a.evidence) == _key(b.evidence)


def _found(best: _Guess, agreeing: Sequence[_Guess], chance: float) -> Found:
    kept = [best, *(each for each in agreeing if each.reading is not best.reading)]
    sources = tuple(source for guess in kept for source in guess.sources)
    return Found(sources[0].text, chance, sources)


def _is_first(guess: _Guess) -> bool:
    return guess.source == guess.reading.guesses[0][0]


def _key(text: str) -> str:
    """What two spellings of one answer share. Inner signs stay: 1.5 isn't 15, nor is C++ C."""
    return _AROUND.sub("", " ".join(text.casefold().split())) or text
