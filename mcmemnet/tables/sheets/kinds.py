"""Works out from a column's name and cells what it holds, and whether it is ours to fill."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mcmemnet.core.document import Document
from mcmemnet.tables.column_reader import currency
from mcmemnet.tables.columns import Column
from mcmemnet.tables.sheets import formulas, headers
from mcmemnet.tables.sheets.column_file import Described
from mcmemnet.tables.sheets.document_names import DocumentNames
from mcmemnet.tables.sheets.grids import Typed
from mcmemnet.tables.sheets.typed_values import (
    YES_OR_NO,
    at_commas,
    date_of_serial,
    in_plain_figures,
    is_in,
    is_undecided,
    parts,
    plain,
    says_nothing,
    values_in,
)
from mcmemnet.values import typed

NOT_IN_DOCUMENTS = "the documents hold none of its values"

_MOST = 0.6
"""The share of values that make a column's kind. The rest may be slips, or such as "on signing"."""
_MOST_OPTIONS = 8
_LOOKED_FOR = 12
"""How many of a column's values are looked for, to see whether the documents hold such things."""
_SENTENCE_WORDS, _LONGER_THAN_AN_ADDRESS = 8, 30

_NOTES = re.compile(
    r"(\w+ )?(notes?|comments?|remarks?)( \d)?|to ?do|reviewer|#|row( checked)?|why to check|index"
    r"|(checked|reviewed|done|entered|filled)( (by|on|in))?\??"
)
_ABOUT_THE_WORK = re.compile(r".*\b(status|owner|assign\w+|who|initials|priority|batch)\b.*")
_CATEGORY = re.compile(r".*\b(type|kind|category|class|mode)\b.*")
_CODE = re.compile(r".*(\b(no\.?|nr\.?|number|id|ref|reference|code|zip|postcode|phone)|#)")
_KIND_BY_NAME = {
    "yes_no": r"(is|are|was|were|do|does|did|has|have|can|may|must|will) .*\?"
    r"|.* (allowed|permitted|required)\??",
    "clause": r".*\b(clauses?|provisions?|wording)",
    "date": r"when .*|.*\b(date|dated|deadline|expiry)\b.*",
    "duration": r"how long .*|.*\b(duration|period|term)",
    "number": r"how (much|many) .*|number of .*"
    r"|.*\b(total|amount|price|cost|fee|rent|tax|quantity|subtotal|vat|salary|wages?|deposit|balance"
    r"|budget|premium|revenue)",
}
"""What a column without values is taken for. The first that fits its name or question counts."""


class Sample(NamedTuple):
    """A cell of the column, and the name of its row's document if that was read."""

    cell: Typed
    document: str | None


def column_of(
    described: Described, samples: Sequence[Sample], documents: Mapping[str, Document]
) -> Column:
    """Completes what the user said of a column, if only its name, from its cells."""
    stated = _stated(samples)
    texts = [sample.cell.text for sample in stated]
    kind = described.get("kind") or _kind_of(described, texts)
    if (
        "kind" not in described
        and kind == "text"
        and not currency.is_asked_for(Column(described["name"]))
        and _is_choice(described["name"], stated, documents)
    ):
        kind = "choice"
    guessed: Described = {"kind": kind, "many": _has_lists(kind, stated, documents)}
    if kind == "choice":
        options = {plain(part): part for text in reversed(texts) for part in parts(text)}
        guessed["options"] = tuple(sorted(options.values(), key=plain))
        if set(options) <= {"true", "false"} and options:
            guessed["options"] = ("true", "false")
    return Column(**guessed | described)


def why_not_to_fill(
    column: Column, samples: Sequence[Sample], documents: Mapping[str, Document]
) -> str:
    """Says why a sheet's column is the user's own, as the end of a sentence, or returns ""."""
    name, stated = headers.key(column.name), _stated(samples)
    texts = [sample.cell.text.strip() for sample in stated]
    if headers.is_unnamed(column.name):
        return "it has no name"
    if _NOTES.fullmatch(name):
        return "its name says that it is for notes"
    if _mostly([formulas.uses_cells(one.cell.formula) for one in samples if one.document]):
        return "it is computed from other cells"
    if (read := [one for one in stated if one.document]) and all(map(_names_its_document, read)):
        return "it names the documents"
    if len(texts) > 2 and texts == [str(number) for number in range(1, len(texts) + 1)]:
        return "it numbers the rows"
    is_judged = column.kind in ("choice", "yes_no") and not _ABOUT_THE_WORK.fullmatch(name)
    found = [] if is_judged or currency.is_asked_for(column) else _found(column, stated, documents)
    if found and not any(found):
        return NOT_IN_DOCUMENTS
    return ""


def _stated(samples: Sequence[Sample]) -> list[Sample]:
    return [
        one for one in samples if not (is_undecided(one.cell.text) or says_nothing(one.cell.text))
    ]


