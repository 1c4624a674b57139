"""Decides which names are short forms of others.

A surname or first name counts as a mention of the full name, unless several names share it.
"""

from collections import defaultdict
from collections.abc import Iterable

from mcmemnet.english import lexicon
from mcmemnet.text.capital_runs import Name, plain


def full_names(names: Iterable[Name]) -> list[Name]:
    """Drops other spellings of a name, and short forms that can stand for just one full name.

    `find_mentions` counts such a short form as a mention of the full name. A short form of several
    names, such as a family's surname, stays a name of its own.
    """
    spellings: dict[Name, Name] = {}
    for name in names:
        key = tuple(map(plain, name))
        if key not in spellings or "".join(spellings[key]).isupper():
            spellings[key] = name
    order = {key: number for number, key in enumerate(spellings)}
    for is_single in (False, True):
        owners = defaultdict(list)
        for key in spellings:
            if len(key) > 1:
                for word in {key[-1], key[0]} if len(key) == 2 else {key[-1]}:
                    owners[word].append(key)
        for key in [key for key in spellings if (len(key) == 1) == is_single]:
            # Three names are enough to tell whether just one other has this word.
            others = [other for other in owners[key[-1]][:3] if other != key]
            if len(others) == 1 and is_short_for(key, full := others[0]):
                # People are introduced in full; "London" before "London Eye" is no first name.
                introduced = key[-1] == full[-1] or order[full] < order[key]
                if introduced and _is_counted(key, spellings[full]):
                    del spellings[key]
    return list(spellings.values())


def _is_counted(short: Name, full: Name) -> bool:
    """Whether `find_mentions` would take `short` for a mention of `full`, and rightly so."""
    if short[-1] == plain(full[-1]):
        return (
            full[0][0].isupper()
            and full[-1].rpartition("-")[2][:1].isupper()
            and full[-1][-1] != "."
        )
    is_company = plain(full[-1]) in lexicon.COMPANIES
    return all(word.isalpha() and (word.istitle() or is_company) for word in full)


def is_short_for(short: Name, full: Name) -> bool:
    """Whether "roy" or "ann" may stand for "ann roy". Both are in `plain` spelling."""
    if not 0 < len(short) < len(full):
        return False
    if short == full[:1]:
        is_noun = full[-1] in lexicon.HEADS or full[-1] in lexicon.COMMON_WORDS
        is_person = not is_noun and full[0] not in lexicon.NATIONALITIES
        return len(full) == 2 and (is_person or full[-1] in lexicon.COMPANIES)
    if full[0] in lexicon.REGIONS or not {"of", "for", "and"}.isdisjoint(full):
        return False
    return short == full[-len(short) :] or short == (full[0], full[-1])
