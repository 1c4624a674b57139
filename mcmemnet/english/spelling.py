"""Compares short texts as a person would."""

import unicodedata

from mcmemnet.english import typography


def spelling(text: str) -> str:
    """Returns what is left of a candidate without case, accents, spaces and typography."""
    letters = "".join(typography.clean(text).lower().replace("’", "'").replace("–", "-").split())
    if letters.isascii():
        return letters
    return "".join(
        c for c in unicodedata.normalize("NFD", letters) if not "\u0300" <= c <= "\u036f"
    )
