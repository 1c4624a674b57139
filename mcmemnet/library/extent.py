"""Fits a span to what is asked: all of a list, a name alone, or the sentence for a yes or no."""

import re

from mcmemnet.documents import tick_boxes
from mcmemnet.english import lexicon
from mcmemnet.library import wanted
from mcmemnet.search import words
from mcmemnet.search.passages import sentences_in
from mcmemnet.values import numbers

Span = tuple[int, int]

_REACH = 3000
"""In characters. No sentence or list that makes an answer reaches further from a span."""
_LONGEST_SENTENCE = 60
"""In words. A longer one is no answer, and the evidence shows it anyway."""
_ASKS_ONE = re.compile(
    r"(?i)^\W*(?:when|where|who)\b|\bhow (?:many|much|long|old|often)\b"
    r"|\b(?:one|example|main|first|last|most|least|best|the \w{3,}est)\b"
)
_NO_ITEM = "and|or|but|which|who|while|whereas|when|where|if|unless|because|so|such|for|with|as"
_WORD = rf"(?!(?:{wanted.AUXILIARIES}|{_NO_ITEM})\b)[^\W\d_][\w'’/-]*"
_ASIDE = r"(?: \((?!ticked|not ticked)[^()\n]{1,40}\))?"
_ITEM = rf"{_WORD}{_ASIDE}(?: {_WORD}{_ASIDE}){{0,7}}"
_END = r"(?= ?(?:[.,;]|\[|$))"
_MORE_ITEMS = re.compile(rf"{_ASIDE}((?:, {_ITEM}){{0,12}})(,?) (?:and|or) ({_ITEM}){_END}", re.M)
_LINE = r"[^\n:|]{1,120}"
_LIST = re.compile(
    r"^(?P<opening>(?:\S+ ){2,}\S+):\n+(?P<items>"
    rf"(?:(?:[-*•–]|\(?\w[.)]) {_LINE}(?:\n+|\Z)){{2,}}"  # Each has its mark.
    rf"|(?:{_LINE}(?:[;,]|[;,] and|[;,] or)\n+)+{_LINE}$"  # They make one sentence.
    rf"|(?:{_LINE}(?<![.?!])(?:\n+|\Z)){{2,}})",  # None is a sentence.
    re.MULTILINE,
)
_SHORT_ITEM = 4
"""In words. Without commas to show a list, more than this after "and" is likely a clause."""
_PHRASE = 4
"""In words. A shorter answer is a name or a value, which is whole without what follows."""
_UP_TO_STOP = re.compile(r"(?: [^\s,;:.()\[|]+(?:\.\w+)*){1,20}(?= ?[,;:.(\[]|$)")
_ASKS_NAME = re.compile(r"(?i)\b(?:which|whose)\b")

_ASKS_THING = re.compile(r"(?i)\b(?:which|who|whose|where|what is the)\b")
_LEAD_IN = re.compile(r"(?i)(?:in accordance with|according to|pursuant to) (?=the )")
_PROVISO = re.compile(
    r"(?P<name>\b[A-Z][\w.]+),? \(?"
    r"(?i:(?:as )?applicable|as applied|having its|regardless|irrespective|notwithstanding"
    r"|excluding its|without (?:regard|reference|giving))\b"
)
"""What follows a name so is said of it, and is no part of it."""

_NAME = r"[A-Z][\w'’-]*(?: (?:of )?[A-Z][\w'’-]*){0,5}"
_ASKS_WHEN = re.compile(r"(?i)\W*(?:when|what time) (?:is|are|will|does|do)\b")
_MOVED = re.compile(
    r"(?:moved|changed|postponed|rescheduled|put back|brought forward|up|down|raised|cut"
    r"|(?:ris|increas|decreas|reduc|chang)e[sd]?|falls?|drops?) from (?:[^,;\n]|,\d){1,30}? "
    r"(?:to|until) ((?:[^,;\n]|,\d){1,30}?)(?=,\s|;|\.(?:\s|$)| because| as | due |$)",
    re.MULTILINE,
)
_ON_A_LINE = re.compile(r"[_ ]*([^_ ](?:[^_]*[^_ :])?)[_ ]*")
_SHORT_ANSWER = 8
_QUALIFIES = re.compile(r"(?i)\b(?:between|to|or|least|most|than|after|before)\b")
"""With one of these, a value alone may mislead."""
_CONDITION = re.compile(r"(?i),? (?:unless|provided that)\b")
_BOUND = re.compile(r"(?i)\b(?:all but|all except|(?<!not )(?<!no )(?:more|less|fewer) than)\s\Z")
_BOUND_REACH = 12


def fitted(question: str, text: str, span: Span) -> Span:
    if wanted.asks_whether(question):
        return _sentence(text, span)
    if value := _moved_to(question, text, span) or _only_value(question, text, span):
        return value
    if _ASKS_THING.search(question):
        if lead := _LEAD_IN.match(text, *span):
            span = lead.end(), span[1]
        if proviso := _PROVISO.search(text, *span):
            span = span[0], proviso.end("name")
        if (named := _named_thing(question, text, span)) or proviso:
            return named or span
    if _ASKS_ONE.search(question):
        return span
    listed = _rest_of_list(text, span)
    return _rest_of_clause(question, text, span) if listed == span else listed


