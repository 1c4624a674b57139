"""Scores an answer's text against the acceptable ones, by the rules of SQuAD 2.0.

Letter case, ASCII punctuation and the English articles don't count. The rules are kept as
published, so that figures compare with other people's: a curly quote, for one, does count.
"""

import re
import string
from collections import Counter
from collections.abc import Sequence

_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
_ARTICLE = re.compile(r"\b(?:a|an|the)\b")


def f1(prediction: str, answers: Sequence[str]) -> float:
    """Returns the F1 of shared words with the closest acceptable answer, from 0 to 1.

    Where `answers` is empty the passage has no answer, and only an empty prediction scores.
    """
    given = Counter(words(prediction))
    return max(_shared(given, Counter(each)) for each in _acceptable(answers))


def exact_match(prediction: str, answers: Sequence[str]) -> float:
    """Returns 1 if the prediction has the words of an acceptable answer in order, and else 0."""
    return float(words(prediction) in _acceptable(answers))


def words(text: str) -> list[str]:
    """Returns the words of a text that count."""
    return _ARTICLE.sub(" ", text.lower().translate(_NO_PUNCTUATION)).split()


def _acceptable(answers: Sequence[str]) -> list[list[str]]:
    """An answer without a word that counts is ignored. If none is left, silence is right."""
    return [each for each in map(words, answers) if each] or [[]]


def _shared(given: Counter[str], wanted: Counter[str]) -> float:
    total = given.total() + wanted.total()
    return 2 * (given & wanted).total() / total if total else 1.0
