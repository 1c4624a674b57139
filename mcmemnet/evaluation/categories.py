"""Groups questions: by the data's own labels, or else by a few plain rules."""

import collections

import numpy as np

from mcmemnet.evaluation.outcomes import Outcomes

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