def _rest_of_clause(question: str, text: str, span: Span) -> Span:
    """An answer that is a phrase goes on to the next stop, unless the question's words follow."""
    start, end = span
    rest = _UP_TO_STOP.match(text, end)
    if not rest or len(text[start:end].split()) < _PHRASE or _ASKS_NAME.search(question):
        return span
    last, cut = text[start:end].split()[-1], rest[0].split()[-1]
    if not last.islower() or cut in lexicon.FUNCTION_WORDS:  # A name ends it, or an aside cuts in.
        return span
    is_new = set(words.asked_stems(question)).isdisjoint(words.stems(rest[0]))
    return (start, rest.end()) if is_new else span


def _moved_to(question: str, text: str, span: Span) -> Span | None:
    """If the span is in "moved from May to June", what now holds."""
    if _ASKS_WHEN.match(question) or wanted.asks_of_new(question):
        for move in _MOVED.finditer(text):
            if move.start() < span[1] and span[0] < move.end():
                return move.span(1)
    return None


def _only_value(question: str, text: str, span: Span) -> Span | None:
    """Of a long span, the one date or length of time, if that is what is asked for.

    One that only stands in a condition doesn't count.
    """
    start, end = span
    if len(text[start:end].split()) <= _SHORT_ANSWER:
        return None
    answer = _CONDITION.split(text[start:end], 1)[0]
    found = [] if _QUALIFIES.search(answer) else wanted.values_in(question, answer)
    return (start + found[0][0], start + found[0][1]) if len(found) == 1 else None


def with_bound(text: str, span: Span) -> Span:
    """Takes in the words without which a figure says something else: "all but two"."""
    start, end = span
    bound = _BOUND.search(text, max(start - _BOUND_REACH, 0), start)
    opens_with_figure = bound and any(not one.start for one in numbers.find(text[start:end]))
    return (bound.start(), end) if bound and opens_with_figure else span


def _named_thing(question: str, text: str, span: Span) -> Span | None:
    """Of a long span, the "Bank of Ayr" if it has that once, and the question is "Which bank?"."""
    nouns = wanted.nouns_of(question)
    if not nouns or len(text[slice(*span)].split()) <= _SHORT_ANSWER:
        return None
    pattern = re.compile(rf"\b(?i:(?:{'|'.join(nouns)})s? of (?:the )?){_NAME}")
    found = list(pattern.finditer(text, *span))
    is_listed = found and re.match(r"(?i),? (?:and|or)\b", text[found[0].end() : span[1]])
    return found[0].span() if len(found) == 1 and not is_listed else None


def off_the_line(text: str, span: Span) -> Span:
    """Leaves out the underscores on which a form's value is written."""
    written = _ON_A_LINE.fullmatch(text, *span) if "___" in text[slice(*span)] else None
    return written.span(1) if written else span


def as_answer(text: str, start: int, end: int) -> Span | None:
    """A sentence without its spaces and full stop, or None if it is a table's row or too long."""
    sentence = tick_boxes.without_note(text[start:end])
    if " | " in sentence or len(sentence.split()) > _LONGEST_SENTENCE:
        return None
    first = start + len(sentence) - len(sentence.lstrip())
    return first, start + len(sentence.rstrip().removesuffix("."))


def _sentence(text: str, span: Span) -> Span:
    """A few words of it can say the opposite of the whole: "allowed" of "not allowed"."""
    first, last = _lines_around(text, span)
    for start, end in ((first + a, first + b) for a, b in sentences_in(text[first:last])):
        if start <= span[0] and span[1] <= end and text[start:end].strip():
            return as_answer(text, start, end) or span
    return span


def _lines_around(text: str, span: Span) -> Span:
    """The lines near a span, as the text may be a whole book."""
    first, last = max(span[0] - _REACH, 0), span[1] + _REACH
    line_end = text.find("\n", last, last + _REACH)
    return text.rfind("\n", max(first - _REACH, 0), first) + 1 or first, max(line_end, last)


def all_items(question: str, text: str, span: Span) -> Span:
    """All of a span's list, if it is the first item, or the list's opening is what is asked."""
    if _ASKS_ONE.search(question):
        return span
    asked = set(words.asked_stems(question))
    for listed in _LIST.finditer(text, *_lines_around(text, span)):
        start, end = listed.span("items")
        if start <= span[0] < end or start <= span[1] < end:
            opened = asked.intersection(words.stems(listed["opening"]))
            singles_out = (asked - opened).intersection(words.stems(text[slice(*span)]))
            is_first = span[0] < text.index("\n", start)
            if (is_first or 2 * len(opened) >= len(asked)) and not singles_out:
                return start, start + len(listed["items"].rstrip(".;\n"))
    return span


def _rest_of_list(text: str, span: Span) -> Span:
    start, end = span
    more = _MORE_ITEMS.match(text, end)
    if not more or text[end - 1].isdigit():
        return span
    between, comma, last = more.groups()
    following = between.split(", ")[1] if between else last
    if text[start:end].rpartition(" ")[2][:1].isupper() and following.islower():
        return span  # A name is listed with names.
    has_commas = bool(between) or ", " in text[start:end]
    is_list = has_commas or (not comma and len(last.split()) <= _SHORT_ITEM)
    return (start, more.end()) if is_list else span
