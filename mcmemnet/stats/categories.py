"""Groups questions: by the data's own labels, or else by a few plain rules."""

import collections
import re

import numpy as np

from mcmemnet.core.question import BLANKS, Question, Task
from mcmemnet.stats.outcomes import Outcomes

RULE_MADE = "rule-made: "
"""Starts every category that a rule gave, so that no table can pass one off as a label."""

RULES = {
    f"{RULE_MADE}exact": "A mention has the same 3 or more words around it as the blank has.",
    f"{RULE_MADE}one sentence": "A sentence with the answer has at least half of the clues.",
    f"{RULE_MADE}scattered": "The passage has at least half of the clues, but no such sentence.",
    f"{RULE_MADE}few clues": "The passage has under half of the clues, or lacks the answer.",
}
"""The first that applies counts. Clues are the question's words of four or more characters."""
UNLABELLED = "unlabelled"

_WORD = re.compile(r"@?\w+")
_SENTENCE_END = re.compile(r"[.!?]\s|\n")


def category_of(question: Question, task: Task) -> str:
    """Returns the question's own category; else a key of `RULES` for a cloze question; else ""."""
    if question.category or task != "cloze" or not question.answer:
        return question.category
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


def by_category(outcomes: Outcomes) -> dict[str, Outcomes]:
    """Splits outcomes by category.

    Where the data labels only some questions, as Chen et al. (2016) did, the rest are
    `UNLABELLED`: labels and rules don't mix.
    """
    names = [name or UNLABELLED for name in outcomes.categories]
    if set(names) - {UNLABELLED, *RULES}:
        names = [UNLABELLED if name in RULES else name for name in names]
    rows = collections.defaultdict(list)
    for row, name in enumerate(names):
        rows[name].append(row)
    order = [*sorted(set(rows) - {UNLABELLED, *RULES}), *RULES, UNLABELLED]
    return {name: outcomes.select(np.array(rows[name])) for name in order if name in rows}


def _spaced(words: list[str]) -> str:
    """Puts a space on each side of every word, so that `in` matches whole words."""
    return " ".join(["", *words, ""])
