"""Sorts cloze questions by how closely the passage repeats them."""

import itertools
import re

from mcmemnet.core.question import BLANKS, Question
from mcmemnet.english import sentences as plain_sentences
from mcmemnet.english import typography
from mcmemnet.evaluation.categories import RULES

_WORD = re.compile(r"@?\w+")


def rule_made_category(question: Question) -> str:
    """Returns the first key of `RULES` that applies to a question with an answer."""
    exact, one_sentence, scattered, few_clues = RULES
    before, after, *_ = map(_words, [*BLANKS.split(question.question), ""])
    answer = _words(question.answer)
    text = plain_sentences.unwrap(typography.clean(question.passage))
    bounds = itertools.pairwise([0, *plain_sentences.sentence_ends(text), len(text)])
    sentences = [_spaced(_words(text[start:end])) for start, end in bounds]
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


def _words(text: str) -> list[str]:
    return _WORD.findall(typography.clean(text).lower())


def _spaced(words: list[str]) -> str:
    """Puts a space on each side of every word, so that `in` matches whole words."""
    return " ".join(["", *words, ""])
