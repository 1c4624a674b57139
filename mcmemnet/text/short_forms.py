"""Decides which names are short forms of others."""

from collections import defaultdict
from collections.abc import Iterable

from mcmemnet.text import lexicon
from mcmemnet.text.capitals import Name, plain


def full_names(names: Iterable[Name]) -> list[Name]:
    """Drops other spellings of a name, and short forms that can stand for just one full name.

    The encoder counts such a short form as a mention of the full name. A short form of several
    names, such as a family's surname, stays a name of its own.
    """
    spellings: dict[Name, Name] = {}
    for name in names:
        key = tuple(map(plain, name))
        if key not in spellings or "".join(spellings[key]).isupper():
            spellings[key] = name
    for is_single in (False, True):
        owners = defaultdict(list)
        for key in spellings:
            if len(key) > 1:
                for word in {key[-1], key[0]} if len(key) == 2 else {key[-1]}:
                    owners[word].append(key)
        for key in [key for key in spellings if (len(key) == 1) == is_single]:
            others = [other for other in owners[key[-1]] if other != key]
            if len(others) == 1 and is_short_for(key, others[0]):
                del spellings[key]
    return list(spellings.values())


def is_short_for(short: Name, full: Name) -> bool:
    """Whether "roy" or "ann" may stand for "ann roy". Both are in `plain` spelling."""
    if not 0 < len(short) < len(full):
        return False
    if short == full[:1]:
        is_person = full[-1] not in lexicon.HEADS and full[0] not in lexicon.NATIONALITIES
        return len(full) == 2 and (is_person or full[-1] in lexicon.COMPANIES)
    if full[0] in lexicon.REGIONS or not {"of", "for", "and"}.isdisjoint(full):
        return False
    return short == full[-len(short) :] or short == (full[0], full[-1])
