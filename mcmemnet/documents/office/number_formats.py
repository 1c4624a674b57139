"""A spreadsheet's value as its format shows it."""

import datetime
import re
from typing import Any

_BY_LOCALE = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd hh:mm"}
"""Excel shows these two in the order of the reader's country, so we use the one that all know."""
_PADDING = re.compile(r"(?<=[$£€¥(])\s+|\s+(?=\))")


def shown(value: Any, code: str | None, from_1904: bool = False) -> str:
    """Returns text such as "12.5%", "$1,250.00" or "3 May 2030"."""
    from xlfmt import format_value

    code = _BY_LOCALE.get(code or "", code or "General")
    if isinstance(value, bool):
        return str(value).upper()
    if code.lower() in ("general", "@") and not isinstance(value, datetime.date):
        return f"{value:.15g}" if isinstance(value, float) else str(value)
    try:
        text = str(format_value(value, code, from_1904))
    except (ValueError, ArithmeticError):
        return str(value)
    return str(value) if text and not text.strip("#") else _PADDING.sub("", text)
