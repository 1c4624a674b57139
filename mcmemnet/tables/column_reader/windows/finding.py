"""Finds a text that a person typed in its document, despite case, spacing, slips or initials."""

import functools
import re
import unicodedata

import numpy as np
from rapidfuzz import fuzz

from mcmemnet.values import names

_LIKENESS = 80
"""The least share of letters, in percent, that a text with slips has in common with its source."""
_SHORTEST_WITH_SLIPS = 5
_LONGEST_CODE = 20
"""In a value of at most this many letters and figures, other figures make another value."""
_LONGEST_WITH_SLIPS = 400
_MOST_MENTIONS = 200


def find_text(typed: str, text: str) -> list[tuple[int, int]]:
    """Returns the start and end of each mention of a typed value, or none if it isn't there.

    It is looked for as it is, then as the short or long form of a name, and last with slips.
    """
    return (
        _exactly(typed, text)
        or _in_another_form(typed, text)
        or _with_slips(typed, text)
        or _in_another_order(typed, text)
    )


def _exactly(typed: str, text: str) -> list[tuple[int, int]]:
    """Only letters and figures count, so "A.B. Ltd" is "AB LTD."."""
    wanted, (letters, offsets) = _letters(typed)[0], _letters(text)
    found: list[tuple[int, int]] = []
    at = letters.find(wanted) if wanted else -1
    while at >= 0 and len(found) < _MOST_MENTIONS:
        start, end = int(offsets[at]), int(offsets[at + len(wanted) - 1]) + 1
        is_whole = not text[start - 1 : start].isalnum() and not text[end : end + 1].isalnum()
        is_code = typed.isupper() and len(wanted) <= 2  # "IN" is Indiana, and not "in".
        if is_whole and (text[start:end].isupper() or not is_code):
            found.append((start, end))
        at = letters.find(wanted, at + 1)
    return found + _region_in_full(typed, text)


def _region_in_full(typed: str, text: str) -> list[tuple[int, int]]:
    region = names.REGIONS.get(typed.replace(".", "").strip().upper())
    return _exactly(region, text) if region else []


def _in_another_form(typed: str, text: str) -> list[tuple[int, int]]:
    """As initials, as a region's letters, with "and" for "&", or with zeros that Excel dropped."""
    if typed.isdecimal():
        return [match.span() for match in re.finditer(rf"(?<![\w.,])0+{typed}\b", text)]
    words = names.words_of(typed)
    if len(words) == 1 and typed.isupper() and words[0].isalpha() and 1 < len(words[0]) < 8:
        between = r"[\w'’]+,?\s+(?:(?:of|and|the|for|&)\s+){0,2}"
        pattern = rf"\b{between.join(words[0].upper())}\w+"
        return [match.span() for match in re.finditer(pattern, text)][:_MOST_MENTIONS]
    forms = [short for short, full in names.REGIONS.items() if names.words_of(full) == words]
    forms += {typed.replace("&", " and "), re.sub(r"(?i)\band\b", "&", typed)} - {typed}
    return [span for form in forms for span in _exactly(form, text)]


def _with_slips(typed: str, text: str) -> list[tuple[int, int]]:
    wanted, (letters, offsets) = _letters(typed)[0], _letters(text)
    if not _SHORTEST_WITH_SLIPS <= len(wanted) <= min(_LONGEST_WITH_SLIPS, len(letters)):
        return []
    best = fuzz.partial_ratio_alignment(wanted, letters, score_cutoff=_LIKENESS)
    if best is None:
        return []
    start, end = int(offsets[best.dest_start]), int(offsets[best.dest_end - 1]) + 1
    starts, ends = _word_edges(text, start), _word_edges(text, end)
    spans = [(first, last) for first in starts[0] for last in ends[1] if first < last]
    likeness = {span: fuzz.ratio(wanted, _letters(text[slice(*span)])[0]) for span in spans}
    if max(likeness.values(), default=0) < _LIKENESS:
        return []
    span = max(likeness, key=likeness.__getitem__)
    quote = text[slice(*span)]
    if len(wanted) <= _LONGEST_CODE and re.findall(r"\d", quote) != re.findall(r"\d", typed):
        return []
    return _exactly(quote, text) or [span]


def _in_another_order(typed: str, text: str) -> list[tuple[int, int]]:
    """ "Okafor, Ada" is "Ada Okafor"."""
    surname, comma, rest = typed.partition(",")
    return _exactly(f"{rest} {surname}", text) if comma else []


def _word_edges(text: str, offset: int, reach: int = 12) -> tuple[list[int], list[int]]:
    """Where words start, and where they end, near an offset."""
    pattern = re.compile(r"\b[^\W_]+")
    words = list(pattern.finditer(text, max(offset - 2 * reach, 0), offset + 4 * reach))
    starts = [word.start() for word in words if abs(word.start() - offset) <= reach]
    return starts, [word.end() for word in words if abs(word.end() - offset) <= reach]


class _Plain(dict[int, str]):
    """For `str.translate`: a letter without case or accent, a figure, or else NUL."""

    def __missing__(self, code: int) -> str:
        letter = unicodedata.normalize("NFKD", chr(code).casefold())[0]
        self[code] = letter if letter.isalnum() and chr(code).isalnum() else "\0"
        return self[code]


_PLAIN = _Plain()


@functools.lru_cache(maxsize=4)  # A document is searched for several values and forms in a row.
def _letters(text: str) -> tuple[str, np.ndarray]:
    """A text's letters and figures, and the offset of each."""
    plain = text.translate(_PLAIN)
    codes = np.frombuffer(plain.encode("utf-32-le"), np.uint32)
    return plain.replace("\0", ""), np.flatnonzero(codes)
