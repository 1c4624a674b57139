"""What kind of answer a question wants, and whether an answer can be of that kind."""

import re

from mcmemnet.english import lexicon
from mcmemnet.values import addresses, dates, durations, numbers

AUXILIARIES = "is|are|was|were|do|does|did|can|could|may|must|shall|should|will|would|has|have"
WEB_ADDRESS = re.compile(r"(?:https?://|www\.)\S*[\w/]")

_OPENS_WITH_VERB = re.compile(rf"(?i)\W*(?:{AUXILIARIES}|am) ")
_ASKS_MORE = re.compile(rf"(?i)\b(?:{'|'.join(lexicon.QUESTION_WORDS)}|or|tell|give|find|know)\b")
_WHAT_IS = r"(?i)\b(?:what|which)(?:['’]s| is| was)? (?:the |[\w ]{1,30}['’]s )?(?:\w+ )?"
_ASKS_DATE = re.compile(rf"{_WHAT_IS}date\b")
ASKS_DURATION = re.compile(
    r"(?i)\bhow (?:long|much (?:notice|time))\b|\b(?:response|lead|waiting) time\b"
)
_ASKS_NOUN = re.compile(
    r"(?i)\bwhich ((?:\w+['’]s (?:or )?)*\w+)|\bwhat (?:is|was) the (?:\w+ )?(\w+)(?: of|\W*$)"
)
_ASKS_VALUE = re.compile(
    r"(?i)\b(?:when|where|who|which|how (?:many|much|long|old|often)|date|year)\b"
)
_FIGURE = re.compile(r"(?<![\w-])\d")
_LONGEST_VALUE = 8
"""In words."""
_ASKS_EARLIER = re.compile(r"(?i)\b(?:(?:original|initial|previous|former)\w*|earlier|at first)\b")
_ASKS_PAST = re.compile(r"(?i)\b(?:was|were|did|old)\b")
_ASKS_NEW = re.compile(r"(?i)\b(?:new|next|now|current)\b")
_ASKS_ONE_PERSON = re.compile(r"(?i)\W*who(?:['’]s| is| was) (?:the|our|my) ")
_ANY = re.compile(r"(?i)(?:any|all|such|applicable|relevant) ")
_GIVE = r"(?i)^(?!\W*(?:who|whose|how|why|when|where)\b).*\b"
"""Any start of a question that asks for a thing, even without "what is"."""
_CONTACTS = {
    re.compile(rf"{_WHAT_IS}(?:url|web ?(?:address|site|page))\b"): re.compile(
        rf"{WEB_ADDRESS.pattern}|(?<![\w@.-])[\w-]+(?:\.[\w-]+)*\.(?:com|org|net|gov|edu|io|uk)\b(?!@)"
    ),
    re.compile(rf"{_WHAT_IS}e-?mail(?: address|\W*$| of| for)"): addresses.EMAIL,
    re.compile(rf"{_GIVE}(?:phone|telephone|mobile)(?: number|\W*$| of| for)"): addresses.TELEPHONE,
    re.compile(rf"{_GIVE}(?:post ?code|zip code)\b"): addresses.POSTCODE,
}
"""For each way to ask for a contact, what one looks like."""
_ASKS_WHERE_TO_SEND = re.compile(r"(?i)\bwhere\b.*\b(?:send|sent|(?:e-?)?mail(?:ed)?)\b")
"""Nothing is sent to a web page, so an e-mail address beside it is meant."""
_TIME_WORD = re.compile(
    r"(?i)\b(?:(?:second|minute|hour|day|night|week|month|year|decade)s?|until|life\w*"
    r"|indefinite\w*|forever|perpet\w+)\b"
)


def asks_whether(question: str) -> bool:
    """Whether its answer is a yes or a no."""
    return bool(_OPENS_WITH_VERB.match(question)) and not _ASKS_MORE.search(question)


def asks_of_earlier(question: str) -> bool:
    """Whether it wants what held before a change."""
    return bool(_ASKS_EARLIER.search(question))


def asks_of_now(question: str) -> bool:
    return not (asks_of_earlier(question) or _ASKS_PAST.search(question))


def asks_of_new(question: str) -> bool:
    """Whether it says outright that it wants what holds after a change."""
    return bool(_ASKS_NEW.search(question))


def nouns_of(question: str) -> list[str]:
    """The words that may name the thing that is wanted, as "bank" does in "Which bank lent it?"."""
    asked = _ASKS_NOUN.search(question)
    own = re.findall(r"[a-z]{3,}", (asked[1] or asked[2]).lower()) if asked else []
    return [word.removesuffix("s") for word in own if word not in lexicon.FUNCTION_WORDS]


def values_in(question: str, text: str) -> list[tuple[int, int]]:
    """The places of a text's dates or lengths of time, if the question asks for one."""
    found = dates.find(text) if _ASKS_DATE.search(question) else []
    found += durations.find(text) if ASKS_DURATION.search(question) else []
    return [(mention.start, mention.end) for mention in found]


def contacts_in(question: str, text: str) -> list[tuple[int, int]] | None:
    """The places of a text's web or e-mail addresses, or None if it asks for neither."""
    if _ASKS_WHERE_TO_SEND.search(question) and WEB_ADDRESS.search(text):
        return [match.span() for match in addresses.EMAIL.finditer(text)]
    for asks, pattern in _CONTACTS.items():
        if asks.search(question):
            return [match.span() for match in pattern.finditer(text)]
    return None


def is_asked_value(question: str, answer: str) -> bool:
    """Whether a name or a figure is asked for, and the answer is no more than that."""
    own = answer.split()
    if not _ASKS_VALUE.search(question) or len(own) > _LONGEST_VALUE:
        return False
    capitals = [word[0].isupper() for word in own if word.lower() not in lexicon.FUNCTION_WORDS]
    return bool(_FIGURE.search(answer)) or 0 < len(capitals) <= 2 * sum(capitals)


def is_of_another_kind(question: str, answer: str) -> bool:
    """Whether a date, a duration, a contact or a person is asked for, and the answer can't be one.

    Nor does "any bank" say which bank.
    """
    if (contacts := contacts_in(question, answer)) is not None:
        return not contacts
    if _ANY.match(answer) and any(noun in answer.lower() for noun in nouns_of(question)):
        return True
    if _ASKS_ONE_PERSON.match(question):
        return answer.islower() and any(not one.start for one in numbers.find(answer))
    if _ASKS_DATE.search(question):
        has_month = not lexicon.CALENDAR.isdisjoint(re.findall(r"\w+", answer.lower()))
        return not (has_month or dates.find(answer) or re.search(r"\b\d{4}\b", answer))
    if ASKS_DURATION.search(question) and not durations.find(answer):
        is_date = dates.find(answer) and not re.search(r"(?i)\b(?:until|to|through)\b", answer)
        return bool(is_date) or not (numbers.find(answer) or _TIME_WORD.search(answer))
    return False
