"""Asks a contract in its own words: it calls Alder Ltd "the Supplier", and us "the Customer"."""

import re
from typing import NamedTuple

from mcmemnet.library.names import Name
from mcmemnet.search.passages import sentences_in

_ROLE = re.compile(
    r"\((?:hereinafter )?(?:the )?[\"“](?:[Tt]he )?([A-Z][a-z]+(?: [A-Z][a-z]+)?)[\"”]\)"
)
_NO_PARTY = re.compile(r"Agreement|Contract|Lease|Parties|Party$|Date|Premises|Property|Term")
_REACH = 160
"""A party's name stands no further than this before the brackets with its role."""
_DUTY = re.compile(
    r"\s*(?:[\d.]+ )?The ([A-Z][a-z]+(?: [A-Z][a-z]+)?) (?:may|shall|must|will|can) (\w+)"
)
_DOER = re.compile(r"(?i)\b(?:do|does|did|may|shall|must|will|can|should) the ")
_WE = {r"\bdo we\b": "does the {}", r"\b(?:we|us)\b": "the {}"}


class Roles(NamedTuple):
    """What a contract calls a party, and the `other` one if there are just two."""

    own: str
    other: str

    def put(self, question: str, name: Name) -> str:
        """Returns the question with roles in place of the name and of "we"."""
        before, after = question[: name.start].removesuffix("the "), question[name.end :]
        question = f"{before}the {self.own}{after}"
        for pattern, role in _WE.items() if self.other else ():
            question = re.sub(pattern, role.format(self.other), question)
        return question


def roles_of(name: Name, preamble: str) -> Roles | None:
    """Reads `Alder Ltd of 9 Kiln Road ("the Supplier")`. A short form of the name is no role."""
    parties = [role for role in _ROLE.finditer(preamble) if not _NO_PARTY.search(role[1])]
    for number, role in enumerate(parties):
        start = max(role.start() - _REACH, parties[number - 1].end() if number else 0)
        if name.is_in(preamble[start : role.start()]) and not name.is_in(role[1]):
            return Roles(role[1], parties[1 - number][1] if len(parties) == 2 else "")
    return None


def without_mirrored(text: str, question: str) -> str:
    """Puts spaces for "The Tenant may end it…", if the Owner is asked about and may do so too."""
    doer = _DOER.search(question)
    if not doer:
        return text
    sentences = [text[start:end] for start, end in sentences_in(text)]
    duties = [_DUTY.match(sentence) for sentence in sentences]
    own = [duty for duty in duties if duty and question.startswith(duty[1], doer.end())]
    verbs = {duty[2] for duty in own} - {"not", "be"}
    return "".join(
        re.sub(r"\S", " ", sentence) if duty and duty not in own and duty[2] in verbs else sentence
        for sentence, duty in zip(sentences, duties, strict=True)
    )
