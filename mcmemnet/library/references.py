"""Finds where a question refers to a document by its parties: "the lease of Alder with Birch".

Such names say which document is meant and nothing else, so the rest is asked of "this Lease".
"""

import collections
import re
from collections.abc import Sequence
from typing import NamedTuple

from mcmemnet.english import lexicon
from mcmemnet.library.names import Name
from mcmemnet.search import words

_KINDS = "agreement|contract|deal|lease|tenancy|licence|license|deed|nda|amendment|arrangement"
_DESCRIBES = r"(?!(?:of|in|for|to|on|under|the|an?|this|and|or)\b)[a-z-]+"
_BEFORE = re.compile(
    rf"(?i)\b(?:the|our|my|an?|this|that) (?:{_DESCRIBES} ){{0,3}}?(?P<kind>{_KINDS})"
    r"(?: (?:made|signed|that we have|we have))? (?P<lead>between|among|with|of|for) (?:the )?"
)
_AFTER = re.compile(rf"(?i)\.?(?:['’]s?)? (?:{_DESCRIBES} ){{0,2}}?(?P<kind>{_KINDS})\b")
_BY_SUBJECT = re.compile(
    rf"(?i)\b(?:the|our|my) (?P<subject>(?:{_DESCRIBES} ){{1,2}}?)(?P<kind>{_KINDS})\b"
)
_WITH = re.compile(r"(?i) with (?:the )?")
ALIAS = r"[adf]/?[bk]/?a|t/a|(?:trading|doing business|formerly known) as|formerly"
_JOINS_NAMES = re.compile(rf"(?i)(?:['’]s)?\.?,? (?:(?:and|with|&|/|of|\(?(?:{ALIAS})) )?(?:the )?")
_SECOND_PARTY = re.compile(r"(?i) (?:and|&) ")
_ENDS_CLAUSE = re.compile(rf"(?i)\?|, (?:{'|'.join(lexicon.QUESTION_WORDS)}|is|are|does|can)\b|$")
_AND_ITS = re.compile(r"\.?,? (?:including|together with|and|or) its [^,?]+")
_VERB_TO_COME = re.compile(r"(?i)\b(?:do|does|did|will|can|may|must|when)\b")
_ITSELF = re.compile(rf"(?i)\bthis ({_KINDS})\b")
_MAKING = frozenset(
    words.stems(
        f"""{_KINDS.replace("|", " ")} date make sign enter execute effect effective take
        start begin commence party name title"""
    )
)


class Reference(NamedTuple):
    """`question[start:end]` is a kind of document with the names that say which."""

    start: int
    end: int
    kind: str
    names: tuple[Name, ...]

    def replaced(self, question: str, text: str) -> str:
        """Returns the question with what a document's `text` calls itself in its place."""
        counts = collections.Counter(kind.capitalize() for kind in _ITSELF.findall(text))
        kind = max(counts, key=counts.__getitem__, default=self.kind)
        return f"{question[: self.start]}this {kind}{question[self.end :]}"


def reference_in(question: str, named: Sequence[Name]) -> Reference | None:
    for before in _BEFORE.finditer(question):
        if listed := _listed(question, named, before.end()):
            end = listed[-1].end
            if before["lead"].lower() == "between" and not _has_two(question, listed):
                listed, end = _with_second_party(question, named, listed)
            if (more := _AND_ITS.match(question, end)) and not _has_verb_to_come(question, listed):
                end = more.end()
            return Reference(before.start(), _past_stop(question, end), before["kind"], listed)
    for first in named:
        listed = _listed(question, named, first.start)
        if after := _AFTER.match(question, listed[-1].end):
            lead = _WITH.match(question, after.end())
            partners = _listed(question, named, lead.end()) if lead else ()
            end = _past_stop(question, partners[-1].end) if partners else after.end()
            start = len(re.sub(r"(?i)\b(?:the|our|my) \Z", "", question[: first.start]))
            return Reference(start, end, after["kind"], listed + partners)
    return None


def by_subject(question: str) -> tuple[Reference, list[str]] | None:
    """Finds "the cleaning contract", with the stems that its title must have."""
    if not (found := _BY_SUBJECT.search(question)):
        return None
    return Reference(found.start(), found.end(), found["kind"], ()), words.stems(found["subject"])


def names_a_kind(title: str) -> bool:
    return not set(words.stems(_KINDS)).isdisjoint(words.stems(title))


def asks_of_making(question: str) -> bool:
    """Whether it asks only when or by whom a document was made, which its preamble says."""
    return _MAKING.issuperset(words.asked_stems(question))


def _listed(question: str, named: Sequence[Name], start: int) -> tuple[Name, ...]:
    """The name that starts there, and those that are joined to it."""
    listed: list[Name] = []
    for name in named:
        is_first = not listed and name.start <= start < name.end
        if is_first or (listed and _JOINS_NAMES.fullmatch(question, listed[-1].end, name.start)):
            listed.append(name)
    return tuple(listed)


def _has_two(question: str, listed: Sequence[Name]) -> bool:
    return bool(_SECOND_PARTY.search(question, listed[0].end, listed[-1].end))


def _with_second_party(
    question: str, named: Sequence[Name], first: tuple[Name, ...]
) -> tuple[tuple[Name, ...], int]:
    """After "between", words may describe the first party, and the second may have no name."""
    clause = _ENDS_CLAUSE.search(question, first[-1].end)
    end = clause.start() if clause else len(question)
    joins = list(_SECOND_PARTY.finditer(question, first[-1].end, end))
    for join in joins:
        if second := _listed(question, named, join.end()):
            return first + second, second[-1].end
    return first, end if joins and not _has_verb_to_come(question, first) else first[-1].end


def _has_verb_to_come(question: str, listed: Sequence[Name]) -> bool:
    """If so, the words after a party may be the question's own: "When does the lease ... end?"."""
    return bool(_VERB_TO_COME.search(question, 0, listed[0].start))


def _past_stop(question: str, end: int) -> int:
    """The full stop of "Ltd." goes with its name."""
    return end + question.startswith(".", end)
