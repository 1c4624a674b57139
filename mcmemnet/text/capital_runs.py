"""Finds runs of capitalised words, in any script that has capitals."""

import re
from collections.abc import Iterator

from mcmemnet.english import lexicon, sentences

Name = tuple[str, ...]

LONGEST_NAME = 8
"""In words. A longer run of capitals is a headline."""


def _either(words: frozenset[str]) -> str:
    return "(?:" + "|".join(sorted(words, key=lambda word: (-len(word), word))) + ")"


_CAPITAL = "[" + "".join(c for c in map(chr, range(0x2D00)) if c.isupper() or c.istitle()) + "]"
# Accents may be separate characters. Scripts without spaces or capitals end a word.
_LETTER = r"(?:[^\W_\u2e80-\ud7ff]|[\u0300-\u036f])"
_ABBREVIATION = _either(frozenset(word.title() for word in lexicon.ABBREVIATIONS))
_PARTICLE = _either(lexicon.PARTICLES)
_WORD = (
    rf"(?:(?:{_CAPITAL}\.){{1,6}}(?!{_LETTER})|{_ABBREVIATION}\."  # U.S., W., Dr.
    rf"|(?:(?:al|el)-|d['’]|[ie])?{_CAPITAL}{_LETTER}*+"  # al-Assad, iPhone
    rf"(?:(?:[-&]|(?<![a-z]{{2}})\.|\.(?!{_CAPITAL}))(?={_CAPITAL}|\d){_LETTER}++"  # AT&T, F-16
    rf"|['’](?!(?i:s|d|m|t|ll|re|ve)\b){_LETTER}++"  # O'Neill, but no possessive
    rf"|\.(?:com|org|net)\b|-(?!{_either(lexicon.HYPHEN_ENDINGS)}\b)[a-z]{{2,4}}\b)*+)"
)
_RUN = re.compile(
    rf"(?<![^\W_\u2e80-\ud7ff])(?={_CAPITAL}|(?:[ie]|[ae]l[- ]|d['’]|bin ){_CAPITAL})"
    rf"(?:al |bin )?{_WORD}(?: (?:(?:{_PARTICLE}|&) ){{0,2}}{_WORD})*+"
)
_ANY_CAPITAL = re.compile(_CAPITAL)
_BEFORE_SENTENCE = re.compile(
    rf"(?:[.!?][\"'”’)]*{sentences.FOOTNOTES}|[:\n{sentences.BULLETS}*#|…—]|--"
    rf"|(?:^|\n) ?(?:[-–+·>]|\(?(?:{sentences.NUMBERING})\)))[ \"'”’)\]]*\Z"
)
_LINKS = dict.fromkeys([" of the ", " for "], lexicon.HEADS) | {
    " of ": lexicon.HEADS | {"charter", "code", "rules", "secretary", "terms"},
    " and ": lexicon.FIELDS,
}
"""The words after which each link goes on with a name, as in "Bank of Tarn"."""


def plain(word: str) -> str:
    """A word as the lexicon spells it."""
    return word.lower().rstrip(".")


def runs(passage: str) -> Iterator[tuple[Name, bool]]:
    """Yields each run's words, with any "of" that joins them, and whether it starts a sentence.

    The passage must be cleaned and unwrapped.
    """
    run: Name = ()
    first, end = False, 0
    # Skipping to the next capital is several times as fast as trying the pattern everywhere.
    while (capital := _ANY_CAPITAL.search(passage, end)) and (
        match := _RUN.search(passage, max(end, capital.start() - len("bin ")))
    ):
        gap, words, end = passage[end : match.start()], tuple(match[0].split()), match.end()
        last = plain(run[-1]) if run else ""
        if last in _LINKS.get(gap, ()) and len(run) <= LONGEST_NAME:
            run += (*gap.split(), *words)
            continue
        if run:
            yield run, first
        first, run = _ends_sentence(gap, at_start=not run), words
        for at in range(1, len(words)):  # "... in the U.S. The Senate ..."
            if words[at - 1][-3::2] == ".." and words[at].lower() in lexicon.FUNCTION_WORDS:
                yield words[:at], first
                first, run = True, words[at:]
                break
    if run:
        yield run, first


def _ends_sentence(gap: str, at_start: bool) -> bool:
    """Whether the text between two runs gives the second a capital that says nothing."""
    before = gap.rstrip(" ([")
    if before.endswith(("`", "“", "‘", "«")) or gap.endswith((' "', " '")):
        return True
    if at_start and not before.strip(" \"'”’)]"):
        return True
    # "^" must match only at the start of the whole text.
    ending = before[-40:] if at_start and len(before) <= 40 else "x" + before[-40:]
    return bool(_BEFORE_SENTENCE.search(ending))
