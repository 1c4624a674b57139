"""Whether an English sentence affirms or denies what a question asks about.

This is only where a yes or a no starts from. A column's examples say how far it is believed.
"""

import re
from collections.abc import Sequence

from mcmemnet.documents import tick_boxes
from mcmemnet.search.words import asked_stems, stems
from mcmemnet.tables.column_reader.sentences.memories import content_words

YES_WORDS = frozenset({"yes", "y", "true", "t", "1", "x", "✓", "✔", "☑"})
NO_WORDS = frozenset({"no", "n", "false", "f", "0", "✗", "✘"})
"""How a yes and a no are typed, in lower case."""
SHORT_SENTENCE, SHORT_QUESTION = 12, 3
"""In words, and in words that are asked about. If either is no longer, a denial is plain."""
PLAIN_EXCESS = 20
"""It still is while their further words, multiplied, come to no more than this."""

_NOT_DENYING = re.compile(
    r"\b(?:no|not) (?:later|earlier|less|more|fewer|longer than|only|limited to|exceed\w*)\b"
    r"|\b(?:whether )?or not\b|\bwithout limitation\b|\bnot be unreasonably\b|\b(?:no|not) object"
    r"|\b(?:at|for|with) no (?:\w+ )?(?:charge|cost|fee)\b|\bno\. ?\d"
)
_DENYING = re.compile(r"\b(?:no|not|never|neither|nor|none|nothing|nobody|cannot)\b|n['’]t\b")
_FORBIDDING = re.compile(
    r"\b(?:prohibit|forb[ia]d|ban(?:s|ned)?\b|barred|disallow|exclu(?:d|sion)|refus|refrain|restrict"
    r"|ineligible|unavailable|unable|lacks?\b|den(?:y|ies|ied)\b|waive[sd]\b|forfeit|void\b)"
)
_UNDOING = re.compile(r"\b(?:non-?|un|without (?:an? |any |the )?)(\w{3,})|\b(\w+)[- ]free\b")
_EXCEPTING = ("except", "other than", "apart from", "unless")
_PARTS = re.compile(
    rf"(;|\b(?:{'|'.join(_EXCEPTING)}|but|however|although|though|whereas|while|provided that"
    r"|because|as long as|so long as)\b|, (?:and|so)\b)"
)
_CONDITION = re.compile(r"\b(?:if|where|when|which|who)\b[^,;:?]*")
_TICKED = re.compile(tick_boxes.NOTE)
"""How `documents.tick_boxes` writes the rest of a row of boxes, behind the ticked ones."""
_UNTICKED = re.compile(r"(?:☐|\[ ?\])[^☐☑☒\[]*")
_RULES = r"(?:clause|provision|section|restriction|limit|limitation|cap)s?\b"
_ABOUT_A_RULE = re.compile(rf"\b(?:{_RULES}|mention|anti-)")
_NO_RULE = re.compile(rf"\b(?:no|not have an?) (?:[\w-]+ )?{_RULES}|\bun(?:limited|capped)\b")
_ABOUT_COST = re.compile(
    r"\b(?:paid|pays? for|cover(?:s|ed)?|included|provided|reimburse[sd]?|free)\b"
)
_OWN_COST = re.compile(
    r"\b(?:own|sole) (?:cost|expense|responsibility)|\bout of (?:\w+ own )?pocket\b"
    r"|\b(?:charged|billed|paid) separately\b|\b(?:is|are|costs?) extra\b"
)
_NO_COST = re.compile(r"(?:need not|no need to|(?:not|n['’]t) (?:have|need) to) pay\b")
_VERDICTS = re.compile(
    r"\b(?:allowed|permitted|prohibited|forbidden|covered|included|excluded|required|provided"
    r"|paid|available|offered|mentioned|willing|able)\b",
    re.IGNORECASE,
)


def subject(question: str) -> str:
    """The question without words like "allowed", which any sentence on any subject may have."""
    return rest if content_words(rest := _VERDICTS.sub("", question)) else question


