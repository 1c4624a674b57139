"""Tells what the words of a cell are: a figure, a date, a sign for nothing, or units."""

import functools
import re

from mcmemnet.english.months import MONTH

CURRENCY = (
    r"(?:[A-Z]{0,3}[$£€¥₹₩₽₪₺₫₱₦฿]|USD|EUR|GBP|CHF|JPY|RMB|CNY|AUD|CAD|INR|SEK|NOK|DKK|Rs\.?)"
)
_MONTH = rf"(?:{MONTH})\.?"
_YEAR = r"(?:19|20)\d\d"
_NOTE_MARKS = r"(?: ?(?:\(\w\)|\[\w{1,2}\]|[*†‡]|\^\w|[⁰¹²³⁴-⁹]),?)*"
_SCALE = r"(?:thousands?|millions?|billions?|lakhs?|crores?)"

_FIGURE = re.compile(
    rf"(?:[-−–+(~≈] ?|{CURRENCY} ?)*(?:\d[\d.,'’ ]*|\.\d+)"
    rf"(?:[ )]*(?:{CURRENCY}|%|‰|°[CF]?|[a-zµ]{{1,3}}[²³]?|[KMB]|CR|DR|{_SCALE}))?"
    rf"[ )-]*{_NOTE_MARKS}"
)
_DATE = re.compile(
    rf"(?i)(?:{_YEAR}(?: ?[-–/] ?(?:{_YEAR}|\d\d))?[aef]?|\d{{1,4}}([-/.])\d\d?\1\d{{2,4}}"
    rf"|(?:\d\d?(?:st|nd|rd|th)?[ -]?)?{_MONTH}[ -]?(?:\d\d?,? ?)?(?:\d\d|{_YEAR}),?"
    rf"|\d\d?[ -]{_MONTH}|{_YEAR}-\d\d-\d\d[ t][\d:]+){_NOTE_MARKS}"
)
_TIME = re.compile(r"(?i)\d\d?:\d\d(?: ?[ap]m)?(?: ?[-–] ?\d\d?:\d\d(?: ?[ap]m)?)?")
_HAS_YEAR = re.compile(rf"(?<![\d,.]){_YEAR}(?!\d|[,.]\d)|\b(?:FY|F|Q[1-4] ?)'?\d\d\b")
_NOTHING = re.compile(rf"(?i){CURRENCY}? ?(?:[-–—−*]+ ?%?|n[/.]?[am]\.?|nil|none|tb[acd])")
_SCALED_CURRENCY = (
    rf"{CURRENCY} ?(?:in )?(?:['’‘]?000s?|['’]?{_SCALE}|mn?|bn|k)\b|['’‘]000s?|\b000s"
)
_UNITS = re.compile(
    rf"(?i)(?:(?:\b(?:all )?(?:amounts?|dollars|euros|pounds|shares|figures)|{CURRENCY}) )?"
    rf"\bin {_SCALE}(?: of (?:[\w.]+ )?(?:dollars|euros|pounds|shares|{CURRENCY}))?"
    rf"(?:,? except [^()]*)?|{_SCALED_CURRENCY}|(?<=\(){_SCALE}(?: of [\w. ]+)?(?=\))"
)
_MAY_HAVE_UNITS = re.compile(r"illion|thousand|lakh|crore|000|(?:mn?|bn|k)\b")
"""What each of those has, and is many times quicker to look for."""
_MEASURE = re.compile(
    rf"(?:^|\(|\[|, )(?:[Ii]n )?({CURRENCY}|%|°[CF]|[kmµ]?g|[kcm]?m[²³]?|m?[lL]|[kMG]?Wh?|t|h"
    r"|years|months|days|hours|tonnes|percent)(?:[)\]]|$)"
)
_LONGEST_FIGURE = 40
_KEPT = 1_024
"""How many cells' results are kept, since each row repeats its table's headers."""
_LAST_WORDS = 80
_EXCEPTIONS = re.compile(r"(?i),? except .*")
_NOT_SCALED = re.compile(r"(?i)\bper\b|%|\bpercent|\bnumber of\b")
_LEADS_ON = re.compile(rf".*:{_NOTE_MARKS}")
_VERDICT = re.compile(
    r"(?i)yes|no|true|false|(?:no|not|out of|see|sold) .*|in stock|included|free|unlimited|closed"
    r"|pending|unknown|optional|variable|various|waived|.*\bon (?:request|application)|[x✓✔✗✘•●]"
)
_NAMES_A_MEASURE = re.compile(
    r"(?i)\b(?:amount|total|value|price|cost|number|count|quantity|share|rate|ratio|percent(?:age)?"
    r"|balance|average|change|life|term|date|income|expense|payment|sale|revenue|weight"
    r"|year|quarter|month|target|actual|budget|forecast)s?\b|^%"
)
_ALL_OF_IT = re.compile(r"(?i)(?:sub-?|grand )?total\b")


