"""Names of companies, people and places: their short forms, and when two are the same."""

import functools
import re
import unicodedata

from mcmemnet.english import lexicon

_LEGAL_FORMS = """ab ag bhd bv co company corp corporation gmbh inc incorporated kg limited llc llp
    lp ltd nv oy plc pte pty pvt sa sarl sas sdn spa srl"""
LEGAL_FORMS = frozenset(_LEGAL_FORMS.split())
"""The words that end a company's name, without their full stops."""

_REGIONS = """AL Alabama, AK Alaska, AZ Arizona, AR Arkansas, CA California, CO Colorado,
    CT Connecticut, DE Delaware, DC District of Columbia, FL Florida, GA Georgia, HI Hawaii,
    ID Idaho, IL Illinois, IN Indiana, IA Iowa, KS Kansas, KY Kentucky, LA Louisiana, ME Maine,
    MD Maryland, MA Massachusetts, MI Michigan, MN Minnesota, MS Mississippi, MO Missouri,
    MT Montana, NE Nebraska, NV Nevada, NH New Hampshire, NJ New Jersey, NM New Mexico,
    NY New York, NC North Carolina, ND North Dakota, OH Ohio, OK Oklahoma, OR Oregon,
    PA Pennsylvania, RI Rhode Island, SC South Carolina, SD South Dakota, TN Tennessee, TX Texas,
    UT Utah, VT Vermont, VA Virginia, WA Washington, WV West Virginia, WI Wisconsin, WY Wyoming,
    AB Alberta, BC British Columbia, MB Manitoba, NB New Brunswick, NS Nova Scotia, ON Ontario,
    QC Quebec, SK Saskatchewan, NSW New South Wales, QLD Queensland, VIC Victoria,
    UK United Kingdom, US United States, USA United States, UAE United Arab Emirates,
    PRC People's Republic of China, HK Hong Kong, NZ New Zealand"""
REGIONS = {entry.split()[0]: " ".join(entry.split()[1:]) for entry in _REGIONS.split(",")}
"""States, provinces and countries, by the letters that people type for them."""


@functools.lru_cache(maxsize=1000)  # Each of a cell's values is compared with all the others.
def words_of(name: str) -> tuple[str, ...]:
    """A name's words, without case, accents or punctuation. "L.L.C." is one word."""
    plain = unicodedata.normalize("NFKD", name.casefold())
    plain = "".join(letter for letter in plain if not unicodedata.combining(letter))
    return tuple(re.findall(r"[^\W_]+", re.sub(r"(?<=\b\w)\.(?=\w\b)", "", plain)))


@functools.lru_cache(maxsize=1000)
def initials(name: str) -> str:
    """The first letters of a name's main words, in lower case."""
    return "".join(word[0] for word in words_of(name) if word not in lexicon.FUNCTION_WORDS)


def same_party(one: str, other: str) -> bool:
    """Whether one name may be short for the other: a run of its words, or its initials.

    So "Alder Inc." is "Alder", but isn't "Alder Holdings Inc.".
    """
    shorter, longer = sorted((words_of(one), words_of(other)), key=len)
    if not shorter:
        return False
    if len(shorter) == 1 and len(longer) > 1 and shorter[0] == initials(" ".join(longer)):
        return True
    return f" {' '.join(shorter)} " in f" {' '.join(longer)} "