def _names_its_document(sample: Sample) -> bool:
    return bool(DocumentNames([sample.document or ""]).meant_by(sample.cell.text))


def _kind_of(described: Described, texts: Sequence[str]) -> str:
    name = headers.key(described["name"])
    asked = [name, headers.key(described.get("question", ""))]
    by_name = next(
        (kind for kind, form in _KIND_BY_NAME.items() if any(re.fullmatch(form, a) for a in asked)),
        "text",
    )
    words = {plain(text) for text in texts}
    if not words:
        return by_name
    if words <= {"true", "false"}:  # So that ours are spelled as theirs are.
        return "choice"
    if _mostly([plain(text) in YES_OR_NO and not text.strip().isdigit() for text in texts]):
        if not words <= {"no"} or by_name == "text":
            return "yes_no"
        return by_name
    values = [
        in_plain_figures(part) for text in texts for part in parts(text) if plain(part) != "no"
    ]
    if by_name == "date" or any(typed.readings("date", value) for value in values):
        values = list(map(date_of_serial, values))
    all_digits = all(value.isdigit() for value in values)
    is_code = any(re.fullmatch(r"0\d+|\d{16,}", value) for value in values)
    if by_name != "date" and all_digits and (is_code or _CODE.fullmatch(name)):
        return "text"
    for kind in ("date", "duration", "number"):
        if _mostly([bool(typed.readings(kind, value)) for value in values]):
            return kind
    return "clause" if _mostly(list(map(_is_sentence, texts)), 0.5) else "text"


def _is_sentence(text: str) -> bool:
    words = text.split()
    in_lower_case = sum(word.islower() for word in words) > len(words) / 2
    longest_line = max(len(line.split()) for line in text.splitlines())
    return longest_line >= (_SENTENCE_WORDS if in_lower_case else _LONGER_THAN_AN_ADDRESS)


def uses_commas(samples: Sequence[Sample], documents: Mapping[str, Document]) -> bool:
    """Whether commas part values: the documents hold the parts, but not as an address is held."""

    def is_list(sample: Sample) -> bool:
        pieces, text = at_commas(sample.cell.text), documents[sample.document or ""].text
        turned = Sample(Typed(" ".join(reversed(pieces))), sample.document)  # As "Roy, Ann" is.
        if _stands_whole(sample, documents) or _stands_whole(turned, documents):
            return False
        return _mostly([is_in(piece, "text", text) for piece in pieces])

    stated = [one for one in _stated(samples) if one.document]
    if any(len(parts(one.cell.text)) > 1 for one in stated):
        return False
    with_commas = [one for one in stated if len(at_commas(one.cell.text)) > 1]
    return _mostly(list(map(is_list, with_commas[:_LOOKED_FOR])), 0.5)


def _is_choice(name: str, stated: Sequence[Sample], documents: Mapping[str, Document]) -> bool:
    """A few labels that repeat, and that the documents don't spell out.

    Names repeat too, and one may be mistyped, so labels of several words need more evidence.
    """
    labels = {plain(sample.cell.text) for sample in stated}
    if not 2 <= len(labels) <= _MOST_OPTIONS:
        return False
    found = _found(Column("labels", many=True), stated, documents)
    if _CATEGORY.fullmatch(headers.key(name)):
        return not all(found)
    if all(len(label.split()) == 1 for label in labels):
        return len(labels) <= 3 * len(stated) / 4 and not _mostly(found, 0.8)
    return len(labels) <= 2 * len(stated) / 3 and not _mostly(found)


def _has_lists(kind: str, stated: Sequence[Sample], documents: Mapping[str, Document]) -> bool:
    """Lines that stand together in the document, as an address does, are one value."""
    lists = [one for one in stated if len(parts(one.cell.text, kind != "clause")) > 1]
    if kind == "text" and lists:
        return not _mostly([_stands_whole(one, documents) for one in lists[:_LOOKED_FOR]])
    return uses_commas(stated, documents) if kind == "text" else bool(lists)


def _stands_whole(sample: Sample, documents: Mapping[str, Document]) -> bool:
    def letters(text: str) -> str:
        return re.sub(r"[^\w;]+", "", text.casefold())  # A semicolon must be the document's own.

    if sample.document is None:
        return False
    return letters(sample.cell.text) in letters(documents[sample.document].text)


def _found(
    column: Column, stated: Sequence[Sample], documents: Mapping[str, Document]
) -> list[bool]:
    """For the first few cells, whether their document holds one of their values."""
    read = [(one.cell.text, one.document) for one in stated if one.document][:_LOOKED_FOR]
    return [
        any(
            is_in(piece, column.kind, documents[name].text)
            for value in values_in(text, column) or ()
            for piece in (at_commas(value) if column.many and column.kind == "text" else [value])
        )
        for text, name in read
    ]


def _mostly(truths: Sequence[bool], share: float = _MOST) -> bool:
    return bool(truths) and sum(truths) >= share * len(truths)