def is_date(text: str) -> bool:
    """Whether a cell is a year or a date, which may as well head a column as stand in one."""
    return bool(_DATE.fullmatch(text))


def is_time(text: str) -> bool:
    return bool(_TIME.fullmatch(text))


def is_figure(text: str) -> bool:
    """Whether a cell is one number, maybe with a sign, a currency or a short unit."""
    if len(text) > _LONGEST_FIGURE or not _FIGURE.fullmatch(text) or is_date(text):
        return False
    return not scale_in(text) or not (are_units(text) or has_year(text))


def has_year(text: str) -> bool:
    return bool(_HAS_YEAR.search(text))


def is_nothing(text: str) -> bool:
    """Whether a cell stands for a missing figure, as a dash does."""
    return bool(_NOTHING.fullmatch(text))


def is_verdict(text: str) -> bool:
    """Whether a cell has words that may stand in the place of a figure, such as "Included"."""
    return bool(_VERDICT.fullmatch(text))


def names_a_measure(text: str) -> bool:
    """Whether a cell says what figures count, as "Exercise Price" does."""
    return bool(_NAMES_A_MEASURE.search(text))


def is_total(label: str) -> bool:
    return bool(_ALL_OF_IT.match(label))


@functools.lru_cache(maxsize=_KEPT)
def scale_in(text: str) -> str:
    """Returns the words that say in what amounts figures are given, such as "in thousands"."""
    found = _MAY_HAVE_UNITS.search(text.lower()) and _UNITS.search(text)
    return found[0].strip() if found else ""


def scale_above(text: str) -> str:
    """Returns the scale that the prose above gives a table, in brackets or at its end."""
    scales = [scale_in(f"({part})") for part in re.findall(r"\(([^()]*)\)", text)]
    last = scale_in(text[-_LAST_WORDS:])
    scales.append(last if text.rstrip(" .:").endswith(last) else "")
    return next(filter(None, reversed(scales)), "")


def scale_for(named: str, scale: str) -> str:
    """Returns a table's scale for a figure with this label and these headers, if it applies."""
    short = _EXCEPTIONS.sub("", scale)
    is_excepted = short != scale and "share" in named.lower()
    return "" if is_excepted or _NOT_SCALED.search(named) or scale_in(named) else short


def leads_on(label: str) -> bool:
    """Whether a label ends in a colon, and maybe a footnote's mark."""
    return bool(_LEADS_ON.fullmatch(label))


def units_in(header: str) -> str:
    """Returns a header's scale or its measure, such as "€m" or the "kg" of "Weight (kg)"."""
    measure = _MEASURE.search(header)
    return scale_in(header) or (measure[1] if measure else "")


def are_units(text: str) -> bool:
    """Whether a cell gives units and says nothing else."""
    units = units_in(text)
    return bool(units) and text.replace(units, "").strip("()[],.: ").lower() in ("", "in")
