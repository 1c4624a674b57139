"""Reads a user's difficulty scores."""

import math
import re
from pathlib import Path

from mcmemnet.core.errors import UserError
from mcmemnet.records.by_id import read_by_id

_GROUPED = {
    ".": re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?"),
    ",": re.compile(r"[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),
}
"""Numbers whose thousands are marked, by their decimal mark."""


def read_scores(path: Path, encoding: str | None = None) -> dict[str, float]:
    """Reads a table or JSON Lines with an `id` and a `difficulty` (or `score`) for each question.

    The decimal mark is a point, or else a comma throughout the file.
    """
    read = read_by_id(path, "difficulty", ("score",), encoding)
    readings = [{id: _number(cell.value, mark) for id, cell in read.items()} for mark in ".,"]
    faults = [[id for id, score in scores.items() if math.isnan(score)] for scores in readings]
    if all(faults):
        cell = read[min(faults, key=len)[0]]
        raise UserError(
            f"{cell.origin}: the difficulty must be a number, written like the others in the "
            f"file, not {cell.value[:40]!r}."
        )
    doubtful = [cell for cell in read.values() if "," in cell.value]
    if doubtful and not any(faults):
        raise UserError(
            f"{doubtful[0].origin}: the comma in {doubtful[0].value!r} may mark thousands or "
            "decimals. Write numbers as in 1234.5."
        )
    return readings[bool(faults[0])]


def _number(text: str, decimal_mark: str) -> float:
    """Returns NaN for what is not a finite number with that decimal mark."""
    text = re.sub(r"(?<=\d)[\s'’](?=\d{3}\b)", "", text.replace("−", "-"))
    other = "," if decimal_mark == "." else "."
    percent = text.endswith("%")
    text = text.removesuffix("%").strip()
    if _GROUPED[decimal_mark].fullmatch(text):
        text = text.replace(other, "")
    try:
        number = math.nan if other in text else float(text.replace(",", "."))
    except ValueError:
        return math.nan
    return number / (100 if percent else 1) if math.isfinite(number) else math.nan
