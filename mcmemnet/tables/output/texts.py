"""What each of a table's cells shows, which is the same in every format."""

import re
from collections.abc import Mapping

from mcmemnet.tables.cells import Cell, State
from mcmemnet.tables.sheets import fingerprints, headers
from mcmemnet.tables.table import Row, Table

LONGEST = 32_000
"""Excel holds 32,767 characters in a cell."""

_CONTROLS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")


def header(table: Table, beside: tuple[str, ...]) -> list[str]:
    """The details in `beside` follow their column, and the others come last."""
    names = [headers.DOCUMENT]
    for name, column in table.layout():
        names += [name, *(headers.detail_header(name, detail) for detail in beside if column)]
    details = [
        headers.detail_header(column.name, detail)
        for column in table.columns
        for detail in headers.details_of(column)
        if detail not in beside
    ]
    keys = set(map(headers.key, names))
    for_review = [name for name in (headers.ROW_CHECKED, headers.WHY) if name not in keys]
    return [*names, *for_review, *details, headers.FINGERPRINTS]


def of_row(
    table: Table, row: Row, spellings: Mapping[tuple[str, str], str] | None = None
) -> dict[str, str]:
    """Returns the text under each header. Those with none are left out.

    Args:
        spellings: What to write for a column's value, as "Y" for ("Signed", "yes").
    """
    texts, ours = {headers.DOCUMENT: one_line(row.document)}, {}
    for name, cell in row.cells.items():
        is_guess = cell.state not in (State.GIVEN, State.UNREAD)
        value = _lines([one.text for one in cell.values])
        value = (spellings or {}).get((name, value), value)
        texts[name] = value or ("" if cell.state == State.UNREAD else table.nothing)
        pages = dict.fromkeys(str(one.page) for one in cell.values if one.page is not None)
        has_confidence = is_guess and cell.state != State.CHANGED
        details = {
            "confidence": f"{cell.confidence:.3f}" if has_confidence else "",
            "evidence": _evidence(cell),
            "page": "; ".join(pages),
            "unit": "; ".join(dict.fromkeys(one_line(one.unit) for one in cell.values if one.unit)),
            "state": headers.state_in_words(cell),
        }
        texts |= {headers.detail_header(name, detail): text for detail, text in details.items()}
        if is_guess:
            ours[name] = texts[name]
        for detail in headers.SHARED_DETAILS:
            header = headers.detail_header(name, detail)
            if texts[header] and header not in row.typed:
                ours[header] = texts[header]
    noted = [(name, cell) for name, cell in row.cells.items() if cell.note]
    reasons = [f"{name}: {cell.note}" for name, cell in noted if cell.state != State.UNREAD]
    texts[headers.WHY] = _lines(reasons)
    texts |= {name: cell.text for name, cell in row.typed.items()}
    return texts | {headers.FINGERPRINTS: fingerprints.of_row(ours)}


def one_line(text: str) -> str:
    """A document's words, without line breaks or anything that a terminal would act on."""
    return _CONTROLS.sub(" ", text).strip()


def _evidence(cell: Cell) -> str:
    """The sentences that the values stand in or, in brackets, why the file wasn't read."""
    if cell.state == State.UNREAD:
        return _lines([f"[{cell.note}]"])
    return _lines(list(dict.fromkeys(value.evidence or value.quote for value in cell.values)))


def _lines(texts: list[str]) -> str:
    joined = "\n".join(filter(None, map(one_line, texts)))
    return joined if len(joined) <= LONGEST else f"{joined[: LONGEST - 3]}..."
