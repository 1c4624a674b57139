"""The words by which a question and a cell are compared, and the kind of value that is wanted."""

import functools
import itertools
import re
from typing import NamedTuple

from mcmemnet.documents.grid import wording as grid
from mcmemnet.english.lexicon import CALENDAR, COMMON_WORDS
from mcmemnet.english.months import MONTHS
from mcmemnet.english.synonyms import SYNONYMS
from mcmemnet.library import wanted
from mcmemnet.search import words
from mcmemnet.values import dates, durations, numbers

_JOINED_YEAR = re.compile(r"(?i)\b(FY|CY|Q[1-4]|H[12])[ '’]?(?:20)?(\d\d)\b")
_JOINED_NUMBER = re.compile(r"\b([A-Za-z]{3,})(\d+)\b")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_TIME = re.compile(r"(?i)\b\d\d?(?::\d\d| ?[ap]\.?m)\b")
_EMAIL = re.compile(r"(?i)\be-?mail(?: address)?")
_NUMBER = re.compile(r"(?i)(?<=[a-z.]) (?:no\.?|nr\.?|#):?$")
_AFTER_WHICH = re.compile(
    r"(?i)^\W*(?:\w+ )?(?:which (\w+)|what (\w+) (?:is|are|was|were|do|does|did|will)\b)"
)
_PLACED = re.compile(r"(?i)\b(?:kept|stored|located|based|held|found|find)\b")
_CURRENCY = re.compile(r"[$€£¥]")
_VOWELS = frozenset("aeiou")
_QUARTER = re.compile(r"q[1-4]")
_DOER = re.compile(r"(?<=[a-z]{3})er$|(?<=[a-z]{4})(?<!wher)e$")
"""Without it, "driver" and "drive" are alike."""
_KINDS = {
    "explanation": r"^\W*(?:why|how (?:is|are|was|were|do|does|did|can|should|to))\b",
    "name": r"\bwho(?:m|se)?\b",
    "date": r"^\W*when\b|\b(?:what|which) (?:date|day|time|(?:is|was) the (?:\w+ )?date)\b",
    "duration": rf"{wanted.ASKS_DURATION.pattern}|\bhow soon\b",
    "percentage": r"\bpercent(?:age)?\b|%",
    "amount": r"\bhow much\b",
    "count": r"\bhow many\b",
}


@functools.lru_cache(20_000)  # Headers come again in each row, and rows for each question.
def roots(text: str) -> tuple[str, ...]:
    """One for each word, such that "owns" meets "Owner", and "FY19" meets "2019"."""
    text = _NUMBER.sub(" number", _EMAIL.sub("email", text))
    text = _JOINED_NUMBER.sub(r"\1 \2", _JOINED_YEAR.sub(r"\1 20\2", text))
    return tuple(_DOER.sub("", stem) for stem in words.stems(text.replace("%", " percentage ")))


_EMPTY = frozenset(
    roots(
        """a an the of and or in on at as to for by from with s is are was were be been do does did
        has have had will would it its their our my his her we i you there that this what which who
        whom whose when where how much many me tell please during should can could must"""
    )
)
"""Fewer than search ignores, as "other", "out" and "before" tell one row from another."""
VAGUE = frozenset(
    roots(
        f"""amount value figure number total company long year fiscal financial fy period ended end
        date month {" ".join(MONTHS)} 30 31 thousand million billion take need get go come sit work
        often where"""
    )
)
"""A question or a header may have these or not, and still mean the same."""
_MONTHS = frozenset(roots(" ".join(MONTHS)))
_PRICE = frozenset(roots(next(group for group in SYNONYMS if "price" in group)))
_ALIKE = [
    frozenset(roots(group))
    for group in (
        *SYNONYMS,
        "teach tutor instructor trainer",
        "author write",
        "mobile cell",
        "capacity hold seat",
        *(f"{day}day weekend" for day in ("satur", "sun")),
        *(f"{day}day weekday" for day in ("mon", "tues", "wednes", "thurs", "fri")),
    )
]
_IMPLIED = {
    r"\bhow (?:long|much time)\b": (
        "long",
        "time duration length minutes mins hours hrs days weeks months",
    ),
    r"\bhow (?:often|frequently)\b": ("often", "interval frequency every"),
    r"^\W*where\b": ("where", "location place room venue site address office building city"),
    r"\bhow many\b": ("number", "quantity qty count"),
    r"^\W*when\b.*\b(?:start|begin)\W*(?:$|in\b)": ("start", "first from"),
    r"^\W*when\b.*\b(?:end|finish)\W*(?:$|in\b)": ("end", "last until"),
    r"\bgets? (?:in|to)\b": ("get", "arrive arrival"),
}
"""For a way of asking, one of its words, and the headers that would answer it."""


