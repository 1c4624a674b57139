"""Tells when a span is what the text denies, forbids, leaves unticked or says no longer holds."""

import re

from mcmemnet.documents import tick_boxes
from mcmemnet.english import lexicon
from mcmemnet.library import mail_lines, wanted
from mcmemnet.search import words

_REACH = 200
_NEGATION = r"(?:\b(?:not|no|never|cannot|den(?:y|ies|ied))\b|n['’]t\b)"
_WANTS_DENIAL = re.compile(rf"(?i){_NEGATION}|\b(?:avoid|forbid|prohibit|ban|exclu|without|untick)")
_WANTS_STATEMENT = re.compile(
    r"(?i)\W*(?:why|how|is|are|was|were|do|does|did|can|may|should|must)\b"
)
_DENIED_BEFORE = re.compile(rf"(?i){_NEGATION}((?: [\w'’-]+){{1,5}}) \Z")
_DENIED_AFTER = re.compile(
    rf"(?i) (?:is|are|was|were|must|may|can|shall) ?{_NEGATION} (?:be )?(\w+)"
)
_FORMERLY = re.compile(
    r"(?i)\b(?:(?:was|were) (?:going|due|meant|supposed) to (?:be|take place)|used to be"
    r"|no longer(?: be)?|(?:was|were) (?:originally|previously|formerly))"
    r"(?: held| planned)?(?: at| in| on| for)?(?: the)? \Z"
)
_ESTIMATED = re.compile(
    r"(?i)\b(?:(?:first|originally|initially) (?:estimated|budgeted|forecast|expected|quoted)"
    r"|(?:first|original|initial) (?:estimate|budget|forecast|quote))"
    r"(?: (?:at|as|of|was|to be|to cost))?(?: about| around)? [$€£¥]?\Z"
)
_ASKS_ESTIMATE = re.compile(r"(?i)\b(?:estimat|budget|forecast|expect|quot|first|will|would)")
_DEPARTS = re.compile(
    r"(?i),? (?:who )?(?:is |has |will )?(?:retir(?:es?|ed|ing)|resign(?:s|ed|ing)"
    r"|step(?:s|ped|ping)? down|(?:left|leaves|leaving) (?:us|the (?:company|firm))\b)"
)
_ASKS_OF_MAIL = re.compile(
    r"(?i)\b(?:sen[dt]|wr[io]t|(?:e-?)?mail|message|repl|letter|memo|dated|sa(?:y|id)|t(?:ell|old))"
)
_LIMIT_WORDS = """than until till before after unless without except beyond over above below
    under only just but because if when while for within during"""
_LIMITS = frozenset(_LIMIT_WORDS.split())
"""After one of these, what follows a denial is its limit, which may well be the answer."""


def is_unticked(question: str, text: str, start: int) -> bool:
    """Whether a span starts among the options of a form that weren't chosen, or asked for."""
    return tick_boxes.is_unticked(text, start) and not _WANTS_DENIAL.search(question)


def is_ruled_out(question: str, text: str, start: int, end: int) -> bool:
    """Whether a span is denied, or only dates a mail or gives a first estimate, unasked."""
    is_estimate = _ESTIMATED.search(text, max(start - _REACH, 0), start)
    if is_estimate and not (_ASKS_ESTIMATE.search(question) or wanted.asks_of_earlier(question)):
        return True
    if mail_lines.is_day_sent(text, start, end) and not _ASKS_OF_MAIL.search(question):
        return True
    return _is_denied(question, text, start, end)


def _is_denied(question: str, text: str, start: int, end: int) -> bool:
    """Whether the very word that is asked about is denied of the span: "not allergic to nuts".

    What "used to be" is denied of now, and one who retires isn't the new one.
    """
    if _WANTS_DENIAL.search(question) or _WANTS_STATEMENT.match(question):
        return False
    if wanted.asks_of_now(question) and _FORMERLY.search(text, max(start - _REACH, 0), start):
        return True
    if wanted.asks_of_new(question) and _DEPARTS.match(text, end):
        return True
    asked = set(words.asked_stems(question))
    if after := _DENIED_AFTER.match(text, end):
        following = text[after.end() : after.end() + _REACH].lower().split()[:1]
        return not asked.isdisjoint(words.stems(after[1])) and _LIMITS.isdisjoint(following)
    if not (before := _DENIED_BEFORE.search(text, max(start - _REACH, 0), start)):
        return False
    between = before[1].lower().split()
    telling = set(words.stems(" ".join(set(between) - lexicon.FUNCTION_WORDS)))
    is_limit = not _LIMITS.isdisjoint([*between, *text[start:end].lower().split()[:1]])
    return bool(telling) and telling <= asked and not is_limit
