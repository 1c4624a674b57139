"""Gathers what a folder says to a question: searches, rescores the best passages, and reads.

`scope` finds the documents and passages. A question that names a table's cell in full needs no
more. Otherwise the reader reads, and `guesses` makes its answers whole.
"""

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple

from mcmemnet.answers.reader import ReadsSpans
from mcmemnet.answers.span_answer import SpanAnswer
from mcmemnet.library import echoes, guesses, mail_lines, ranking, replies
from mcmemnet.library.answer import Source
from mcmemnet.library.cells.choice import Cells
from mcmemnet.library.scope import Scope, scope_of
from mcmemnet.library.taught_search import with_lessons
from mcmemnet.reading.rescorer import Rescorer
from mcmemnet.search.scoring import Hit
from mcmemnet.search.snapshot import Snapshot, Within

_MOST_RESCORED, _MOST_READ = 10, 3
_CONTENDING = 3.0
"""A passage whose score is further behind the best isn't rescored at first, as it seldom wins."""
_MOST_MATCHED = 8
"""The tables of so many of the best passages are matched cell by cell."""
_HOPED_MARGIN, _HOPED_SURENESS = 14.0, 1.5
"""About the reader's on a passage that plainly has the answer."""
_DOUBTED = -10.0
"""The greatest margin of an answer that `guesses` doubts."""
_TIED, _NEAR = 0.25, 4.0
"""Gaps between scores of search."""
_AROUND = re.compile(r"^[\s\"'“‘(]*(?:(?:an?|the) )?|[\s\"'”’).,;:!?]+$")


class Reading(NamedTuple):
    """The hits that have one text, the best first, and what the reader made of that text.

    Attributes:
        margin: The reader's, over "no answer".
        guesses: Its answers in the first hit, made whole, each with its chance.
        refuted: As in `Guesses`.
        by_label: Whether the question names its line in full, which needs no further support.
    """

    hits: Sequence[Hit]
    margin: float
    guesses: Sequence[tuple[Source, float]]
    refuted: bool = False
    by_label: bool = False

    @property
    def traits(self) -> tuple[float, float, float]:
        """Its margin, length and sureness, as in `ranking.Rank`."""
        if not self.guesses:
            return self.margin, 0.0, 0.0
        source, chance = self.guesses[0]
        return self.margin, ranking.length_of(source), ranking.logit_of(chance)

    @property
    def rank(self) -> float:
        return ranking.rank_of(self.hits[0], *self.traits)


