"""The differences of typography that change no answer, and their removal in plain Python.

`cleaning` and `hyphenation` do the same in the graph, from the same tables.
"""

import functools
import re
import string
import unicodedata

from mcmemnet.english import hyphens

INVISIBLE = "\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff"
"""Soft hyphens, zero-width spaces, direction marks and the like, as the inside of a `[...]`."""
LINE_BREAK = "(?:\r\n|[\n\r\x0b\x0c\x85\u2028])"
_ACCENTS = "\u0300-\u034e\u0350-\u036f\u3099\u309a"
_HYPHENS = "\u2010\u2011\u2012\u2043\u2212\ufe63\uff0d"
_LIGATURES = "ĲĳﬀﬁﬂﬃﬄﬅﬆǇǈǉǊǋǌ"
_FULL_WIDTH = "".join(chr(ord(plain) + 0xFEE0) for plain in string.ascii_letters + string.digits)
"""The letters and digits that East Asian keyboards type, each as wide as a Chinese character."""

REMOVED = f"\xad[ \t]*{LINE_BREAK}[ \t]*|[{INVISIBLE}]"
REPLACED = f"[^\\x00-\\x40{INVISIBLE}][{_ACCENTS}]+|[{_HYPHENS}{_LIGATURES}{_FULL_WIDTH}]"
"""What may be a key of `replacements`. Both patterns suit Python's `re` and TensorFlow's RE2."""

_REMOVED = re.compile(REMOVED)
_SIMPLE = str.maketrans(
    dict.fromkeys(_HYPHENS, "-")
    | {c: unicodedata.normalize("NFKC", c) for c in _LIGATURES + _FULL_WIDTH}
)
_SPACES = re.compile(r"[^\S\n]{2,}|[^\S\n ]")


@functools.cache
def replacements() -> dict[str, str]:
    """Maps odd hyphens, ligatures, wide letters and separate accents to their usual spelling."""
    table = {chr(point): plain for point, plain in _SIMPLE.items()}
    for letter in map(chr, range(0xC0, 0x3100)):
        parts = unicodedata.normalize("NFD", letter)
        if re.fullmatch(f".[{_ACCENTS}]+", parts) and unicodedata.is_normalized("NFC", letter):
            table[parts] = letter
    return table


@functools.cache
def base_letters() -> dict[int, int]:
    """Maps the code points of accented letters and curly quotation marks to plain ones."""
    table = {}
    for point in range(0x2020):
        base, *marks = list(unicodedata.normalize("NFD", chr(point)))
        if base != chr(point) and all("\u0300" <= mark <= "\u036f" for mark in marks):
            table[point] = ord(base)
    return table | str.maketrans("‘’“”ς", "''\"\"σ")


def clean(text: str) -> str:
    """Returns text as it would be typed: plain letters, hyphens and spaces, and whole words.

    Line breaks stay, each as a line feed. One that cuts a word moves behind it.
    """
    if not text.isascii():
        text = unicodedata.normalize("NFC", _REMOVED.sub("", text).translate(_SIMPLE))
    if text.isprintable() and "  " not in text:
        return text
    text = re.sub(LINE_BREAK, "\n", text.replace("\u2029", "\n\n"))
    text = _SPACES.sub(" ", re.sub("[\0-\t\x0e-\x1f\x7f-\x9f]", " ", text))
    return hyphens.rejoined(text)
