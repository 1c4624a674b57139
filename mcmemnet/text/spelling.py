"""Compares short texts as a person would."""

import unicodedata


def spelling(text: str) -> str:
    """Returns what is left of a candidate without case, accents and spaces."""
    letters = "".join(text.lower().replace("’", "'").split())
    if letters.isascii():
        return letters
    return "".join(
        c for c in unicodedata.normalize("NFD", letters) if not "\u0300" <= c <= "\u036f"
    )
