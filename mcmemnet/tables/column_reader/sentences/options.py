"""A column's options: which one a person typed, and which one a sentence's wording points to."""

from collections.abc import Sequence

import numpy as np

from mcmemnet.search.words import asked_stems
from mcmemnet.tables.column_reader.prepared import Prepared
from mcmemnet.tables.column_reader.sentences import polarity
from mcmemnet.tables.column_reader.sentences.likeness import Background
from mcmemnet.tables.column_reader.sentences.memories import Memories
from mcmemnet.tables.column_reader.sentences.query import QueryLearner
from mcmemnet.tables.columns import NO, YES, Column

NAMED = 2.5
"""An option's own words count for more than a negation, which is easier to misread."""


def options_of(column: Column) -> tuple[str, ...]:
    return (YES, NO) if column.kind == "yes_no" else column.options


def sign_of(option: str) -> int:
    """1 for a word that means yes, -1 for one that means no, and 0 for any other."""
    word = option.strip(" .").casefold()
    return (word in polarity.YES_WORDS) - (word in polarity.NO_WORDS)


def option_typed(column: Column, typed: str) -> str | None:
    """The option that was meant, in any case or spacing, or by another word for yes or no."""
    options = options_of(column)
    spelled = [one for one in options if one.casefold().split() == typed.casefold().split()]
    meant = [one for one in options if sign_of(one) == sign_of(typed) != 0]
    return next(iter(spelled + meant), None)


def signs_of(column: Column) -> np.ndarray:
    """[options]. Their signs if there are both a yes and a no, and else zeros, as in "1|2|3"."""
    signs = np.array([sign_of(option) for option in options_of(column)])
    numbered = len(signs) > 2 and any(option.isdigit() for option in options_of(column))
    return signs * (1 in signs and -1 in signs and not numbered)


def telling(column: Column, background: Background) -> np.ndarray:
    """[options]. Whether its words point to the evidence, unlike "yes", or a lease's "tenant"."""
    named = not signs_of(column).any()
    return np.array([named and background.is_telling(option) for option in options_of(column)])


def hints_of(
    column: Column,
    rarity: np.ndarray,
    documents: Sequence[Prepared],
    memories: Memories,
    scores: np.ndarray,
) -> np.ndarray:
    """[documents, options]. What each one's best sentence says for each, by its wording alone.

    Args:
        rarity: As `asked_rarity` gives it.
        memories: Those of the documents.
        scores: [sentences].
    """
    hints = np.zeros((len(documents), len(options_of(column))))
    for number, place in enumerate(memories.top(scores, 1)[0]):
        sentence, lead = (
            documents[number].text[slice(*memories.spans[one])] if one >= 0 else ""
            for one in (place, memories.leads[place])
        )
        hints[number] = _hints(column, rarity, sentence, lead)
    return hints


def _hints(column: Column, rarity: np.ndarray, sentence: str, lead: str) -> np.ndarray:
    signs = signs_of(column)
    if not signs.any():
        named = np.array([polarity.naming(option, sentence, lead) for option in options_of(column)])
        return NAMED * (named - (0.5 if column.many else named.mean()))
    if polarity.agreement(column.asked, sentence, lead, rarity.tolist()) > 0:
        return signs
    # Most sentences that are about a claim bear it out, so a denial must be plain to be believed.
    return signs * (1 - 2 * polarity.plainness(column.asked, f"{lead} {sentence}"))


def asked_rarity(column: Column, learner: QueryLearner) -> np.ndarray:
    """How rare each word of the column's question is in the folder."""
    return learner.background.rarity_of(asked_stems(column.asked))
