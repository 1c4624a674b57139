"""Gets past spans that only echo the question: its own words, a heading or a defined term."""

import dataclasses
import re
from collections.abc import Sequence

from mcmemnet.answers.reader import ReadsSpans
from mcmemnet.answers.span_answer import SpanAnswer
from mcmemnet.core.question import Question
from mcmemnet.english import lexicon
from mcmemnet.english.sentences import sentence_ends
from mcmemnet.library import denials, wanted
from mcmemnet.search import words

_WORD = re.compile(r"[^\W_]+")
_NUMBER = r"(?:\(?\w{1,3}\)|\d+(?:\.\d+)*\.?(?:[A-Z]\.)?|[A-Z]\.|[IVX]+\.)"
_OPENS = re.compile(rf"(?:^|[.:;][\"”]? +|\b{_NUMBER} +|\) +)[\"“]?\Z", re.MULTILINE)
_CLOSES = re.compile(
    r"[.:;][\s_-]+(?=[A-Z\d(])|[.:]?[ \t]*\n\s*| (?=\d+\.\d+ [A-Z])|[\"”] (?:shall mean|means) "
)
_LEADING_NUMBER = re.compile(rf"(?:{_NUMBER} +)?")
_NUMBERED_HEADING = re.compile(r"\d{1,2}\.(?:\d{1,2}\.?)* +[A-Z]{4,}[A-Z ,;&-]*\.?")
_PARTS = "section|clause|article|chapter|paragraph|exhibit|schedule|annex|appendix"
_POINTER = re.compile(
    rf"(?:this )?(?i:{_PARTS})s? (?:\d[\d.]*|[IVXL]+|[A-Z])"
    r"(?: ?\(\w+\))*(?:\.?(?: [A-Z]+\b)+)?\.?"
)
_BLANK = re.compile(r"[_ .…]*|(?:\| )?[A-Za-z ]{1,30}:|(?:[A-Za-z ]{0,30}:? *_{3,}\s*)+")
REPLY = re.compile(r"(?i)^(?:(?:re|fwd?|aw): *)+")
"""What a mail program puts before the subject."""
_GREETING = re.compile(r"(?:Hi|Hello|Dear)(?: \w+){1,3},?")
_ASKS_HEADING = re.compile(rf"(?i)\b(?:{_PARTS}|title|heading|item|step|where)")
_ASKS_PERSON = re.compile(r"(?i)\b(?:who|whom|whose|name)\b")
"""An initial looks like a heading's letter."""
_TITLE_WORD = r"(?:[A-Z][A-Za-z/'’-]*[,;]?|and|of|&)"
_CONTENTS_ENTRY = re.compile(rf"(?i:{_PARTS}) \d[\d.]* +[A-Z][A-Za-z ,;/&-]{{0,60}}\.{{5,}} *\d+")
_RUN_IN_HEADING = re.compile(
    rf"(?:{_NUMBER} +)?(?P<title>[A-Z][A-Za-z]+[,;]?(?: {_TITLE_WORD}){{0,7}}?)"
    rf"(?:[.:][\s_-]+(?:{_NUMBER} +)?(?=[A-Z(])|[.:]?\s*\Z"
    rf"|\s+(?:{_NUMBER} +)?(?=(?:This|The|These) ))"
)
_LONGEST_HEADING, _REACH = 8, 20
_MOST_REREAD = 2
"""A section's heading may be followed by its first clause's."""
_LEAST_RESTATING = 10
"""An answer of fewer words is left as it is, even if it restates the question."""


def only_repeats(question: str, answer: str) -> bool:
    """Whether an answer has only the question's words, and isn't one of the choices it offers."""
    own = set(words.asked_stems(answer))
    return bool(own) and own <= set(words.stems(question)) and " or " not in question.lower()


def is_no_answer(question: str, answer: str) -> bool:
    """Whether it only repeats the question, is a blank to fill in, or only points at a section."""
    is_heading = _NUMBERED_HEADING.fullmatch(answer) or _POINTER.fullmatch(answer)
    if (is_heading and not _ASKS_HEADING.search(question)) or _BLANK.fullmatch(answer):
        return True
    if wanted.asks_whether(question):  # The text's own way of saying it is the answer.
        return False
    if _GREETING.fullmatch(answer):
        return not _ASKS_PERSON.search(question)
    answer = REPLY.sub("", answer)
    return only_repeats(question, answer[_after_number(answer, 0) :])


