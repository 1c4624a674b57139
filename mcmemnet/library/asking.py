"""Answers questions from an index: searches, reads the best passages, and ranks the answers.

A passage's probability comes from its search score and the reader's margin over "no answer". An
answer's confidence is the sum, over the passages that gave it, of that probability times the
reader's confidence. "no_answer" is a logistic rule on the margin, on how closely the passage
matches the question, and on the number of passages searched.

The weights are the same for every folder. They were fitted with the pretrained reader on training
and validation questions of SleepQA, COVID-QA and PolicyQA, and on part of SQuAD 2.0's development
set. No cross-encoder rescores the passages: reading on recovers most of what one would gain, and
it takes longer than the rest of a question.
"""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from mcmemnet.answers.fitted import Fitted
from mcmemnet.answers.reader import ReadsSpans
from mcmemnet.answers.span_answer import SpanAnswer
from mcmemnet.core import limits
from mcmemnet.core.question import Question
from mcmemnet.library.answer import Found, LibraryAnswer, Source
from mcmemnet.search.passages import Passage
from mcmemnet.search.scoring import Hit, search
from mcmemnet.search.snapshot import Snapshot, Within

_MOST_READ, _LISTED, _NEAREST = 5, 5, 3
_LEAST_LISTED = 0.001
_SEARCH_WEIGHT, _MARGIN_WEIGHT = 0.77, 0.17
_SUPPORT_WEIGHTS = {"margin": 0.174, "likeness": 5.8, "log_searched": -0.16, "bias": -1.3}
_HOPED_MARGIN = 14.0
"""About the reader's margin on a passage that plainly has the answer."""
_TIED, _NEAR = 0.25, 4.0
"""Gaps between scores of search."""
_AROUND = re.compile(r"^[\s\"'“‘(]*(?:(?:an?|the) )?|[\s\"'”’).,;:!?]+$")


class Reading(NamedTuple):
    """The hits that have one text, the best first, and what the reader made of that text."""

    hits: Sequence[Hit]
    read: SpanAnswer

    @property
    def logit(self) -> float:
        """Among the readings for one question, for being the one with the answer."""
        return _logit(self.hits[0], self.read.margin)

    @property
    def guesses(self) -> list[tuple[int, int, float]]:
        """The reader's, as offsets in the passage. The topic before it is no part of any."""
        shift = len(self.hits[0].shown) - len(self.hits[0].passage.text)
        return [
            (max(start - shift, 0), end - shift, chance)
            for start, end, chance in self.read.guesses
            if end > shift
        ]


class _Guess(NamedTuple):
    """A span of a reading, and the chance that both the passage and the span are right."""

    chance: float
    reading: Reading
    span: tuple[int, int]

    @property
    def sources(self) -> list[Source]:
        return [Source(hit.passage, *self.span) for hit in self.reading.hits]


def answers_from(
    snapshot: Snapshot,
    reader: ReadsSpans,
    questions: Sequence[Question],
    document: Within = None,
) -> list[LibraryAnswer]:
    """Asks the named documents, or all of them. The questions' own passages are ignored."""
    fitted = reader.fitted
    faults = [_fault_of(question.question) for question in questions]
    hits = [
        [] if fault else _hits(snapshot, question.question, document, fitted.always_answer)
        for question, fault in zip(questions, faults, strict=True)
    ]
    readings, searched = _read(reader, questions, hits), snapshot.size_of(document)
    return [
        LibraryAnswer(question=question, status=faults[row])
        if faults[row]
        else _decide(question, hits[row], readings[row], searched, fitted)
        for row, question in enumerate(questions)
    ]


def _fault_of(question: str) -> str:
    """The status of a question that can't be asked, or ""."""
    if len(question.encode(errors="replace")) > limits.QUESTION_BYTES:
        return "too_long"
    return "" if question.strip() else "no_blank"


def _hits(snapshot: Snapshot, question: str, document: Within, needed: bool) -> list[Hit]:
    hits = search(snapshot, question, document)
    if hits or not needed:
        return hits
    return [Hit(passage) for passage in snapshot.opening(1, document)]


