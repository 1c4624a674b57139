"""When a full stop belongs to an English abbreviation. All the words are in lower case.

`sentences` applies these lists in the graph, and `ends_sentence` applies them in plain Python.
"""

import re

from mcmemnet.english import lexicon


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


LIKE_INITIALS = _words("apr aug col dec feb ft gen hon jan jul ms nov oct rep rev sep sept st")
"""As after a single letter, the sentence ends only if one of OPENERS follows with a capital."""

LEADING = (lexicon.ABBREVIATIONS - LIKE_INITIALS) | _words("""
    approx asst cf eg esp excl fr ie incl mlle pres viz vs
""")
"""Something always follows these, so their full stop never ends a sentence."""

CLOSING = _words("""
    al assn assoc ave avg blvd bros calif cie co corp dept ed eds esq est etc ext fla govt hr hrs
    ibid inc inst intl jr lb lbs llc ltd mfg misc mo mph natl oz pct plc pte pty qty rd resp sp spp
    sq sr tbsp tel tsp univ wk yr yrs
""")
"""These end a sentence if a capital letter follows, or one of OPENERS in any case."""

NUMBERED = _words("""
    app apt art ca ch chap eq eqs fig figs jun mar max min no nos nr op para pg pp pt ref refs sec
    sect ser ste tab ver vol vols
""")
"""Ordinary words, except before a NUMBER."""
NUMBER = r"[a-z]?\d.*|[ivx]{2,4}|\("

OPENERS = _words("""
    a after also although an as at because before but for he her here his how however i if in it
    its meanwhile many most now on our she since so some that the their then there these they this
    those we what when while yet you your
""")
"""Common first words of a sentence."""

LOWER_CASE_OPENERS = _words("but he however i it she the there these they this we you")
"""Those of OPENERS that seldom follow an abbreviation inside a sentence."""

LABELS = _words("""
    annex appendix block building category class column drive exhibit figure form gate grade group
    hepatitis influenza item letter level model option part phase plan platform point room row
    schedule section series size stage step table terminal type unit version vitamin wing zone
""")
"""A letter after one of these is no initial, as in "vitamin C."."""

CONTINUING = lexicon.COMPANIES | _words("ceo chairman chief day")
"""These go on with a name after one of CLOSING, as in "Acme Co. Ltd."."""


def ends_sentence(earlier: str, word: str, following: str) -> bool:
    """Whether a sentence ends at the full stop in "`earlier` `word`. `following`"."""
    if word in ("inc", "exc", "ex") and following.isupper():  # As in "inc. VAT".
        return False
    word, capital, next_word = word.lower(), following[:1].isupper(), following.lower()
    if word in LEADING:
        return False
    if word in CLOSING:
        return next_word not in CONTINUING if capital else next_word in LOWER_CASE_OPENERS
    if word in NUMBERED:
        return not re.fullmatch(NUMBER, next_word)
    if len(word) == 1 and word.isalpha():
        labelled = earlier.lower() in LABELS or earlier[-1:].isdigit() or earlier == "°"
        return capital and (labelled or next_word in OPENERS)
    return word not in LIKE_INITIALS or (capital and next_word in OPENERS)
