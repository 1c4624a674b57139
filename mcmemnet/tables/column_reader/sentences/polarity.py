"""Whether an English sentence affirms or denies what a question asks about.

This is only where a yes or a no starts from. A column's examples say how far it is believed.
"""

import re

from mcmemnet.search.words import asked_stems, stems

YES_WORDS = frozenset({"yes", "y", "true", "t", "1", "x", "✓", "✔", "☑"})
NO_WORDS = frozenset({"no", "n", "false", "f", "0", "✗", "✘"})
"""How a yes and a no are typed, in lower case."""

_NOT_DENYING = re.compile(
    r"\b(?:no|not) (?:later|earlier|less|more|fewer|longer than|only|limited to|exceed\w*)\b"
    r"|\b(?:whether )?or not\b|\bwithout limitation\b|\bnot be unreasonably\b"
    r"|\b(?:at|for|with) no (?:\w+ )?(?:charge|cost|fee)\b|\bno\. ?\d"
)
_DENYING = re.compile(r"\b(?:no|not|never|neither|nor|none|nothing|nobody|cannot)\b|n['’]t\b")
_FORBIDDING = re.compile(
    r"\b(?:prohibit|forb[ia]d|ban(?:s|ned)?\b|barred|disallow|exclu(?:d|sion)|refus|refrain|restrict"
    r"|ineligible|unavailable|unable|lacks?\b|den(?:y|ies|ied)\b|waive[sd]\b)"
)
_UNDOING = re.compile(r"\b(?:non-?|un|without (?:an? |any |the )?)(\w{3,})|\b(\w+)[- ]free\b")
_PARTS = re.compile(
    r";|\b(?:but|however|although|though|whereas|while|unless|except|provided that|because"
    r"|as long as|so long as)\b|, (?:and|so)\b"
)
_CONDITION = re.compile(r"\b(?:if|where|when|which|who)\b[^,;]*")
_ABOUT_THE_TEXT = re.compile(r"\b(?:clause|provision|section|mention\w*)s?\b")


def agreement(question: str, sentence: str, lead: str = "") -> int:
    """Returns 1 if the sentence seems to answer the question with a yes, and -1 if with a no.

    Args:
        question: Or a statement to be judged, or a column's name.
        sentence: The one that is about it.
        lead: The opening of the sentence's list, as in "The policy doesn't cover:".
    """
    question, asked = question.lower(), set(asked_stems(question))
    if _ABOUT_THE_TEXT.search(question):  # Whatever such a clause forbids, it is there.
        return 1
    parts = _PARTS.split(sentence.lower())
    part = max(parts, key=lambda part: len(asked.intersection(stems(part))))
    shared = asked.intersection(stems(sentence))
    denied = _denies(part, asked) != _denies(_PARTS.split(lead.lower())[-1], set())
    return 1 if denied == _denies(question, shared) else -1


def _denies(text: str, topic: set[str]) -> bool:
    """Whether a text is negative. "Not prohibited" isn't, and "unfurnished" is for "furnished"."""
    text = _NOT_DENYING.sub(" ", text)
    main = _CONDITION.sub(" ", text)
    if topic.intersection(stems(main)) or not topic.intersection(stems(text)):
        text = main
    undone = any(topic.intersection(stems(one[1] or one[2])) for one in _UNDOING.finditer(text))
    return (bool(_DENYING.search(text)) != bool(_FORBIDDING.search(text))) != undone
