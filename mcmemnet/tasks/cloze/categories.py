"""Sorts cloze questions by how closely the passage repeats them."""

import re

from mcmemnet.core.question import BLANKS, Question
from mcmemnet.stats.categories import RULES

_WORD = re.compile(r"@?\w+")
_SENTENCE_END = re.compile(r"[.!?]\s|\n")


def rule_made_category(question: Question) -> str:
    """Returns the first key of `RULES` that applies to a question with an answer."""
    exact, one_sentence, scattered, few_clues = RULES
    before, after, *_ = map(_WORD.findall, [*BLANKS.split(question.question.lower()), ""])
    answer = _WORD.findall(question.answer.lower())
    sentences = [_spaced(_WORD.findall(s)) for s in _SENTENCE_END.split(question.passage.lower())]
    passage = "".join(sentence[:-1] for sentence in sentences) + " "
    if _spaced(answer) not in passage:
        return few_clues
    for left in range(max(0, 3 - len(after)), min(3, len(before)) + 1):
        if _spaced([*before[len(before) - left :], *answer, *after[: 3 - left]]) in passage:
            return exact
    clues = {f" {word} " for word in before + after if len(word) >= 4}

    def has_half(text: str) -> bool:
        return bool(clues) and 2 * sum(clue in text for clue in clues) >= len(clues)

    if any(has_half(sentence) for sentence in sentences if _spaced(answer) in sentence):
        return one_sentence
    return scattered if has_half(passage) else few_clues


def _spaced(words: list[str]) -> str:
    """Puts a space on each side of every word, so that `in` matches whole words."""
    return " ".join(["", *words, ""])
