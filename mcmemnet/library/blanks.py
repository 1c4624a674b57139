"""Tells when a form leaves blank the field that is asked for, such as "Approved by: ____"."""

import re
from collections.abc import Iterator

from mcmemnet.documents.write_ins import without_lines
from mcmemnet.library.answer import Source
from mcmemnet.library.cells import wording
from mcmemnet.search import words

_LABEL = r"[A-Z][A-Za-z'’/()-]*(?: [A-Za-z'’/()-]+){0,4}"
_RULED = rf"(?:^|(?<=_ )|(?<=\| ))({_LABEL}):? *(?:[_.…]{{3,}}|\[ *\])"
_LEFT_EMPTY = rf"^({_LABEL})(?::|(?<= by)|(?<= on)) *$(?=\s*(?:\Z|{_LABEL}(?::| by$| on$| \|)))"
_BEFORE_PROSE = r"^([A-Z][a-z]+ by): *$(?=\s*(?:\S+ ){5,}\S+\.$)"
_IN_ROW = rf"(?<=\| )({_LABEL}):(?=$| \| {_LABEL}:)"
_BLANK = re.compile(f"{_RULED}|{_LEFT_EMPTY}|{_BEFORE_PROSE}|{_IN_ROW}", re.MULTILINE)
_FILLED = r"[^\n:|]{2,40}(?::| \|) [^\n|]+"
_BARE = re.compile(rf"^({_LABEL})$(?=\s*(?:\Z|{_FILLED}$|{_LABEL}\s*\Z))", re.MULTILINE)
"""Below a form's fields it is a blank one, or a heading. Either way, those above aren't its own."""
_ANY_FIELD = wording.VAGUE | wording.telling("name title")
"""A label of only these words, as under a signature, doesn't say what it is a field for."""


def stands_in(question: str, source: Source) -> bool:
    """Whether the field that is asked for is blank, and an answer is from a line about another."""
    passage, asked = source.passage, wording.Asked.of(question)
    for label in [*_blank_labels(passage.text), *_bare_labels(source, asked)]:
        own = wording.main_words(label) - _ANY_FIELD
        if own and own <= asked.words and _is_of_kind(label, asked.kind):
            said = wording.telling(_BLANK.sub(" ", without_lines(source.evidence)))
            share = asked.share_in(wording.telling(f"{words.title_of(passage)} {passage.text}"))
            if not own <= said and share > 1 / 2:
                return True
    return False


def _blank_labels(text: str) -> Iterator[str]:
    return ("".join(match.groups("")) for match in _BLANK.finditer(without_lines(text)))


def _bare_labels(source: Source, asked: wording.Asked) -> list[str]:
    """Those below an answer, if that is in a field of which the question says nothing."""
    said = wording.telling(source.evidence) - wording.VAGUE
    if not re.fullmatch(_FILLED, source.evidence) or asked.met_by(said):
        return []
    return _BARE.findall(source.passage.text, source.end)


def _is_of_kind(label: str, kind: str) -> bool:
    """A question such as "How much was paid?" doesn't ask for "Paid on"."""
    if label.lower().endswith(" by"):
        return kind in ("name", "")
    return kind in ("date", "") or not re.search(r"(?i)\bdate\b| on$", label)