def _read(
    reader: ReadsSpans, questions: Sequence[Question], hits: Sequence[Sequence[Hit]]
) -> list[list[Reading]]:
    """Reads in rounds, since what one passage gave decides whether the next is needed."""
    readings: list[list[Reading]] = [[] for _ in questions]
    while wanted := {
        row: copies
        for row in range(len(questions))
        if (copies := _to_read(hits[row], readings[row]))
    }:
        answers = reader.answer_all(
            Question(passage=copies[0].shown, question=questions[row].question)
            for row, copies in wanted.items()
        )
        for (row, copies), read in zip(wanted.items(), answers, strict=True):
            readings[row].append(Reading(copies, read))
    return readings


def _to_read(hits: Sequence[Hit], readings: Sequence[Reading]) -> list[Hit]:
    """Returns the hit to read next with its copies, or nothing if enough has been read."""
    if len(readings) < _MOST_READ:
        known = {reading.hits[0].shown for reading in readings}
        best = max(readings, key=lambda reading: reading.logit, default=None)
        for hit in hits:
            if hit.shown not in known and (not best or _is_worth_reading(hit, best)):
                return [each for each in hits if each.shown == hit.shown]
    return []


def _decide(
    question: Question,
    hits: Sequence[Hit],
    readings: Sequence[Reading],
    searched: int,
    fitted: Fitted,
) -> LibraryAnswer:
    """Gives the likeliest answer, if any. `searched` counts the passages that `hits` came from."""

    def answers(reading: Reading) -> bool:
        return _support(reading, searched, fitted) >= 0

    groups = _by_answer(readings)
    found = tuple(
        _found(best, [each for each in more if _is_first(each) and answers(each.reading)], chance)
        for chance, (best, *more) in groups
    )
    status, confidence = "ok", found[0].confidence if found else 0.0
    if not found or not (fitted.always_answer or answers(groups[0][1][0].reading)):
        status, confidence = "no_answer", 1 - confidence
    elif confidence < fitted.least_confidence:
        status = "low_confidence"
    nearest = () if status == "ok" else _nearest(hits)
    return LibraryAnswer(
        question=question, status=status, confidence=confidence, found=found, nearest=nearest
    )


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
    answer = next(iter(best.read.probabilities), None)
    return gap < _NEAR and answer is not None and _key(answer) in _key(hit.passage.text)


def _support(reading: Reading, searched: int, fitted: Fitted) -> float:
    """A logit for "the documents answer this". Among more passages, more match by chance."""
    margin = reading.read.margin - fitted.least_margin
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
    guesses = [
        _Guess(chance * own / sum(odds), reading, (start, end))
        for reading, own in zip(readings, odds, strict=True)
        for start, end, chance in reading.guesses
    ]
    groups: list[list[_Guess]] = []
    for guess in sorted(guesses, key=lambda guess: -guess.chance):
        if same := next((group for group in groups if _agree(group[0], guess)), None):
            same.append(guess)
        else:
            groups.append([guess])
    summed = [(min(sum(each.chance for each in group), 1.0), group) for group in groups]
    ranked = sorted(summed, key=lambda pair: -pair[0])[:_LISTED]
    return ranked[:1] + [pair for pair in ranked[1:] if pair[0] >= _LEAST_LISTED]


def _agree(one: _Guess, other: _Guess) -> bool:
    """Whether they have the same words, or one has more of the same sentence in another passage."""
    a, b = one.sources[0], other.sources[0]
    shorter, longer = sorted((_key(a.text), _key(b.text)), key=len)
    if shorter == longer:
        return True
    apart = one.reading is not other.reading
    return apart and shorter in longer and _key(a.evidence) == _key(b.evidence)


def _found(best: _Guess, agreeing: Sequence[_Guess], chance: float) -> Found:
    guesses = [best, *(each for each in agreeing if each.reading is not best.reading)]
    sources = tuple(source for guess in guesses for source in guess.sources)
    return Found(sources[0].text, chance, sources)


def _is_first(guess: _Guess) -> bool:
    return guess.span == guess.reading.guesses[0][:2]


def _key(text: str) -> str:
    """What two spellings of one answer share. Inner signs stay: 1.5 isn't 15, nor is C++ C."""
    return _AROUND.sub("", " ".join(text.casefold().split())) or text
