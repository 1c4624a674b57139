"""Whole words: widens a selection to them, and finds an answer's text as whole words."""

import re
import unicodedata

from mcmemnet.core.errors import UserError

_UNSPACED = re.compile("CJK|HIRAGANA|KATAKANA|IDEOGRAPHIC|THAI|LAO|KHMER|MYANMAR")
_JOINER = "\u200d"
_SKIN_TONE = re.compile("[\U0001f3fb-\U0001f3ff]")
_FLAG_LETTERS = re.compile("(?:[\U0001f1e6-\U0001f1ff])+$")
_IN_NUMBER = re.compile(r"(?<=\d)[.,:]\d|(?<=\d[.,:])\d")
_RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"


def snapped(passage: str, start: int, end: int) -> tuple[int, int]:
    """Drops the spaces around `passage[start:end]`, and widens it to the words that it cuts."""
    if not 0 <= start < end <= len(passage):
        raise UserError(
            f"The answer runs from {start} to {end}, but the passage has {len(passage):,} "
            "characters. Offsets count code points, and `end` must come after `start`."
        )
    while start < end and _is_blank(passage[start]):
        start += 1
    while start < end and _is_blank(passage[end - 1]):
        end -= 1
    if start == end:
        raise UserError("The selection holds no words. Select the words of the answer.")
    while _cuts(passage, start):
        start -= 1
    while _cuts(passage, end):
        end += 1
    return start, end


def find_words(passage: str, words: str) -> tuple[int, int] | None:
    """The first place where they stand whole, so "20" isn't found in "2019".

    Any spacing will do, and so will another letter case if there is nothing better.
    """
    for case in (re.NOFLAG, re.IGNORECASE):
        if spans := whole_matches(passage, r"\s+".join(map(re.escape, words.split())), case):
            return spans[0]
    return None


def whole_matches(passage: str, pattern: str, flags: re.RegexFlag) -> list[tuple[int, int]]:
    """The start and end of each match that cuts no word or number."""
    spans = (found.span() for found in re.finditer(pattern, passage, flags) if found[0])
    return [span for span in spans if not any(_cuts(passage, at) for at in span)]


def _is_blank(character: str) -> bool:
    return character.isspace() or character in "\0\u200b\ufeff"


def _cuts(text: str, at: int) -> bool:
    """Whether an offset lies inside a word, a number, or what is drawn as one character."""
    if not 0 < at < len(text) or _is_blank(text[at - 1]) or _is_blank(text[at]):
        return False
    if _attaches(text[at]) or text[at - 1] == _JOINER or _IN_NUMBER.match(text, at):
        return True
    if _FLAG_LETTERS.match(text[at]) and (letters := _FLAG_LETTERS.search(text[:at][-64:])):
        return len(letters[0]) % 2 == 1
    before = at - 1
    while before and _attaches(text[before]):
        before -= 1
    return _is_letter(text[before]) and _is_letter(text[at])


def _attaches(character: str) -> bool:
    """Accents, soft hyphens and the like belong to the character before them."""
    kind = unicodedata.category(character)
    return kind[0] == "M" or kind == "Cf" or bool(_SKIN_TONE.match(character))


def _is_letter(character: str) -> bool:
    """In a script without spaces a selection may end anywhere. A footnote's number is no letter."""
    spaced = not _UNSPACED.match(unicodedata.name(character, ""))
    return character.isalnum() and spaced and character not in _RAISED_DIGITS
