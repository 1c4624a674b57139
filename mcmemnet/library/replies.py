"""Lets a reply overrule the mail that it quotes or answers.

A reply seldom repeats what it is about, so search and the reader prefer the older mail. An answer
from there is checked by asking the reply alone, under its subject.
"""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mcmemnet.answers.reader import ReadsSpans
from mcmemnet.core.document import BETWEEN_BLOCKS, QUOTED, Document
from mcmemnet.core.question import Question
from mcmemnet.english import lexicon
from mcmemnet.library import echoes, mail_lines, wanted, whole
from mcmemnet.library.answer import Source, block_as_passage
from mcmemnet.search import words
from mcmemnet.search.passages import SIZE, sentences_in
from mcmemnet.values import addresses, dates, durations, numbers

_REVISES = re.compile(
    r"(?i)\b(?:correct(?:ion|ed)|wrong|mistake|error|typo|sorry|apolog\w+|actually|instead|now|not"
    r"|rather|no longer|(?:chang|mov|updat|revis|amend|postpon|reschedul|replac)\w+|new|meant"
    r"|make (?:that|it)|should (?:be|read|have)|(?:put|pushed) back|brought forward)\b"
)
_INSTEAD = re.compile(r"(?i)\b(?:not|instead of|rather than) \Z")
_WAIVES = re.compile(r"(?i)\b(?:waiv\w+|free of charge|(?:for|is|be|now) free)\b")
_NOT = re.compile(r"(?i)\b(?:not|cannot|unable|if)\b|n['’]t\b|\?")
_ASKS_TIME = re.compile(r"(?i)\bwhat time\b")
_TIME = re.compile(r"(?i)\d(?:[:.]\d\d\b| ?[ap]\.?m\b| o.clock)|\b(?:noon|midday)\b")
_CLAUSE = re.compile(r"[.,;] | and | but |\n")
_PLAIN, _LIKELY, _POSSIBLE = 8.0, 0.0, -6.0
"""The reader's margins on a reply."""
_KEPT, _DOUBTED = 0.1, 0.65
"""The share of its chance that an older answer keeps if it is overruled, and if it may be."""

Guesses = Sequence[tuple[Source, float]]


class _Message(NamedTuple):
    """`document.text[start:end]`, without its fields. It may be marked as a quote."""

    is_marked: bool
    start: int
    end: int


def revised(
    reader: ReadsSpans, question: str, guesses: Guesses, own: Document, others: Iterable[Document]
) -> Guesses:
    """Puts first what a later message says in place of the best guess, which is from `own`."""
    (old, chance), *rest = guesses
    if wanted.asks_of_earlier(question):
        return guesses
    for document, message in _later(old, own, others):
        new, kept = _said(reader, question, old, document, message)
        if new:
            rivals = [(new, chance * (1 - kept)), (old, chance * kept)]
            lesser = [(source, its_chance * kept) for source, its_chance in rest]
            return sorted([*rivals, *lesser], key=lambda guess: -guess[1])
    return guesses


def _later(
    old: Source, own: Document, others: Iterable[Document]
) -> Iterator[tuple[Document, _Message]]:
    """Yields the messages that came after a source, those of the longest thread first."""
    threads = [(own, _before(own, old.passage.start + old.start))]
    for other in others:
        if (quoted := other.text.rfind(old.evidence)) >= 0:
            threads.append((other, _before(other, quoted)))
        elif echoes.REPLY.match(other.text) and _subject(other) == own.blocks[0].text:
            threads.append((other, _messages(other)[:1]))
    for document, messages in sorted(threads, key=lambda thread: -len(thread[1])):
        yield from ((document, message) for message in messages)


def _before(document: Document, offset: int) -> list[_Message]:
    """The messages that are later than the one at an offset."""
    messages = _messages(document)
    own = (number for number, one in enumerate(messages) if one.start <= offset < one.end)
    return messages[: next(own, 0)]


def _messages(document: Document) -> list[_Message]:
    """Those of a thread, the latest first. Only a marked quote may stand above its reply."""
    found: list[_Message] = []
    opens = True
    for start, block in zip(document.starts, document.blocks, strict=True):
        is_marked = QUOTED in block.headings
        opens |= bool(found) and found[-1].is_marked != is_marked
        if mail_lines.opens_message(block.text):
            opens = True
        elif not (
            opens and (mail_lines.FIELD.match(block.text) or block.headings == (block.text,))
        ):
            first = start if opens else found.pop().start
            found.append(_Message(is_marked, first, start + len(block.text)))
            opens = False
    return sorted(found)


def _subject(document: Document) -> str:
    field = re.search(r"(?m)^Subject: (.+)", document.text)
    first = document.blocks[0]
    return echoes.REPLY.sub("", first.text if first.headings or not field else field[1])


