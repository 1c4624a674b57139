"""Text that is written into a cell."""

import re

_SIGNS = tuple("=+-@＝＋－＠")
_NEGATIVE_AMOUNT = re.compile(r"-[$€£¥]?[\d.,]*%?")


def as_text(cell: str) -> str:
    """Puts an apostrophe before what a spreadsheet would run as a formula."""
    return f"'{cell}" if _is_formula(cell) else cell


def as_text_or_amount(cell: str) -> str:
    """Like `as_text`, but leaves a negative amount for the spreadsheet to read as a number."""
    return cell if _NEGATIVE_AMOUNT.fullmatch(cell) else as_text(cell)


def without_apostrophe(cell: str) -> str:
    """Undoes `as_text`."""
    return cell[1:] if cell.startswith("'") and _is_formula(cell[1:]) else cell


def _is_formula(cell: str) -> bool:
    return cell.startswith(("\t", "\r")) or cell.lstrip().startswith(_SIGNS)