def clause_under(question: str, text: str, start: int, end: int) -> tuple[int, int] | None:
    """If a span is a heading or a defined term on the question's subject, the sentence after it."""
    start = _after_number(text, start)
    title = text[start:end].rstrip('.:"”')
    own = [word for word in title.split() if word.lower() not in lexicon.FUNCTION_WORDS]
    asked = set(words.asked_stems(question))
    shared = asked & set(words.stems(title))
    is_titled = 0 < len(own) <= _LONGEST_HEADING and not any(word.islower() for word in own)
    is_on_subject = (
        len(shared) > 1 or 2 * len(shared) == len(asked) or only_repeats(question, title)
    )
    is_on_subject |= bool(shared) and text.startswith(('"', "”"), start + len(title))
    closing = _CLOSES.match(text, start + len(title))
    opens = _OPENS.search(text, max(start - _REACH, 0), start)
    if not (closing and opens and is_on_subject and (is_titled or only_repeats(question, title))):
        return None
    first = _after_number(text, closing.end())
    rest = text[first:].partition("\n\n")[0]
    sentence = rest[: next(sentence_ends(rest), len(rest))].rstrip(". \n")
    return (first, first + len(sentence)) if sentence else None


def without_restating(question: str, text: str, start: int, end: int) -> tuple[int, int]:
    """Of a sentence that says the question over again, keeps the short rest that answers."""
    found = list(_WORD.finditer(text, start, end))
    asked = set(words.asked_stems(question))
    wants_a_thing = re.search(r"(?i)\b(?:which|who|where|when)\b", question)
    if len(found) < _LEAST_RESTATING or not wants_a_thing:
        return start, end
    said: set[str] = set()
    last = -1
    for number, word in enumerate(found):
        if own := asked.intersection(words.stems(word[0])):
            said, last = said | own, number
    rest = [word for word in found[last + 1 :] if word[0].lower() not in lexicon.FUNCTION_WORDS]
    is_restated = len(said) > 1 and len(asked - said) <= 1
    is_negated = re.search(r"(?i)\b(?:not|no|never|except)\b", text[start:end])
    return (rest[0].start(), end) if rest and is_restated and not is_negated else (start, end)


def read_past(reader: ReadsSpans, questions: Sequence[Question]) -> list[SpanAnswer]:
    """Answers, and where that is an echo or is denied, reads again with spaces in its place."""
    answers = list(reader.answer_all(questions))
    latest = dict(enumerate(answers))
    for _ in range(_MOST_REREAD):
        again = {row: asked for row, read in latest.items() if (asked := _without_echo(read))}
        latest = dict(zip(again, reader.answer_all(again.values()) if again else (), strict=True))
        for row, read in latest.items():
            if read.guesses and read.margin >= reader.fitted.least_margin:
                answers[row] = dataclasses.replace(read, question=answers[row].question)
    return answers


def _without_echo(read: SpanAnswer) -> Question | None:
    asked, text = read.question, read.question.passage
    for start, end, _ in read.guesses[:1]:
        is_echo = is_no_answer(asked.question, text[start:end])
        is_echo |= denials.is_ruled_out(asked.question, text, start, end)
        if heading_end := end_of_heading(asked.question, text, start):
            is_echo, end = True, heading_end
        if not asked.candidates and (is_echo or clause_under(asked.question, text, start, end)):
            blanked = text[:start] + " " * (end - start) + text[end:]
            return dataclasses.replace(asked, passage=blanked)
    return None


def end_of_heading(question: str, text: str, start: int) -> int:
    """The end of a heading that starts there, if numbered or on the question's subject; or 0."""
    if _ASKS_HEADING.search(question):
        return 0
    if entry := _CONTENTS_ENTRY.match(text, start):
        return entry.end()
    if not (heading := _RUN_IN_HEADING.match(text, start)):
        return 0
    opens = _OPENS.search(text, max(start - _REACH, 0), start)
    shared = set(words.asked_stems(question)) & set(words.stems(heading["title"]))
    is_numbered = heading.start("title") > start and not _ASKS_PERSON.search(question)
    is_heading = (is_numbered and (shared or opens)) or len(shared) > 1
    return (
        heading.end() if is_heading and (opens or is_numbered or heading["title"].isupper()) else 0
    )


def _after_number(text: str, start: int) -> int:
    number = _LEADING_NUMBER.match(text, start)
    is_number = number and text[number.end() : number.end() + 1].isupper()
    return number.end() if number and is_number else start
