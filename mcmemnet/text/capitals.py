"""Finds names by their capital letters, in any script that has them."""

import re
from collections import Counter
from collections.abc import Iterator

from mcmemnet.text import lexicon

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
    rf"(?:[-&.](?={_CAPITAL}|\d){_LETTER}++"  # Rolls-Royce, AT&T, F-16
    rf"|['’](?!(?i:s|d|m|t|ll|re|ve)\b){_LETTER}++"  # O'Neill, but no possessive
    rf"|\.(?:com|org|net)\b|-(?!{_either(lexicon.HYPHEN_ENDINGS)}\b)[a-z]{{2,4}}\b)*+)"
)
_RUN = re.compile(
    rf"(?<![^\W_\u2e80-\ud7ff])(?={_CAPITAL}|(?:[ie]|[ae]l[- ]|d['’]|bin ){_CAPITAL})"
    rf"(?:al |bin )?{_WORD}(?:[ \xa0](?:(?:{_PARTICLE}|&) ){{0,2}}{_WORD})*+"
)
_LINKS = {" of ": lexicon.HEADS, " of the ": lexicon.HEADS, " for ": lexicon.HEADS}
_LINKS[" and "] = lexicon.FIELDS
_NOT_NAMES = re.compile(r"@placeholder|\bX{5}\b|\[MASK\]|-[LR][RSC]B-")
_LOWER_START = re.compile(r"[.!?] [a-z]")
_UPPER_START = re.compile(r"[.!?]\s+[A-Z]")
_INFLECTED = re.compile(
    r".{3,}(?:ing|[^r]ed|[^aeiou]ly|[aeiou][^aeiou]ely|tions?|ments?|ness|ists)"
)

Name = tuple[str, ...]


def plain(word: str) -> str:
    """A word as the lexicon spells it."""
    return word.lower().rstrip(".")


def find_names(passage: str) -> Counter[Name]:
    """Counts each name, as its words, in order of first mention. Titles are left off."""
    passage = _NOT_NAMES.sub("_", passage)
    # Where sentences start in lower case, a capital always means a name.
    cased = len(_UPPER_START.findall(passage)) >= len(_LOWER_START.findall(passage))
    found = [
        (name, cased and first and name[0] == run[0])
        for run, first in _runs(passage)
        for name in _without_titles(_trim(run, first))
        if _is_name(name)
    ]
    certain = {word for name, first in found for word in name[first:]}
    names: Counter[Name] = Counter()
    for name, first in found:
        if first and name[0] not in certain:
            name = _without_opening_word(name, passage, certain)
        if _is_name(name):
            names[name] += 1
    return _split_neighbours(names)


def _runs(passage: str) -> Iterator[tuple[Name, bool]]:
    """Yields each run of capitalised words, and whether it starts a sentence."""
    run: Name = ()
    first, end = False, 0
    for match in _RUN.finditer(passage):
        gap, words, end = passage[end : match.start()], tuple(match[0].split()), match.end()
        last = plain(run[-1]) if run else ""
        if last in _LINKS.get(gap, ()) or (gap == " of " and last == "secretary"):
            run += (*gap.split(), *words)
            continue
        if run:
            yield run, first
        before = gap.rstrip(" \t\xa0([")
        opens_quote = before.endswith(("`", "“", "‘", "«")) or gap.endswith((' "', " '"))
        before = before.rstrip(" \"'”’)]")
        first = opens_quote or before.endswith((*".!?:\n\r•*|…—", "--")) or not (run or before)
        run = words
    if run:
        yield run, first


def _trim(run: Name, first: bool) -> Name:
    """Drops the "The" of "The Acme Company" and the day of "Acme Tuesday"."""
    while len(run) > 1 and plain(run[-1]).endswith(("day", "days")) and _is_date(run[-1]):
        run = run[:-1]
    while run and (_is_function_word(run[0]) or (first and _is_date(run[0]) and run[0] != "May")):
        run = run[1:]
    while run and (_is_function_word(run[-1]) and run[-1] not in ("One", "I") or run[-1] == "&"):
        run = run[:-1]
    return run


def _is_date(word: str) -> bool:
    return plain(word) in lexicon.CALENDAR


def _is_function_word(word: str) -> bool:
    """ "US" and "WHO" are names, though "Us" and "Who" are not."""
    acronym = word in ("US", "WHO") or (len(word) == 2 and word[1] == ".")
    return not acronym and plain(word).replace("’", "'") in lexicon.FUNCTION_WORDS


def _without_titles(run: Name) -> Iterator[Name]:
    """Splits "French Prime Minister Ann Roy" into "French" and "Ann Roy"."""
    words = [plain(word) for word in run]
    if lexicon.TITLES.isdisjoint(words) or words[-1] in lexicon.HEADS:
        yield run
        return
    start = 0
    for at, word in enumerate(words):
        if word not in lexicon.TITLES or at < start:
            continue
        after = words[at + 1 :]
        surname = word in ("king", "pope", "prince", "lord", "bishop", "judge", "justice", "queen")
        if surname and at == start + 1 + (at > start + 1) and lexicon.SUFFIXES.issuperset(after):
            break
        end = at
        while end > start and words[end - 1] in lexicon.TITLE_PARTS:
            end -= 1
        yield run[start:end]
        start = at + (3 if after[:1] == ["of"] else 1)
    yield run[start:]


def _is_name(name: Name) -> bool:
    if len(name) != 1:
        return 0 < len(name) <= LONGEST_NAME
    word = plain(name[0])
    return len(word) > 1 and not (word in lexicon.CALENDAR or word in lexicon.SUFFIXES)


def _without_opening_word(name: Name, passage: str, certain: set[str]) -> Name:
    """Drops a first word that seems to owe its capital to the start of a sentence."""
    word = name[0].lower()
    if name[0][1:] != word[1:] and not (name[0].isupper() and word in lexicon.COMMON_WORDS):
        return name
    inflected = _INFLECTED.fullmatch(word)
    common = inflected or word.split("-")[0] in lexicon.COMMON_WORDS or f" {word} " in passage
    if len(name) == 1:
        return () if common else name
    stays = word in lexicon.REGIONS or plain(name[-1]) in lexicon.HEADS or name[1].islower()
    return name[1:] if common and not stays and (inflected or name[1] in certain) else name


def _split_neighbours(names: Counter[Name]) -> Counter[Name]:
    """Parts two names that stand side by side, as in "told Acme Ann Roy had left"."""
    parted: Counter[Name] = Counter()
    for name, count in names.items():
        for part in _parts(name, names):
            parted[part] += count
    return parted


def _parts(name: Name, names: Counter[Name]) -> tuple[Name, ...]:
    for at in range(1, len(name) if len(name) > 2 else 0):
        left, right = name[:at], name[at:]
        if left[-1].islower() or right[0].islower() or not _is_name(left):
            continue
        person = len(right) > 1 and plain(right[-1]) not in lexicon.HEADS
        describes = plain(left[-1]) in lexicon.NATIONALITIES
        if (left in names and right in names) or (person and (describes or right in names)):
            return left, right
    return (name,)
