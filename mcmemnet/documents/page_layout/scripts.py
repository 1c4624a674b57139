"""Writes raised and lowered letters so that they don't become part of the figure before them."""

import re

from mcmemnet.documents import symbols
from mcmemnet.documents.page_layout.sheet import Word

_RAISED, _LOWERED = 0.18, 0.08
"""The least shift from the baseline, in font sizes."""
_TOUCHING = 0.15
_SMALLER = 0.9
_SLASHES = ("/", "⁄", "∕")
_DENOMINATOR = re.compile(r"[/⁄∕](\d+)(.*)")


def is_stacked(above: Word, below: Word) -> bool:
    """Whether two numbers that were drawn in turn stand as close as a fraction's two halves."""
    if not (above.text.isdecimal() and below.text.isdecimal() and above.size == below.size):
        return False
    is_centred = abs(above.left + above.right - below.left - below.right) < 0.2 * above.size
    return is_centred and 0 < above.baseline - below.baseline < 1.5 * above.size


def written_out(run: list[Word]) -> list[Word]:
    """Returns a run of words with its powers, footnote marks and fractions spelt as such."""
    baseline = run[0].baseline
    if all(word.baseline == baseline for word in run) and len({word.size for word in run}) == 1:
        return run
    written: list[Word] = []
    base = run[0] if len(run) < 2 or run[0].size >= run[1].size else run[1]
    at = 0
    while at < len(run):
        word, used = run[at], 1
        rise = (word.baseline - base.baseline) / base.size
        is_small = word.size < _SMALLER * base.size
        is_apart = word.left - base.right > 0.5 * base.size and written and written[-1] is base
        if is_small and written and word.left - written[-1].right < _TOUCHING * base.size:
            word = word._replace(is_glued=True) if rise > _RAISED else word
        before = written[-1].text if written and word.is_glued else ""
        is_raised = rise > _RAISED and (is_small or word.is_glued) and not is_apart
        if (is_small or is_raised) and (fraction := _fraction(run[at : at + 3])):
            text, used = fraction
            after_digit = bool(written) and written[-1].text[-1].isdigit()
            word = _level(word, text, base)._replace(
                right=run[at + used - 1].right, is_glued=word.is_glued and not after_digit
            )
        elif is_raised:
            word = _level(word, symbols.raised(word.text, before), base)
        elif is_small and rise < -_LOWERED and word.is_glued:
            word = _level(word, symbols.lowered(word.text, before), base)
        else:
            if written and written[-1] is not base and word.text[0].isdigit():
                word = word._replace(is_glued=False)  # Or it would lengthen the power before it.
            base = word
        written.append(word)
        at += used
    return written


def _level(word: Word, text: str, base: Word) -> Word:
    is_glued = word.is_glued and not text.startswith(" ")
    return word._replace(
        text=text.strip(), is_glued=is_glued, baseline=base.baseline, size=base.size
    )


def _fraction(words: list[Word]) -> tuple[str, int] | None:
    """Returns the fraction that some words start with, and how many of them it takes."""
    first, *rest = words
    if re.fullmatch(r"\d+[/⁄∕]\d+", first.text):
        return first.text, 1
    if not first.text.isdecimal() or not rest:
        return None
    if is_stacked(first, rest[0]):
        return f"{first.text}/{rest[0].text}", 2
    used = 3 if rest[0].text in _SLASHES else 2
    found = _DENOMINATOR.fullmatch("".join(word.text for word in words[1:used]))
    return (f"{first.text}/{found[1]}{found[2]}", used) if found else None
