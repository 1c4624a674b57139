"""Tells when a form leaves blank the field that is asked for, such as "Approved by: ____"."""

import re
from collections.abc import Iterator

from mcmemnet.library.answer import Source
from mcmemnet.library.cells import wording
from mcmemnet.search import words

_LABEL = r"[A-Z][A-Za-z'’/()-]*(?: [A-Za-z'’/()-]+){0,4}"
_RULED = rf"(?:^|(?<=_ )|(?<=\| ))({_LABEL}):? *(?:[_.…]{{3,}}|\[ *\])"
_LEFT_EMPTY = rf"^({_LABEL})(?::|(?<= by)|(?<= on)) *$(?=\s*(?:\Z|{_LABEL}(?::| by$| on$| \|)))"
_BEFORE_PROSE = r"^([A-Z][a-z]+ by): *$(?=\s*(?:\S+ ){5,}\S+\.$)"
_IN_ROW = rf"(?<=\| )({_LABEL}):(?=$| \| {_LABEL}:)"
_BLANK = re.compile(f"{_RULED}|{_LEFT_EMPTY}|{_BEFORE_PROSE}|{_IN_ROW}", re.MULTILINE)
_ANY_FIELD = wording.VAGUE | wording.telling("name title")
"""A label of only these words, as under a signature, doesn't say what it is a field for."""


def stands_in(question: str, source: Source) -> bool:
    """Whether the field that is asked for is blank, and an answer is from a line about another."""
    passage, asked = source.passage, wording.Asked.of(question)
    for label in _blank_labels(passage.text):
        own = wording.main_words(label) - _ANY_FIELD
        if own and own <= asked.words and _is_of_kind(label, asked.kind):
            said = wording.telling(_BLANK.sub(" ", source.evidence))
            share = asked.share_in(wording.telling(f"{words.title_of(passage)} {passage.text}"))
            if not own <= said and share > 1 / 2:
                return True
    return False


def _blank_labels(text: str) -> Iterator[str]:
    return ("".join(match.groups("")) for match in _BLANK.finditer(text))


def _is_of_kind(label: str, kind: str) -> bool:
    """A question such as "How much was paid?" doesn't ask for "Paid on"."""
    if label.lower().endswith(" by"):
        return kind in ("name", "")
    return kind in ("date", "") or not re.search(r"(?i)\bdate\b| on$", label)
