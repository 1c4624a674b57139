"""A spreadsheet's value as its format shows it, by section 18.8.31 of ECMA-376."""

import calendar
import datetime
import fractions
import functools
import operator
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any, NamedTuple

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils.datetime import from_excel

_BY_LOCALE = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd hh:mm"}
"""Excel shows these two in the order of the reader's country, so we use the one that all know."""
_MISSPELT = {
    BUILTIN_FORMATS[44]: r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)',
    BUILTIN_FORMATS[47]: "mm:ss.0",
}
"""Openpyxl's table of the formats that a file gives only by number lacks their separators."""
_TOKEN = re.compile(r'(?i)"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p|e[-+]|y+|m+|d+|h+|s+|.')
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+\.?\d*)\]")
_COMPARISONS = {
    **{"<": operator.lt, "<=": operator.le, "=": operator.eq},
    **{">": operator.gt, ">=": operator.ge, "<>": operator.ne},
}
_DIGITS = ("0", "#", "?")
_FRACTION = re.compile(r"([0#?,]+ +)?([0#?]+)/([1-9]\d*|[0#?]+)")
_PADDING = re.compile(r"(?<=[$£€¥(])\s+|\s+(?=\))")
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)
"""Wide enough for the largest float. Spreadsheets round halves away from zero."""
_DAY_ZERO = datetime.datetime(1899, 12, 30)


class _Section(NamedTuple):
    """One of a format's parts: for positive numbers, negative ones, or zero."""

    tokens: tuple[str, ...]
    condition: re.Match[str] | None


def shown(value: Any, code: str | None) -> str:
    """Returns text such as "12.5%", "$1,250.00" or "3 May 2030"."""
    code = code or "General"
    code = _BY_LOCALE.get(code) or _MISSPELT.get(code) or code
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        if not (is_date_format(code) and 0 <= value < 2_958_466):  # The end of the year 9999.
            return _PADDING.sub("", _number(Decimal(f"{value:.15g}"), code)).strip()
        value = from_excel(value)
    return _moment(value, _sections(code)[0].tokens) if is_date_format(code) else str(value)


@functools.cache
def _sections(code: str) -> list[_Section]:
    parts: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            parts.append([])
        else:
            parts[-1].append(token)
    return [_Section(tuple(part), _CONDITION.search("".join(part))) for part in parts[:3]]


def _literal(token: str) -> str:
    if token.startswith("[$"):  # A currency, and then its country's number.
        return token[2:-1].partition("-")[0]
    if len(token) == 1:
        return token
    return {'"': token[1:-1], "\\": token[1:], "_": " ", "*": "", "[": ""}.get(token[0], token)


def _number(value: Decimal, code: str) -> str:
    sections = [each for at, each in enumerate(_sections(code)) if not at or "@" not in each.tokens]
    section, sign = sections[-1], "-" * (value < 0)
    for at, each in enumerate(sections[:-1]):
        if each.condition:
            holds = _COMPARISONS[each.condition[1]](value, Decimal(each.condition[2]))
        else:
            holds = value < 0 if at else value > 0 or (value == 0 and len(sections) == 2)
        if holds:
            section = each
            break
    is_for_negatives = section is not sections[0] and not sections[0].condition
    text = _unsigned(abs(value), list(section.tokens))
    return text if is_for_negatives or not re.search("[1-9]", text) else sign + text.lstrip()


def _unsigned(value: Decimal, tokens: list[str]) -> str:
    places = [at for at, token in enumerate(tokens) if token in _DIGITS or token == "."]
    if not any(token in _DIGITS for token in tokens):
        general = f"{float(value):.15g}".upper()
        return "".join(general if t.lower() in ("general", "@") else _literal(t) for t in tokens)
    value *= 100 ** tokens.count("%")
    start, end = places[0], places[-1] + 1
    while tokens[end : end + 1] == [","]:  # Each shows thousands.
        value /= 1000
        del tokens[end]
    before = "".join(map(_literal, tokens[:start]))
    rest = "".join(map(_literal, tokens[start:]))
    if "/" in tokens and (found := _FRACTION.match(rest)):
        return before + _fraction(value, bool(found[1]), found[3]) + rest[found.end() :]
    body, after = tokens[start:end], "".join(map(_literal, tokens[end:]))
    marks = [at for at, token in enumerate(body) if token.lower() in ("e+", "e-")]
    if not marks:
        return before + _decimal(value, body) + after
    mantissa, mark, width = body[: marks[0]], body[marks[0]], len(body) - marks[0] - 1
    step = max(sum(token in _DIGITS for token in _split(mantissa)[0]), 1)
    power = value.adjusted() // step * step if value else 0
    sign = "-" if power < 0 else mark[1].strip("-")
    return f"{before}{_decimal(value.scaleb(-power), mantissa)}E{sign}{abs(power):0{width}}{after}"