class Asked(NamedTuple):
    """A question, as cells see it.

    Attributes:
        text: As it was asked.
        words: The roots that say what it is about.
        alike: Other words that a table may have for one of those, each with the one it stands for.
        pairs: Its pairs of adjacent roots.
        kind: The kind of value that it wants, such as "date", or "" if it doesn't say.
        which: The root after "which" or "what", as in "Which floor?", if there is one.
        implied: Those of its words that stand for a way of asking, such as "where".
        typed: Its words as they are spelt, in lower case.
    """

    text: str
    words: frozenset[str]
    alike: dict[str, str]
    pairs: frozenset[tuple[str, str]]
    years: frozenset[str]
    kind: str
    which: frozenset[str]
    implied: frozenset[str]
    typed: tuple[str, ...]

    @classmethod
    def of(cls, question: str) -> "Asked":
        asks_where = re.match(r"(?i)\W*where\b", question)
        own = telling(_PLACED.sub("", question) if asks_where else question)
        implied = set()
        alike = {
            other: word for group in _ALIKE for word in sorted(group & own) for other in group - own
        }
        for cue, (spelt, headers) in _IMPLIED.items():
            if re.search(cue, question, re.I):
                (word,) = roots(spelt)
                alike |= dict.fromkeys(frozenset(roots(headers)) - own, word)
                own |= {word}
                implied.add(word)
        kind = next((kind for kind, cue in _KINDS.items() if re.search(cue, question, re.I)), "")
        which = telling(" ".join(map("".join, _AFTER_WHICH.findall(question)))) - VAGUE
        typed = tuple(re.findall(r"[a-z]+", question.lower()))
        return cls(
            question,
            own,
            alike,
            pairs(question),
            years(own),
            kind,
            which,
            frozenset(implied),
            typed,
        )

    def without_title(self, title: str, table: str) -> "Asked":
        """Leaves out words that name a document: "purchase request" isn't "Requested by"."""
        naming = (self.pairs & pairs(title)) - pairs(table)
        typed = roots(" ".join(self.typed))
        spent = {
            word
            for pair in naming
            if _EMPTY.isdisjoint(pair)
            for word in pair
            if typed.count(word) == 1
        }
        rest = self.words - spent
        return self._replace(words=rest) if rest - VAGUE else self

    def with_abbreviations(self, headers: str, held: frozenset[str]) -> "Asked":
        """Lets a header such as "Ext" or "Rm" stand for a word that a table hasn't `held`."""
        meanings = {word: root for word in self.typed for root in telling(word) & self.words}
        lacking = self.words - self.met_by(held)
        longs = {long: root for long, root in (meanings | self.alike).items() if root in lacking}
        found = {
            root: meant
            for short in sorted(set(re.findall(r"[a-z]+", headers.lower())) - COMMON_WORDS)
            for long, meant in longs.items()
            if _abbreviates(short, long)
            for root in telling(short) - self.words
        }
        return self._replace(alike=found | self.alike)

    def met_by(self, held: frozenset[str]) -> frozenset[str]:
        """Those of its words that are among `held`, as they are or by a word of like meaning."""
        return (self.words & held) | {self.alike[word] for word in held & self.alike.keys()}

    def share_in(self, held: frozenset[str]) -> float:
        """The share of its words that are among `held`, leaving out the vague ones."""
        needed = self.words - VAGUE or self.words
        return len(needed & self.met_by(held)) / max(len(needed), 1)

    def rules_out(self, value: str, beside: frozenset[str]) -> bool:
        """Whether its row has another size or code than is asked for, such as 15A for 30A.

        Likewise, whether a date is asked for by a month or year that neither it nor its row has.
        """
        if _codes(self.words - beside - telling(value)) & _codes(beside - self.words):
            return True
        own = telling(value) if self.kind == "date" else frozenset()
        pairs = (self.years, years(own)), (self.words & _MONTHS - {"may"}, own & _MONTHS)
        return any(asked and held and asked.isdisjoint(held | beside) for asked, held in pairs)

    def unasked(self, held: frozenset[str]) -> frozenset[str]:
        return held - self.words - self.alike.keys()

    def fit(self, value: str, headers: str = "") -> float:
        """Up to 1 if a value is of the kind that is wanted, -1 if it can't be, and else 0."""
        if not self.kind or not value:
            return 0
        is_figure = grid.is_figure(value)
        is_day = value.lower().endswith("day") and value.lower() in CALENDAR
        if self.kind in ("date", "duration") and is_figure and _CURRENCY.search(value):
            return -1
        match self.kind:
            case "name":
                if is_figure or is_day or dates.find(value):
                    return -1
                # One word is as often a team or a town.
                return 0 if re.search(r"\d", value) else 1 if " " in value else 0.5
            case "date":
                return int(grid.is_date(value) or grid.has_year(value) or bool(_TIME.search(value)))
            case "duration":
                is_other = is_day or wanted.is_of_another_kind(self.text, value)
                return -1 if is_other else int(bool(durations.find(value)))
            case "percentage":
                return int("%" in value)
            case "amount" if any(one.unit and not one.is_percent for one in numbers.find(value)):
                return 1
            case "amount" if is_figure and (_CURRENCY.search(headers) or telling(headers) & _PRICE):
                return 1
        return 0 if numbers.find(value) else -1


def _codes(held: frozenset[str]) -> set[str]:
    """The patterns of the words that mix letters and digits, such as "0a" of "30a"."""
    mixed = (word for word in held if not (word.isalpha() or word.isdigit()))
    return {re.sub(r"\d+", "0", word) for word in mixed}


def _abbreviates(short: str, long: str) -> bool:
    """Whether it is the start of a word, or its first and last letters and consonants between."""
    if not 2 <= len(short) <= min(5, len(long) - 2):
        return False
    is_squeezed = _VOWELS.isdisjoint(short[2:]) and re.fullmatch(".*".join(short), long)
    return bool(is_squeezed) or (len(short) > 2 and long.startswith(short))


@functools.lru_cache(20_000)
def telling(text: str) -> frozenset[str]:
    return frozenset(roots(text)) - _EMPTY


def main_words(text: str) -> frozenset[str]:
    """Those of a label that a question would repeat: not its note's mark, nor its units."""
    return telling(_ASIDE.sub(" ", text)) or telling(text)


def pairs(text: str) -> frozenset[tuple[str, str]]:
    return frozenset(itertools.pairwise(roots(text)))


def quarters(held: frozenset[str]) -> frozenset[str]:
    return frozenset(filter(_QUARTER.fullmatch, held))


def years(held: frozenset[str]) -> frozenset[str]:
    return frozenset(filter(dates.YEAR.fullmatch, held))