def _said(
    reader: ReadsSpans, question: str, old: Source, document: Document, message: _Message
) -> tuple[Source | None, float]:
    """Returns a message's own answer, if it has one, and the share that the `old` one keeps."""
    lead = _subject(document) + BETWEEN_BLOCKS
    text = document.text[message.start : min(message.end, message.start + SIZE)]
    if outright := _overruling(question, old, text):
        return _source(document, message, outright), _KEPT
    (read,) = reader.answer_all([Question(passage=lead + text, question=question)])
    spans = [(start - len(lead), end - len(lead)) for start, end, _ in read.guesses[:1]]
    span = whole.whole(question, text, spans[0]) if spans and spans[0][0] >= 0 else None
    margin = read.margin - reader.fitted.least_margin
    if not span or echoes.is_no_answer(question, text[slice(*span)]):
        span, margin = _only_amount(text, old.text), _POSSIBLE
    if not span:
        return None, 1.0
    answer = text[slice(*span)]
    new = _source(document, message, span)
    if old.text.casefold() in answer.casefold() and margin >= _PLAIN:
        return new, 1.0  # It confirms the answer, so an earlier reply can't overrule it.
    revises, is_alike = bool(_REVISES.search(text)), _kinds(answer) & _kinds(old.text)
    unsaid = set(words.asked_stems(question)).difference(words.stems(lead + text))
    lacks_time = _ASKS_TIME.search(question) and not _TIME.search(answer)
    if lacks_time or _revises_another(new, old, lead):
        return None, 1.0
    if margin >= _PLAIN and (revises or is_alike):
        return new, _KEPT
    is_on_subject = not set(words.asked_stems(question)).isdisjoint(words.stems(new.evidence))
    is_possible = (margin >= _POSSIBLE or is_on_subject) and answer != new.passage.text
    if not (revises and is_alike and is_possible):
        return None, 1.0
    return new, _KEPT if margin >= _LIKELY and len(unsaid) <= 1 else _DOUBTED


def _source(document: Document, message: _Message, span: tuple[int, int]) -> Source:
    passage = block_as_passage(document, message.start + span[0])
    shift = message.start - passage.start
    return Source(passage, span[0] + shift, span[1] + shift)


def _overruling(question: str, old: Source, text: str) -> tuple[int, int] | None:
    """The figure that a reply gives as it denies the old one, or its sentence that waives that."""
    amounts = [one for one in numbers.find(old.text) if one.unit]
    subject = set(words.asked_stems(question)).intersection(words.stems(old.evidence))
    for start, end in sentences_in(text) if len(amounts) == 1 else ():
        sentence = text[start:end].rstrip(". \n")
        found = [one for one in numbers.find(sentence) if one.unit == amounts[0].unit]
        denied = [
            one
            for one in found
            if one.readings == amounts[0].readings and _INSTEAD.search(sentence, 0, one.start)
        ]
        if denied and len(found) == 2:
            new = found[found[0] in denied]
            return start + new.start, start + new.end
        is_waived = _WAIVES.search(sentence) and not _NOT.search(sentence)
        if is_waived and not found and subject and subject <= set(words.stems(sentence)):
            return start, start + len(sentence)
    return None


def _only_amount(text: str, old: str) -> tuple[int, int] | None:
    """The place of a text's one figure with the old answer's unit, which the reader may miss."""
    units = {mention.unit for mention in numbers.find(old) if mention.unit}
    found = [(one.start, one.end) for one in numbers.find(text) if one.unit in units]
    return found[0] if len(found) == 1 else None


def _revises_another(new: Source, old: Source, subject: str) -> bool:
    """Whether it has more words of a clause with another such value, than of the old one's."""
    said = set(words.asked_stems(new.evidence)).difference(words.stems(subject))
    own, others, kinds = 0, 0, _kinds(new.text) - {"name", "words"}
    cuts = [0, *(cut.end() for cut in _CLAUSE.finditer(old.passage.text)), len(old.passage.text)]
    for start, end in itertools.pairwise(cuts):
        clause = old.passage.text[start:end]
        shared = len(said.intersection(words.stems(clause)))
        if start < old.end and old.start < end:
            own += shared
        elif kinds & _kinds(clause) and new.text not in clause:
            others = max(others, shared)
    return others > own


def _kinds(answer: str) -> set[str]:
    """What one value must share with another to replace it."""
    own = set(re.findall(r"\w+", answer.lower()))
    if dates.find(answer) or own & lexicon.CALENDAR:
        return {"day"}
    if _TIME.search(answer) and not re.search(r"[$€£¥%]", answer):
        return {"time"}
    if durations.find(answer):
        return {"duration"}
    if addresses.EMAIL.search(answer) or re.search(r"[A-Z]-?\d", answer):
        return {"code"}
    units = {f"figure {mention.unit}" for mention in numbers.find(answer)}
    return units or {"name" if answer != answer.lower() else "words"}
