"""Reads the values in a cell that a person typed."""

import datetime
import decimal
import re
import unicodedata
from collections.abc import Sequence

from mcmemnet.tables.column_reader.windows.finding import find_text
from mcmemnet.tables.columns import NO, YES, Column
from mcmemnet.values import typed
from mcmemnet.values.mentions import votes

YES_OR_NO = {
    **dict.fromkeys(("yes", "y", "true", "x", "✓", "✔", "1"), YES),
    **dict.fromkeys(("no", "n", "false", "✗", "✘", "0"), NO),
}
_NOTHING = re.compile(
    r"none|n[/.]?a|nil|[-–—]+|not (applicable|available|found|given|mentioned|specified|stated)"
)
_UNDECIDED = re.compile(r"\?+|tb[cd]|to ?do|nan|null|<na>|#(n/a|[a-z/0]+[!?])")
"""A placeholder, a program's word for an empty cell, or the error of a formula."""
_COMMA = re.compile(r",(?!\d)(?!\s*(?:inc|ltd|l\.?l\.?[cp]|l\.?p|plc|jr|sr)\b)(?:\s+and\b)?", re.I)
_EXPONENT = re.compile(r"-?\d\.\d+[eE][-+]?\d\d?|-?\d[eE][-+]\d\d?")
_DAY_ZERO = datetime.date(1899, 12, 30)
_SERIAL_DATE = re.compile(r"[2-6]\d{4}")
"""The days since `_DAY_ZERO`, 1954 to 2091, which is what is left of a date without its format."""


def says_nothing(text: str) -> bool:
    """Whether a cell says that the document doesn't say."""
    return bool(_NOTHING.fullmatch(plain(text)))


def is_undecided(text: str) -> bool:
    """Whether a cell says neither a value nor that there is none."""
    return not text.strip() or bool(_UNDECIDED.fullmatch(plain(text)))


def plain(text: str) -> str:
    return " ".join(text.casefold().split()).removesuffix(".")


def parts(text: str, at_semicolons: bool = True) -> list[str]:
    """Divides a cell into its lines or, if it has only one, at its semicolons."""
    lines = text.strip().splitlines()
    pieces = lines[0].split(";") if len(lines) == 1 and at_semicolons else lines
    return [" ".join(piece.split()) for piece in pieces if piece.strip()]


def at_commas(text: str) -> list[str]:
    """Divides "pension, gym, and meals", but not "Acme, Inc." or 1,250."""
    return [piece.strip() for piece in _COMMA.split(text) if piece.strip()]


def values_in(text: str, column: Column) -> tuple[str, ...] | None:
    """Returns a cell's values as typed: none if the document doesn't say, or None if undecided."""
    options = {plain(option): option for option in column.options}
    if plain(text) in options:
        return (options[plain(text)],)
    if is_undecided(text):
        return None
    is_absent = plain(text) == NO and column.kind in ("clause", *typed.FINDERS)
    if says_nothing(text) or is_absent:
        return ()
    if column.kind == "text" and not column.many:  # Such as an address on several lines.
        return (" ".join(text.split()),)
    pieces = parts(text, at_semicolons=column.kind != "clause")
    if column.kind == "date":
        return tuple(date_of_serial(in_plain_figures(piece)) for piece in pieces)
    if column.kind in typed.FINDERS:
        return tuple(map(in_plain_figures, pieces))
    if column.kind == "yes_no":
        return tuple(YES_OR_NO.get(plain(piece), piece) for piece in pieces)
    return tuple(options.get(plain(piece), piece) for piece in pieces)


def is_in(value: str, kind: str, text: str) -> bool:
    """Whether a text mentions a typed value of some kind, in any spelling."""
    if kind in typed.FINDERS and (meant := set(typed.readings(kind, value))):
        return any(meant.intersection(mention.values) for mention in typed.FINDERS[kind](text))
    return bool(find_text(value, text))


def in_plain_figures(text: str) -> str:
    """Respells 1.45E+03, and full-width digits. Other text stays."""
    text = unicodedata.normalize("NFKC", text)
    return f"{decimal.Decimal(text).normalize():f}" if _EXPONENT.fullmatch(text) else text


def date_of_serial(text: str) -> str:
    """Spells out a date that a spreadsheet saved as a count of days. Other text stays."""
    is_serial = _SERIAL_DATE.fullmatch(text)
    return (_DAY_ZERO + datetime.timedelta(int(text))).isoformat() if is_serial else text


def convention_of(kind: str, texts: Sequence[str]) -> int | None:
    """Which of a `Mention`'s two readings a column's author means, if the values show it."""
    found = [typed.mention(kind, text) for text in texts]
    first, second = votes(one.readings for one in found if one)
    return None if first == second else int(second > first)
