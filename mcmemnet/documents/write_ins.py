"""The lines of underscores on which a form is filled in."""

import re

BLANK = "____"
"""Stands for a field's empty cell or box."""
_FILLED = re.compile(r"(:?)(?<!\w)(_{2,})([A-Z\d$£€+](?:[^_:|]{0,80}[^_:|\s])?)(_{2,})(?!\w)")


def without_lines(text: str) -> str:
    """Makes "Name: ___Ivo___" into "Name: Ivo". A line with nothing on it stays."""
    return _FILLED.sub(_written, text) if "___" in text else text


def _written(found: re.Match[str]) -> str:
    colon, before, words, after = found.groups()
    return found[0] if before == after == "__" else f"{colon} {words}".lstrip()
