"""Puts text on one line."""

import re

COLOUR_CODES = re.compile(r"\x1b\[[\d;]*[mK]")
"""What a terminal's output keeps when it is saved."""
_UNSEEN = re.compile(COLOUR_CODES.pattern + "|[\0-\x08\x0e-\x1b\x7f\xad\u200b\u2060\ufeff]")


def spaced(text: str) -> str:
    """Returns a text on one line, with single spaces and no control characters."""
    text = " ".join(text.split())
    return text if text.isprintable() else " ".join(_UNSEEN.sub("", text).split())
