"""Finds a line that is asked for by its label or number: "Consignee: Ivo", or "3. Rinse it".

Likewise the sentence that a yes-or-no question repeats, and a contact below a name.
"""

import re

from mcmemnet.documents import tick_boxes
from mcmemnet.library import echoes, extent, wanted
from mcmemnet.library.cells import wording
from mcmemnet.search import words
from mcmemnet.search.passages import sentences_in

_FIELD = re.compile(rf"^([^\n:|.]{{2,60}}): +([^\n:|]+?)(?:{tick_boxes.NOTE})?\.?$", re.MULTILINE)
_PARTS = "step item clause section rule point paragraph article"
_ASKS_PART = re.compile(rf"(?i)\b(?:{'|'.join(_PARTS.split())}) (\d+(?:\.\d+)*)\b")
_SAYING = wording.telling(f"{_PARTS} say state")
_BOXES = re.compile(rf"^([^\n:?|]{{2,80}})[:?] ([^\n:|]+?){tick_boxes.NOTE}$", re.MULTILINE)
_CHOOSING = wording.telling("choose select tick pick mark order request want ask option")
_NAME = wording.telling("name")
_CONTACT = wording.telling("phone telephone mobile number email address post zip code postcode")
_LINE = re.compile(r".+")
_CARD_LINES = 3
_LONGEST_VALUE = 12
"""After a label, more words than this are prose, in which the reader looks for the answer."""


def asked_line(question: str, text: str, title: str) -> tuple[int, int] | None:
    """The value of the one line that the question names, if it asks nothing more.

    Args:
        title: Words that hold for the whole text, which the question may have too.
    """
    if wanted.asks_whether(question) and (sentence := _only(_repeating(question, text))):
        return sentence
    asked, known = wording.telling(question), wording.telling(title)
    if chosen := _only(_chosen(question, text, known)):
        return chosen
    if contact := _only(_under_name(question, text)):
        return contact
    implied = _NAME if wording.Asked.of(question).kind == "name" else frozenset()
    part = _ASKS_PART.search(question)
    if part and asked - known - _SAYING <= wording.telling(part[1]):
        numbered = re.compile(rf"^{re.escape(part[1])}[.)] +([^\n]+?)\.?$", re.MULTILINE)
        return _only([line.span(1) for line in numbered.finditer(text)])
    fields = ((one, wording.main_words(one[1])) for one in _FIELD.finditer(text))
    return _only(
        [
            extent.off_the_line(text, field.span(2))
            for field, label in fields
            if asked - known <= label <= asked | implied
            and label - implied
            and len(field[2].split()) <= _LONGEST_VALUE
            and "not ticked" not in field[1].lower()
            and not echoes.is_no_answer(question, field[2])
            and wording.Asked.of(question).fit(field[2]) >= 0
        ]
    )


def _chosen(question: str, text: str, known: frozenset[str]) -> list[tuple[int, int]]:
    """What is ticked on each line whose label is asked for; or for a yes or no, any option."""
    found, asked = [], wording.telling(question) - _CHOOSING
    for line in _BOXES.finditer(text):
        label = wording.telling(line[1]) - _CHOOSING
        own = wording.telling(" ".join(line.groups("")))
        if asked - known <= label and 2 * len(asked & label) >= len(label) > 0:
            found.append(line.span(2))
        elif wanted.asks_whether(question) and asked - known <= own and asked & own:
            found.append((line.start(), line.end(2)))
    return found


def _under_name(question: str, text: str) -> list[tuple[int, int]]:
    """The contacts just below a line that is only the name which is asked about, as on a card."""
    contacts = wanted.contacts_in(question, text) or []
    name = wording.telling(question) - _CONTACT
    lines = list(_LINE.finditer(text)) if contacts and name else []
    found: list[tuple[int, int]] = []
    for number, line in enumerate(lines):
        if wording.telling(line[0]) == name:
            end = lines[min(number + _CARD_LINES, len(lines) - 1)].end()
            found += [place for place in contacts if line.end() < place[0] < end]
    return found


def _repeating(question: str, text: str) -> list[tuple[int, int]]:
    """The sentences that have all of a question's telling words, if it has several."""
    asked = set(words.asked_stems(question))
    spans = sentences_in(text) if len(asked) > 1 else ()
    return [
        sentence
        for start, end in spans
        if asked <= set(words.stems(text[start:end])) and not text[start:end].rstrip().endswith("?")
        if (sentence := extent.as_answer(text, start, end))
        and not tick_boxes.is_note(text, *sentence)
    ]


def _only(spans: list[tuple[int, int]]) -> tuple[int, int] | None:
    return spans[0] if len(spans) == 1 else None
