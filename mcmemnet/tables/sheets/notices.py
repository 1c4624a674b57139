"""Lists things in a sentence, for what we tell the author of a sheet."""

from collections.abc import Iterable


def some(items: Iterable[str], most: int = 20) -> str:
    """Joins the first few items, and counts the rest."""
    listed = list(items)
    more = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + more


def counted(number: int, noun: str) -> str:
    """Such as "1 cell" and "2 cells"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