def agreement(question: str, sentence: str, lead: str = "", rarity: Sequence[float] = ()) -> int:
    """Returns 1 if the sentence seems to answer the question with a yes, and -1 if with a no.

    Args:
        question: Or a statement to be judged, or a column's name.
        sentence: The one that is about it.
        lead: The opening of the sentence's list, as in "The policy doesn't cover:".
        rarity: Of each of the question's `asked_stems`. The part of the sentence that has the
            rarest is the one that counts.
    """
    if _ABOUT_A_RULE.search(question.lower()):  # Whatever the rule forbids, it is there.
        lacking = [bool(_NO_RULE.search(text.lower())) for text in (question, sentence)]
        return 1 if lacking[0] == lacking[1] else -1
    if _ABOUT_COST.search(question.lower()):
        own, free = (bool(cost.search(sentence.lower())) for cost in (_OWN_COST, _NO_COST))
        if own != free and not _DENYING.search(question.lower()):
            return 1 if free else -1
    sentence, asked = _UNTICKED.sub(_unticked, _TICKED.sub("", sentence)), asked_stems(question)
    weights = dict(zip(asked, rarity or [1.0] * len(asked), strict=True))
    topic = set(asked_stems(subject(question)))
    pieces = _PARTS.split(sentence.lower())
    parts, joints = pieces[::2], ["", *pieces[1::2]]
    matches = [
        sorted((weights.get(stem, 0) for stem in topic.intersection(stems(part))), reverse=True)
        for part in parts
    ]
    place = matches.index(max(matches))
    denied = _denies(parts[place], topic)
    if joints[place] in _EXCEPTING and not denied:
        denied = not _denies(parts[place - 1], set())
    denied ^= _denies(_PARTS.split(lead.lower())[-1], set())
    return 1 if denied == _denies(question.lower(), topic.intersection(stems(sentence))) else -1


def plainness(question: str, sentence: str) -> float:
    """From 0 to 1: how surely a negation in the sentence bears on what the question asks.

    A long sentence usually denies something, and a long question has many parts that it may miss.
    """
    long_sentence = max(len(sentence.split()) - SHORT_SENTENCE, 0)
    long_question = max(len(asked_stems(subject(question))) - SHORT_QUESTION, 0)
    return PLAIN_EXCESS / max(long_sentence * long_question, PLAIN_EXCESS)


def naming(option: str, sentence: str, lead: str = "") -> float:
    """How clearly a sentence names an option: 1 or more if it does, and under 0 if it denies it."""
    own, words = asked_stems(option), set(stems(_UNTICKED.sub(" ", _TICKED.sub("", sentence))))
    if not words.issuperset(own) and (undone := _UNDOING.fullmatch(option.lower())):
        return -naming(undone[1] or undone[2], sentence, lead)  # "Not paid" names "unpaid".
    share = sum(stem in words for stem in own) / max(len(own), 1)
    # "Part time" says more than "time" does.
    return share**3 * len(own) ** 0.5 * agreement(option, sentence, lead)


def _unticked(box: re.Match[str]) -> str:
    """An empty box before a yes or a no is passed over. Before a statement, it denies that."""
    label = box[0].strip("☐[] .\n")
    return " " if label.lower() in YES_WORDS | NO_WORDS else f" not {label} "


def _denies(text: str, topic: set[str]) -> bool:
    """Whether a text is negative. "Not prohibited" isn't, and "unfurnished" is for "furnished"."""
    text = _NOT_DENYING.sub(" ", text)
    main = _CONDITION.sub(" ", text)
    if topic.intersection(stems(main)) or not topic.intersection(stems(text)):
        text = main
    undone = any(topic.intersection(stems(one[1] or one[2])) for one in _UNDOING.finditer(text))
    return (bool(_DENYING.search(text)) != bool(_FORBIDDING.search(text))) != undone