class Inquiry:
    """A question while it is being answered.

    Attributes:
        unread: The hits that weren't read, the best first. Those with one text stand together.
    """

    def __init__(
        self, snapshot: Snapshot, question: str, within: Within, reader: ReadsSpans
    ) -> None:
        scope = scope_of(snapshot, question, within)
        scope = with_lessons(snapshot, scope, within, getattr(reader, "lessons", ()))
        if reader.fitted.always_answer:
            hits = scope.hits or [Hit(passage) for passage in snapshot.opening(1, within)]
            scope = scope._replace(hits=hits, missing=())
        tables = [hit.passage for hit in scope.hits[:_MOST_MATCHED] if hit.passage.has_cells]
        places = ((snapshot.document(passage.document), passage) for passage in tables)
        self.scope: Scope = scope
        self.cells = Cells(scope.question, places, scope.given)
        self.readings: list[Reading] = []
        self.unread: list[list[Hit]] = []
        self._snapshot, self.fitted = snapshot, reader.fitted
        self._rescorer: Rescorer | None = getattr(reader, "rescorer", None)
        if not scope.missing and not self.cells.are_sure:
            self.unread = self._ranked()

    def support(self, hit: Hit, margin: float) -> ranking.Support:
        return ranking.support_of(hit, margin - self.fitted.least_margin, self.scope.hits)

    def is_supported(self, hit: Hit, margin: float) -> bool:
        """Whether a hit answers the question, if the reader has that margin there."""
        support = self.support(hit, margin)
        return not support.is_hopeless and self.backing(support) >= 0

    def backing(self, support: ranking.Support) -> float:
        return ranking.backing(support, self._snapshot.size)

    def answers(self, reading: Reading) -> bool:
        if reading.refuted or not reading.guesses:
            return False
        return reading.by_label or self.is_supported(reading.hits[0], reading.margin)

    def take_next(self) -> list[Hit]:
        """Takes the hit to read next with its copies, or nothing if enough has been read."""
        if len(self.readings) < _MOST_READ:
            best = max(self.readings, key=lambda reading: reading.rank, default=None)
            for number, copies in enumerate(self.unread):
                if not best or self._is_worth_reading(copies[0], best):
                    return self._rescored(self.unread.pop(number))
        return []

    def add(self, copies: Sequence[Hit], read: SpanAnswer) -> None:
        """Notes what the reader made of a hit, as `Scope.put_to` gave it."""
        passage = copies[0].passage
        if line := guesses.by_label(self.scope.question, passage, self.scope.given):
            margin = max(read.margin, _HOPED_MARGIN)
            self.readings.append(Reading(copies, margin, line.sources, by_label=True))
            return
        shift = len(read.question.passage) - len(passage.text)  # The topic is in no answer.
        spans = [
            (max(start - shift, 0), end - shift, chance)
            for start, end, chance in read.guesses
            if end > shift
        ]
        document = functools.partial(self._snapshot.document, passage.document)
        sources, refuted, is_doubted = guesses.mended(
            read.question.question, passage, spans, self.cells, document
        )
        most = -_HOPED_MARGIN if refuted else _DOUBTED if is_doubted else read.margin
        margin = min(read.margin, most)
        self.readings.append(Reading(copies, margin, sources, refuted))

    def heed_replies(self, reader: ReadsSpans) -> None:
        """Where a passage that answers is from a mail, asks the messages that came after it."""
        found = (hit.passage for hit in self.scope.hits[:_MOST_RESCORED])
        mails = dict.fromkeys(one.document for one in found if mail_lines.may_be_mail(one))
        for number, reading in enumerate(self.readings):
            name, question = reading.hits[0].passage.document, self.scope.question
            if name in mails and self.answers(reading):
                others = (self._snapshot.document(other) for other in mails if other != name)
                own = self._snapshot.document(name)
                sources = replies.revised(reader, question, reading.guesses, own, others)
                self.readings[number] = reading._replace(guesses=sources)

    def _ranked(self) -> list[list[Hit]]:
        by_text: dict[str, list[Hit]] = {}
        for hit in self.scope.hits:
            by_text.setdefault(hit.shown, []).append(hit)
        texts = list(by_text.values())
        contenders = [
            self._rescored(copies)
            for copies in texts[:_MOST_RESCORED]
            if texts[0][0].score - copies[0].score < _CONTENDING
        ]
        contenders.sort(key=lambda copies: -ranking.rank_of(copies[0]))
        return contenders + texts[len(contenders) :]

    def _rescored(self, copies: list[Hit]) -> list[Hit]:
        if self._rescorer and copies[0].relevance is None:
            question, text = self.scope.to_rescore(self._snapshot, copies[0])
            for relevance in self._rescorer.relevances(question, [text]) or ():
                return [hit._replace(relevance=relevance) for hit in copies]
        return copies

    def _is_worth_reading(self, hit: Hit, best: Reading) -> bool:
        """Whether it could beat the best reading so far, contradict it, or be another source."""
        if len(self.readings) > 1 and not self.is_supported(hit, _HOPED_MARGIN):
            return False
        gap = best.hits[0].score - hit.score
        hoped = ranking.rank_of(hit, _HOPED_MARGIN, sureness=_HOPED_SURENESS)
        if abs(gap) < _TIED or hoped > best.rank:
            return True
        answer = best.guesses[0][0].text if best.guesses else None
        return gap < _NEAR and answer is not None and spelling(answer) in spelling(hit.passage.text)


def inquire(
    snapshot: Snapshot, reader: ReadsSpans, questions: Sequence[str], within: Within
) -> list[Inquiry]:
    """Reads in rounds, since what one passage gave decides whether the next is needed."""
    inquiries = [Inquiry(snapshot, question, within, reader) for question in questions]
    unsettled = inquiries
    while wanted := [(one, copies) for one in unsettled if (copies := one.take_next())]:
        answers = echoes.read_past(reader, [one.scope.put_to(hits[0]) for one, hits in wanted])
        for (one, copies), read in zip(wanted, answers, strict=True):
            one.add(copies, read)
        unsettled = [one for one, _ in wanted]
    for one in inquiries:
        one.heed_replies(reader)
    return inquiries


def spelling(text: str) -> str:
    """What two spellings of one answer share. Inner signs stay: 1.5 isn't 15, nor is C++ C."""
    return _AROUND.sub("", " ".join(text.casefold().split())) or text
