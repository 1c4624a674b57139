"""Ways to reach someone: postal addresses, e-mail addresses and telephone numbers."""

import re

_STREETS = """street st road rd avenue ave boulevard blvd lane ln drive dr way court ct place
    square plaza parkway pkwy highway hwy terrace crescent close circle row quay gardens box
    rue via viale calle avenida rua jalan jln lorong persiaran marg"""
_UNITS = "suite ste unit floor flr level apt apartment flat room building block lot no house"
STREET_WORDS = frozenset(_STREETS.split())
UNIT_WORDS = frozenset(_UNITS.split())

_STREET = re.compile(
    rf"\b(?:{'|'.join(sorted(STREET_WORDS))})\b|(?:stra(?:ss|ß)e|straat|gatan|weg|platz)\b",
    re.IGNORECASE,
)
_UNIT = re.compile(rf"\b(?:{'|'.join(sorted(UNIT_WORDS))})\b|^#|^\S*\d\S*$", re.IGNORECASE)
POSTCODE = re.compile(r"(?<![\w-])(?:\d{4,6}(?:-\d{4})?|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z][A-Z\d])\b")
_NO_ADDRESS = re.compile(
    r":|@|www\.|\d{7}|\d-\d{3,4}[- ]\d{4}|\d\.\d\d\b|\b(?:tel|fax|phone|e-?mail|attn|attention)\b"
    r'|["“;]|\b(?-i:(?!(?:de|la|du|del|des|am|upon|on|of)\b)[a-z]{2,})\b',
    re.IGNORECASE,
)
"""A label, a telephone number, a price, or the lower-case words of a sentence."""
_PART = re.compile(r"[^,\s|](?:[^,\n|]*[^,\s|])?")
_SENTENCE_END = re.compile(r"(?<=[\da-z]{4})\. +(?=[A-Z])| \(")
_MOST_PARTS = 5
"""How many parts may follow the street's before the postcode comes."""
_REACH = 300

EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}+@[\w-]+(?:\.[\w-]+)+")
TELEPHONE = re.compile(
    r"(?<![\w./-])(?!\d{4}-\d\d-\d\d|(?:19|20)\d\d-(?:19|20))(?=(?:[-+(). ]{0,2}\d){7})"
    r"\+?\(?\d{1,5}\)?(?:[-. ]?\(?\d{2,8}\)?){1,4}(?![\w/]|[.,]\d)"
)


def find(text: str) -> list[tuple[int, int]]:
    """Returns the start and end of each postal address, found from its word for a street."""
    found: list[tuple[int, int]] = []
    for street in _STREET.finditer(text):
        is_prose = street[0] in STREET_WORDS  # It is in lower case.
        if is_prose or (found and street.start() < found[-1][1]):
            continue
        first = max(street.start() - _REACH, found[-1][1] if found else 0)
        parts = [part.span() for part in _PART.finditer(text, first, street.end() + _REACH)]
        at = next(number for number, (_, end) in enumerate(parts) if end >= street.end())
        start = _start(text, parts[: at + 1], street.start())
        end = _end(text, parts[at:], street.end())
        if any(map(str.isdigit, text[start:end])) and len(text[start:end].split()) > 2:
            found.append((start, end))
    return found


def _start(text: str, parts: list[tuple[int, int]], street: int) -> int:
    """Goes back from the street over its number, and over units such as "Suite 4"."""
    start = street
    for number, (first, last) in enumerate(reversed(parts)):
        last = min(last, street)
        stops = list(_NO_ADDRESS.finditer(text, first, last))
        words = text[stops[-1].end() if stops else first : last].lstrip()
        runs_on = "\n" not in text[last:start] or text[last] == ","
        if number and not (_UNIT.search(words) and runs_on):
            break
        start = last - len(words)
        if stops:
            break
    return start


def _end(text: str, parts: list[tuple[int, int]], street: int) -> int:
    """Goes on from the street to the postcode, and then to the end of that line or list."""
    end = sure_end = street
    has_postcode = False
    for number, (first, last) in enumerate(parts[: _MOST_PARTS + 3]):
        first = max(first, street)
        between = text[end:first]
        is_listed = "," in between or "\n" not in between
        if (has_postcode and not is_listed) or (number > _MOST_PARTS and not has_postcode):
            break
        stop = _NO_ADDRESS.search(text, first, last) or _SENTENCE_END.search(text, first, last)
        words = text[first : stop.start() if stop else last].rstrip(" (")
        if stop and number and not POSTCODE.search(words) and "\n" in between:
            break
        has_postcode |= bool(POSTCODE.search(words))
        end = first + len(words) if words else end
        if has_postcode or (is_listed and sure_end >= first - len(between)):
            sure_end = end
        if stop:
            break
    return sure_end
