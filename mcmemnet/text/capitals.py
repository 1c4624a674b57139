"""Finds names by their capital letters."""

import re
from collections import Counter
from collections.abc import Iterator

from mcmemnet.english import abbreviations, lexicon
from mcmemnet.text.capital_runs import LONGEST_NAME, Name, plain, runs

_LETTER_STOP = re.compile(r"(?<![\w°])(\w++|°) ?(?<![^\W\d])([A-Z])\. (?=(\w++)(?!\.))")
_LOWER_START = re.compile(r"[.!?] [a-z]")
_UPPER_START = re.compile(r"[.!?]\s+[A-Z]")
_TITLE_AFFIX = re.compile("^(?:co|ex|vice)-|-(?:general|elect)$")
_SUBJECT = re.compile(r"[A-Z][a-z]{4,20}+(?= said| says| told| has |['’]s )")


def find_names(passage: str) -> Counter[Name]:
    """Counts each name, as its words, in order of first mention. Titles are left off."""
    passage = _LETTER_STOP.sub(_without_false_initial, passage)
    # Where sentences start in lower case, a capital always means a name.
    cased = len(_UPPER_START.findall(passage)) >= len(_LOWER_START.findall(passage))
    found = [
        (name, cased and first and name[0] == run[0])
        for run, first in runs(passage)
        for name in _without_titles(_trim(run, first))
        if _is_name(name)
    ]
    certain = {word for name, first in found for word in name[first:]}
    words, subjects = set(passage.split()), set(_SUBJECT.findall(passage))
    names: Counter[Name] = Counter()
    for name, first in found:
        if first and name[0] not in certain:
            name = _without_opening_word(name, words, subjects)
        if _is_name(name):
            names[name] += 1
    return _split_neighbours(names)


def _without_false_initial(match: re.Match[str]) -> str:
    """Parts "vitamin C. Ann Roy", in which "C." would be taken for an initial."""
    ends = abbreviations.ends_sentence(*match.groups())
    return match[0].replace(". ", " . ") if ends else match[0]


def _trim(run: Name, first: bool) -> Name:
    """Drops the "The" of "The Acme Company" and the day of "Acme Tuesday"."""
    while len(run) > 1 and plain(run[-1]).endswith(("day", "days")) and _is_date(run[-1]):
        run = run[:-1]
    while run and (_is_function_word(run[0]) or (first and _is_date(run[0]) and run[0] != "May")):
        run = run[1:]
    while run and _is_function_word(run[-1]) and run[-1] != "One" and run[-2:] != ("War", "I"):
        run = run[:-1]
    return run


def _is_date(word: str) -> bool:
    return plain(word) in lexicon.CALENDAR


def _is_function_word(word: str) -> bool:
    """Tells "Us" and "Who" from the names "US" and "WHO"."""
    acronym = word in ("US", "WHO") or (len(word) == 2 and word[1] == ".")
    return not acronym and plain(word).replace("’", "'") in lexicon.FUNCTION_WORDS


def _without_titles(run: Name) -> Iterator[Name]:
    """Splits "French Prime Minister Ann Roy" into "French" and "Ann Roy"."""
    words = [_TITLE_AFFIX.sub("", plain(word)) for word in run]
    if lexicon.TITLES.isdisjoint(words) or _names_a_thing(words):
        yield run
        return
    start = 0
    for at, word in enumerate(words):
        if word not in lexicon.TITLES or at < start:
            continue
        after = words[at + 1 : at + LONGEST_NAME]
        if word in lexicon.TITLES_OR_SURNAMES and at > start and lexicon.SUFFIXES.issuperset(after):
            break
        end = at
        while end > start and words[end - 1] in lexicon.TITLE_PARTS:
            end -= 1
        yield run[start:end]
        start = at + (3 if after[:1] == ["of"] else 1)
    yield run[start:]


def _names_a_thing(words: list[str]) -> bool:
    """Whether a title is only a word of the name, as in "General Public License"."""
    last = words[-1]
    if last == "manager" and len(words) > 1:  # "Task Manager"
        return words[-2] not in lexicon.TITLE_PARTS | lexicon.TITLES
    thing = last in lexicon.HEADS or last in lexicon.WORKS or last.endswith(("tion", "ology"))
    return thing or ("general" in words and not lexicon.WORKS.isdisjoint(words))


def _is_name(name: Name) -> bool:
    if len(name) != 1:
        return 0 < len(name) <= LONGEST_NAME
    word = plain(name[0])
    ending = word in lexicon.SUFFIXES or word in ("inc", "llc", "ltd")
    return len(word) > 1 and not ending and word not in lexicon.CALENDAR


def _without_opening_word(name: Name, words: set[str], subjects: set[str]) -> Name:
    """Drops a first word that seems to owe its capital to the start of a sentence."""
    word = name[0].lower()
    if name[0][1:] != word[1:] and not (name[0].isupper() and word in lexicon.COMMON_WORDS):
        return name
    common = word.split("-")[0] in lexicon.COMMON_WORDS or word in words
    if not common and lexicon.INFLECTED.fullmatch(word):  # "Walking", but not "Beijing said".
        common = name[0] not in subjects
    if len(name) == 1:
        return () if common or (word[-1] == "s" and word[:-1] in lexicon.COMMON_WORDS) else name
    stays = word in lexicon.REGIONS or plain(name[-1]) in lexicon.HEADS or name[1].islower()
    return name[1:] if common and not stays else name


def _split_neighbours(names: Counter[Name]) -> Counter[Name]:
    """Parts two names that stand side by side, as in "told Acme Ann Roy had left"."""
    parted: Counter[Name] = Counter()
    for name, count in names.items():
        for part in _parts(name, names):
            parted[part] += count
    return parted


def _parts(name: Name, names: Counter[Name]) -> tuple[Name, ...]:
    if len(name) > 2 and plain(name[-1]) in ("jr", "sr"):
        # Without its "Jr.", a name can take its surname's mentions. Kin keep theirs.
        kin = any((*name[:-1], suffix) in names for suffix in {"Jr", "Sr"} - {name[-1]})
        return (name if kin or name[:-1] in names else name[:-1],)
    if plain(name[-1]) in lexicon.WORKS:  # "GNU Lesser General Public License" is one name.
        return (name,)
    for at in range(1, len(name) if len(name) > 2 else 0):
        left, right = name[:at], name[at:]
        if left[-1].islower() or right[0].islower() or not _is_name(left):
            continue
        person = len(right) > 1 and plain(right[-1]) not in lexicon.HEADS
        describes = plain(left[-1]) in lexicon.NATIONALITIES
        apart = (
            left in names
            and right in names
            and (len(right) > 1 or plain(left[-1]) in lexicon.HEADS)
        )
        if apart or (person and (describes or right in names)):
            return left, right
    return (name,)
