"""Tells when a span is what the text denies, forbids, leaves unticked or says no longer holds."""

import re

from mcmemnet.english import lexicon
from mcmemnet.search import words
from mcmemnet.values import dates

_REACH = 200
_UNTICKED = re.compile(r"(?:[Nn]ot ticked:[^()\n|]*|☐ ?[^☐☒\n|.]*)\Z")
_TICKED = re.compile(r"(?:^|[:?] |\| |\)\. )([^:?|\n]+?) \(ticked; not ticked:[^()\n|]*\Z", re.M)
_NOTE = re.compile(r"\(?ticked\b(?:[;)]|\Z)|.*\(not ticked: ")
_NEGATION = r"(?:\b(?:not|no|never|cannot|den(?:y|ies|ied))\b|n['’]t\b)"
_WANTS_DENIAL = re.compile(rf"(?i){_NEGATION}|\b(?:avoid|forbid|prohibit|ban|exclu|without|untick)")
_WANTS_STATEMENT = re.compile(
    r"(?i)\W*(?:why|how|is|are|was|were|do|does|did|can|may|should|must)\b"
)
_DENIED_BEFORE = re.compile(rf"(?i){_NEGATION}((?: [\w'’-]+){{1,5}}) \Z")
_DENIED_AFTER = re.compile(
    rf"(?i) (?:is|are|was|were|must|may|can|shall) ?{_NEGATION} (?:be )?(\w+)"
)
_ASKS_NOW = re.compile(r"(?i)^(?!.*\b(?:was|were|did|old|former|previous|original))")
_FORMERLY = re.compile(
    r"(?i)\b(?:(?:was|were) (?:going|due|meant|supposed) to (?:be|take place)|used to be"
    r"|no longer(?: be)?|(?:was|were) (?:originally|previously|formerly))"
    r"(?: held| planned)?(?: at| in| on| for)?(?: the)? \Z"
)
_ASKS_NEW = re.compile(r"(?i)\b(?:new|next|now|current)\b")
_DEPARTS = re.compile(
    r"(?i),? (?:who )?(?:is |has |will )?(?:retir(?:es?|ed|ing)|resign(?:s|ed|ing)"
    r"|step(?:s|ped|ping)? down|(?:left|leaves|leaving) (?:us|the (?:company|firm))\b)"
)
_MAIL_DATE = re.compile(r"^From: .*\n(?:\s*(?:To|Cc|Subject): .*\n)*\s*(?:Date|Sent): .*\Z", re.M)
_QUOTE_DATE = re.compile(r"On .{5,200} wrote:")
_ASKS_OF_MAIL = re.compile(
    r"(?i)\b(?:sen[dt]|wr[io]t|(?:e-?)?mail|message|repl|letter|memo|dated|sa(?:y|id)|t(?:ell|old))"
)
_LIMIT_WORDS = """than until till before after unless without except beyond over above below
    under only just but because if when while for within during"""
_LIMITS = frozenset(_LIMIT_WORDS.split())
"""After one of these, what follows a denial is its limit, which may well be the answer."""


def is_unticked(question: str, text: str, start: int) -> bool:
    """Whether a span starts among the options of a form that weren't chosen."""
    line = text.rfind("\n", 0, start) + 1
    return bool(_UNTICKED.search(text, line, start + 1)) and not _WANTS_DENIAL.search(question)


def ticked_instead(text: str, start: int) -> tuple[int, int] | None:
    """The place of what was chosen in place of the unticked option at `start`, if anything was."""
    chosen = _TICKED.search(text, text.rfind("\n", 0, start) + 1, start + 1)
    return chosen.span(1) if chosen else None


def without_ticks(sentence: str) -> str:
    """Ends a form's sentence with what was chosen. The note on its boxes is for the evidence."""
    return sentence.partition(" (ticked")[0]


def is_note(text: str, start: int, end: int) -> bool:
    """Whether a span has only the note that an option is ticked, or that none is."""
    return bool(_NOTE.match(text, start, end))


def only_dates_a_mail(question: str, text: str, start: int, end: int) -> bool:
    """Whether a span is the day on which a mail was sent, and the question is about another."""
    line = text[text.rfind("\n", 0, start) + 1 :].partition("\n")[0]
    opens_quote = _QUOTE_DATE.fullmatch(line) and dates.find(text[start:end])
    is_sent = opens_quote or _MAIL_DATE.search(text, max(start - 2 * _REACH, 0), start)
    return bool(is_sent) and not _ASKS_OF_MAIL.search(question)


def is_denied(question: str, text: str, start: int, end: int) -> bool:
    """Whether the very word that is asked about is denied of the span: "not allergic to nuts".

    What "used to be" is denied of now, and one who retires isn't the new one.
    """
    if _WANTS_DENIAL.search(question) or _WANTS_STATEMENT.match(question):
        return False
    if _ASKS_NOW.search(question) and _FORMERLY.search(text, max(start - _REACH, 0), start):
        return True
    if _ASKS_NEW.search(question) and _DEPARTS.match(text, end):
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
