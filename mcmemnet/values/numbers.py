"""Numbers and amounts, such as "($2.5 million)", normalised as "-2500000" with the unit "$"."""

import decimal
import re
from collections.abc import Iterator

from mcmemnet.values import currencies, number_words
from mcmemnet.values.mentions import Mention, without_overlaps

_CURRENCY = (
    rf"(?:\b[A-Z]{{1,2}})?[$€£¥₹₩₽₪₺]|(?<![A-Za-z])(?:{'|'.join(currencies.CODES)}|Rs\.?|kr\.?)"
)
_UNIT_WORD = r"(?i:dollars?|euros?|pounds(?: sterling)?|yen|rupees?|per ?cent)\b"
_SCALES = number_words.SCALES | {
    "k": 10**3,
    "lakh": 10**5,
    "m": 10**6,
    "mm": 10**6,
    "mn": 10**6,
    "crore": 10**7,
    "b": 10**9,
    "bn": 10**9,
}
_MONEY_SCALES = ("m", "mm", "b")
"""These are scales only beside a currency: 5m may be metres."""

_MINUS = "[-−–]"
_SPACES = " '’\u00a0\u202f\u2009"
_FIGURES = (
    rf"[1-9]\d{{0,2}}(?:[{_SPACES}]\d{{3}}){{1,6}},\d\d?(?![.,]?\d)"
    rf"|[1-9]\d{{0,2}}(?:[{_SPACES[1:]}]\d{{3}}){{1,6}}(?:[.,]\d+)?(?!\d)"
    rf"|[1-9]\d{{0,2}}(?: \d00){{1,6}}(?![.,]?\d)"
    r"|\d++(?:[.,]\d++)*+|(?<![\w.])\.\d++"
)
_NUMBER = re.compile(
    r"(?=[-−–(\d.A-Zk$€£¥₹₩₽₪₺])"  # A quick test, which most places fail.
    rf"(?P<open>\( ?)?(?P<minus>(?<![\w)%-]){_MINUS})?"
    rf"(?:(?P<before>{_CURRENCY}) {{0,3}}(?P<open_after>\()?(?P<minus_after>{_MINUS})?|(?<!\w))"
    rf"(?P<figures>{_FIGURES})"
    r"(?:[ -]?(?P<scale>(?i:thousand|[mb]illion|trillion|lakh|crore|bn|mn))s?\b"
    r"|(?P<letter>(?i:k|mm|m|b))\b)?"
    rf"(?: ?(?P<after>%|{_UNIT_WORD}|(?:{_CURRENCY})(?![A-Za-z]| ?\d)))?"
    r"(?P<minus_last>(?<=[.,]\d\d)-(?!\S))?(?P<close> ?\))?"
)
_SPELT = re.compile(rf"\b({number_words.CARDINAL})(?: ({_UNIT_WORD}))?", re.IGNORECASE)
_WITH_POINT = re.compile(r"(?:\d*|[1-9]\d*(?:,\d\d)*(?:,\d{3})+)(?:\.\d+)?")
"""The first group may be long, so that a slip such as 3400,000 is no sign of decimal commas."""
_WITH_COMMA = re.compile(r"(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d+)?")
_RESTATED = re.compile(rf"(?:{_UNIT_WORD}|(?i:\b{number_words.CARDINAL}|cents|/100))\s*\Z")
_ENDS_A_CELL = re.compile(r"\Z|\s*\n|\s\s|\t|\s*[|;]|\s*[-($\d]")
_LONGEST = 30
"""More figures than this are an identifier."""


def find(text: str) -> list[Mention]:
    """Returns a text's numbers in order. 1,250 has two readings, 1250 then 1.25."""
    return without_overlaps([*_in_figures(text), *_spelt(text)])


def _in_figures(text: str) -> Iterator[Mention]:
    for match in _NUMBER.finditer(text):
        unit = match["before"] or match["after"] or ""
        scale = (match["scale"] or match["letter"] or "").casefold()
        factor = _SCALES.get(scale, 1) if unit or scale not in _MONEY_SCALES else 1
        bracketed = bool(match["close"] and (match["open"] or match["open_after"]))
        owed = bracketed and _brackets_mean_minus(match)
        if owed or match["minus"] or match["minus_after"] or match["minus_last"]:
            factor = -factor
        readings = _readings(match["figures"], factor)
        if any(readings):
            start = match.end("open") if match["open"] and not owed else match.start()
            end = match.start("close") if match["close"] and not owed else match.end()
            yield Mention(start, end, readings, unit)


def _brackets_mean_minus(match: re.Match[str]) -> bool:
    """They do in accounts, but not in "five dollars ($5)", "(2) Rent" or "the fee ($5) is due"."""
    text = match.string
    if match["open_after"] or len(match[0]) == len(text):
        return True
    is_amount = match["before"] or not match["figures"].isdigit()
    restated = _RESTATED.search(text, max(match.start() - 20, 0), match.start())
    return bool(is_amount and not restated and _ENDS_A_CELL.match(text, match.end()))


def _readings(figures: str, factor: int) -> tuple[str, str]:
    figures = re.sub(f"[{_SPACES}]", "", figures)
    with_point = with_comma = ""
    if len(figures) <= _LONGEST:
        if _WITH_POINT.fullmatch(figures):
            with_point = _plain(figures.replace(",", ""), factor)
        if _WITH_COMMA.fullmatch(figures):
            with_comma = _plain(figures.replace(".", "").replace(",", "."), factor)
    return with_point, with_comma


def _plain(figures: str, factor: int) -> str:
    """The product, with no exponent and no needless zeros."""
    exact = decimal.Context(prec=2 * _LONGEST)
    product = exact.multiply(decimal.Decimal(figures), factor)
    return format(exact.normalize(product), "f") if product else "0"


def _spelt(text: str) -> Iterator[Mention]:
    for match in _SPELT.finditer(text):
        value = str(number_words.value_of(match[1]))
        yield Mention(match.start(), match.end(), (value, value), match[2] or "")
