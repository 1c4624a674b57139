"""Tells when a figure is that of a neighbouring thing: of "fire cover", if "flood cover" is asked.

The reader passes over the word that differs. As that may be a synonym, this is only a doubt.
"""

import itertools
import re

from mcmemnet.english.lexicon import FUNCTION_WORDS
from mcmemnet.library.answer import Source
from mcmemnet.search import words

_LONGEST_FIGURE = 4
"""In words."""
_WORD_OR_STOP = re.compile(r"[^\W_]+|[.,;:|\n]")
_OWNER = re.compile(r"['’]s?(?= )")


def is_near_miss(question: str, source: Source) -> bool:
    """Whether a word of the question is not in the passage, and another stands in its place."""
    if len(source.text.split()) > _LONGEST_FIGURE or not re.search(r"\d", source.text):
        return False
    held = set(words.stems(words.with_title(source.passage)))
    things = {thing for kind, thing in _compounds(question) if kind not in held}
    known = set(words.stems(f"{question} {source.text}"))
    return any(thing in things and kind not in known for kind, thing in _compounds(source.evidence))


def _compounds(text: str) -> list[tuple[str, str]]:
    """The stems of each two telling words in a row."""
    stems = [
        "".join(words.stems(word)) if word.isalpha() and word.lower() not in FUNCTION_WORDS else ""
        for word in _WORD_OR_STOP.findall(_OWNER.sub("", text))
    ]
    return [pair for pair in itertools.pairwise(stems) if all(pair)]
