"""Makes a whole answer of a span that the reader points at, or finds that it is none."""

import re
from collections.abc import Iterator

from mcmemnet.documents import tick_boxes
from mcmemnet.english import lexicon
from mcmemnet.english.sentences import NUMBERING
from mcmemnet.library import denials, echoes, extent, wanted
from mcmemnet.search import words
from mcmemnet.values import addresses, dates, durations, names, numbers

Span = tuple[int, int]

_REACH = 200
"""No value reaches further than this beyond a span that has a part of it."""
_BREAKS = (
    r"\s*\n\s*\n\s*",  # Between paragraphs.
    r" \| ",  # Between cells.
    r"(?<=[.\d])[ \t]*\n\s*(?=[A-Z\d(])",  # After a line that isn't merely wrapped.
    r"(?<=\w{3})\. +(?=\d+(?:\.\d+)*\.? +[A-Z])",  # Before the next numbered clause.
    r"\. +(?=(?:Article|ARTICLE|Section|SECTION) [\dIVX]+\b)",  # Likewise.
    r" \((?:not )?ticked",  # After what a form has chosen.
)
_BREAK = re.compile("|".join(_BREAKS))
_CLAUSE_NUMBER = re.compile(rf"\(?(?:{NUMBERING})[.)]?")
_CODE = re.compile(r"\b[A-Z]+[-/]\d[\w/-]*\b")
_ASKS_PART_OF_DATE = re.compile(r"(?i)\b(?:what|which) (?:\w+ )?(?:year|month|day)\b")
_ASKS_ADDRESS = re.compile(r"(?i)\b(?:where|address)\b")
_NAME_WORD = r"(?:[A-Z][a-zà-ÿ]+(?:[-'’]?[A-Z][a-zà-ÿ]+)*|[A-Z]\.)"
_LEGAL_FORM = rf",? (?=[A-Z])(?i:{'|'.join(sorted(names.LEGAL_FORMS))})\b"
_NAME = re.compile(rf"\b{_NAME_WORD}(?: (?:& )?{_NAME_WORD}\b)*(?:{_LEGAL_FORM})*")
_SCALE_AFTER = re.compile(r" (?:thousand|[mb]illion)\b")


def whole(question: str, text: str, span: Span) -> Span | None:
    """Returns the span within one paragraph, list or cell, and with all of any value that it cuts.

    It is None if the text denies it, or if it is an option that isn't ticked and none is.
    """
    start, end = _one_part(question, text, span)
    if denials.is_unticked(question, text, start):
        return tick_boxes.ticked_instead(text, start)
    if denials.is_ruled_out(question, text, start, end):
        return None
    start, end = echoes.without_restating(question, text, start, end)
    for first, last in _values(question, text, start, end):
        if first < end and start < last:
            start, end = min(start, first), max(end, last)
    fitted = extent.with_bound(text, extent.fitted(question, text, (start, end)))
    fitted = extent.all_items(question, text, fitted)
    start, end = extent.off_the_line(text, fitted)
    return None if tick_boxes.is_note(text, start, end) else _with_brackets(text, start, end)


def _one_part(question: str, text: str, span: Span) -> Span:
    """Of a span that runs over a break, the first part that is no number or heading before it."""
    start, end = span
    parts = []
    for gap in _BREAK.finditer(text, start, min(end + _REACH, len(text))):
        if gap.start() >= end:
            break
        parts.append((start, gap.start()))
        start = gap.end()
    if not parts:
        return span
    parts = [(first, last) for first, last in [*parts, (start, end)] if first < last]
    for first, last in parts:
        part = text[first:last]
        is_number = text[first - 1 : first] in "\n" and _CLAUSE_NUMBER.fullmatch(part)
        if not (is_number or part.endswith(":") or echoes.only_repeats(question, part)):
            return first, first + len(part.removesuffix(".") or part)
    return parts[0] if parts else span


def _values(question: str, text: str, start: int, end: int) -> Iterator[Span]:
    """Yields the places of the values near a span."""
    offset = max(start - _REACH, 0)
    around = text[offset : end + _REACH]
    if _ASKS_ADDRESS.search(question):  # Only an address may take several lines.
        for first, last in addresses.find(around):
            yield offset + first, offset + len(around[:last].rstrip("."))
    mentions = [*numbers.find(around), *durations.find(around)]
    if not _ASKS_PART_OF_DATE.search(question):
        mentions += dates.find(around)
    spans = [(mention.start, mention.end) for mention in mentions]
    for pattern in (addresses.EMAIL, addresses.TELEPHONE, wanted.WEB_ADDRESS, _CODE):
        spans += [match.span() for match in pattern.finditer(around)]
    spans += _names(question, around, start - offset, end - offset)
    for first, last in spans:
        if not _BREAK.search(around, first, last):
            yield offset + first, offset + last


def _names(question: str, text: str, start: int, end: int) -> Iterator[Span]:
    """Yields the name that a span is a part of, less any title or common word that opens it."""
    ordinary = lexicon.FUNCTION_WORDS | lexicon.COMMON_WORDS | lexicon.TITLES | lexicon.CALENDAR
    for name in _NAME.finditer(text):
        if name.start() <= start and end <= name.end():
            before, after = text[name.start() : start], text[end : name.end()]
            is_name = not any(
                word in ordinary or lexicon.INFLECTED.fullmatch(word)
                for word in before.lower().split()
            )
            asked = set(words.stems(question))
            first = name.start() if is_name and asked.isdisjoint(words.stems(before)) else start
            yield first, name.end() if asked.isdisjoint(words.stems(after)) else end


def _with_brackets(text: str, start: int, end: int) -> Span:
    """Closes a bracket that the span opens, and keeps those that make a figure a loss."""
    answer = text[start:end]
    is_figure = re.fullmatch(r"[$€£¥]? ?\d[\d.,]* ?%?", answer)
    is_enclosed = is_figure and text[start - 1 : start] == "(" and text[end : end + 1] == ")"
    if is_enclosed and not _is_year_or_restated(text, start, end):
        start, end = start - 1, end + 1
    elif answer.count(")") > answer.count("(") and text[start - 1 : start] == "(":
        start -= 1
    elif answer.count("(") > answer.count(")") and text[end : end + 1] == ")":
        end += 1
    scale = _SCALE_AFTER.match(text, end) if re.search(r"\d\)\Z", text[start:end]) else None
    return start, scale.end() if scale else end


def _is_year_or_restated(text: str, start: int, end: int) -> bool:
    before = text[max(start - _REACH, 0) : start - 1].rstrip()
    is_restated = any(
        mention.end == len(before) for mention in numbers.find(before) if before[-1].isalpha()
    )
    return is_restated or bool(dates.YEAR.fullmatch(text[start:end]))