def _split(body: list[str]) -> tuple[list[str], list[str]]:
    point = body.index(".") if "." in body else len(body)
    return body[:point], body[point + 1 :]


def _decimal(value: Decimal, body: list[str]) -> str:
    whole, decimals = _split(body)
    count = sum(token in _DIGITS for token in decimals)
    digits, _, tail = f"{_EXACT.quantize(value, Decimal(1).scaleb(-count)):f}".partition(".")
    digits = digits.lstrip("0").zfill(whole.count("0"))
    tail = tail.rstrip("0").ljust(decimals.count("0"), "0")
    if "," in whole:
        text = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", ",", digits)
    else:  # Other signs may stand among the digits, as in a telephone number.
        text = ""
        for token in reversed(whole):
            is_digit = token in _DIGITS
            text = (digits[-1:] if is_digit else _literal(token)) + text
            digits = digits[:-1] if is_digit else digits
        text = digits + text
    return f"{text}.{tail}" if tail else text


def _fraction(value: Decimal, has_whole: bool, below: str) -> str:
    if below.isdecimal() and int(below):
        above, under = round(value * int(below)), int(below)
    else:
        nearest = fractions.Fraction(value).limit_denominator(10 ** len(below) - 1)
        above, under = nearest.as_integer_ratio()
    whole, above = divmod(above, under) if has_whole else (0, above)
    return f"{whole or ''} {above}/{under}".strip() if above else str(whole)


def _moment(value: Any, tokens: tuple[str, ...]) -> str:
    if isinstance(value, datetime.timedelta):
        value = _DAY_ZERO + value
    elif isinstance(value, datetime.time):
        value = datetime.datetime.combine(_DAY_ZERO, value)
    elif not isinstance(value, datetime.datetime):
        value = datetime.datetime.combine(value, datetime.time())
    keys = [token.lower() for token in tokens]
    hour = (value.hour - 1) % 12 + 1 if "am/pm" in keys or "a/p" in keys else value.hour
    seconds = round((value - _DAY_ZERO).total_seconds())
    month, day = calendar.month_name[value.month], calendar.day_name[value.weekday()]
    words = {
        **{"yy": f"{value.year % 100:02}", "yyy": str(value.year), "yyyy": str(value.year)},
        **{"mmm": month[:3], "mmmm": month, "mmmmm": month[0], "ddd": day[:3], "dddd": day},
        **{"am/pm": "PM" if value.hour >= 12 else "AM", "a/p": "P" if value.hour >= 12 else "A"},
    }
    numbers = {"d": value.day, "m": value.month, "h": hour, "s": value.second}
    elapsed = {"h": seconds // 3600, "m": seconds // 60, "s": seconds}
    fields = [at for at, key in enumerate(keys) if key.lstrip("[")[:1] in ("y", "m", "d", "h", "s")]
    letters = ["", *(keys[at].lstrip("[")[0] for at in fields), ""]
    minutes = {at for n, at in enumerate(fields) if letters[n] == "h" or letters[n + 2] == "s"}
    text, thousandths = "", iter(f"{value.microsecond:06}")
    for at, key in enumerate(keys):
        if key in words:
            text += words[key]
        elif key[0] in numbers:
            count = value.minute if key[0] == "m" and at in minutes else numbers[key[0]]
            text += f"{count:0{len(key)}}"
        elif re.fullmatch(r"\[(h+|m+|s+)\]", key):
            text += f"{elapsed[key[1]]:0{len(key) - 2}}"
        else:
            text += next(thousandths, "0") if key == "0" else _literal(tokens[at])
    return text.strip()
