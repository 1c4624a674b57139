"""The learner of the kinds `choice` and `yes_no`: find the sentence, then choose from its words.

A document's memories are summed by their attention, as in the paper's equation 2. A ridge
regression on that sum gives each option's chance, and starts from what the wording hints at.
"""

import dataclasses
import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit

from mcmemnet.search.words import asked_stems, stems
from mcmemnet.tables.cells import Value
from mcmemnet.tables.column_reader.cache import Arrays
from mcmemnet.tables.column_reader.learner import Example, Lesson, Reading
from mcmemnet.tables.column_reader.prepared import Folder, Prepared
from mcmemnet.tables.column_reader.sentences import fitted, options, polarity, supervision
from mcmemnet.tables.column_reader.sentences.chances import (
    Cues,
    cut_for,
    log_odds,
    log_score,
    shift_for,
)
from mcmemnet.tables.column_reader.sentences.likeness import Background, Likeness
from mcmemnet.tables.column_reader.sentences.memories import Memories, memories_of
from mcmemnet.tables.column_reader.sentences.query import Query, QueryLearner
from mcmemnet.tables.column_reader.sentences.quotes import QuoteFinder
from mcmemnet.tables.columns import Column

MEMORY_SCALE = 1.3
"""Brings a memory of the usual size to a length near 1."""
NOISE = 0.3
"""The ridge penalty, beside such memories."""
HINT_WEIGHT = 0.3
"""How much a hint adds to an option's chance before there are examples."""
HINT_VARIANCE, RATE_VARIANCE = 0.8, 3.0
"""How freely examples change that weight, and an option's usual chance. A memory's words have 1."""
SUREST = 0.97
"""No option's chance is higher, or lower than the rest of 1."""
NOVEL, FAMILIAR = 0.3, 0.6
"""The scores of a sentence that is worded in a new way, and of one that is like the examples'."""
DOUBT_OF_NOVEL = 0.6
"""How much of an option's chance is spread evenly, for a novel sentence and a single example."""
SHIFT_SPREAD = 0.5
"""How far a column's log odds of saying something are expected to be from the shared ones."""
WARINESS = 2.0
"""Until several examples have a no for silence, only a plainly silent document is given one."""
FEW_EXAMPLES = 6
"""With fewer, the wording leads, and examples move the hints less."""
FIRST_CUT = 0.3
"""The least chance of an option that is given, before there are examples."""

_COLUMN_CUES = ("silent_best", "log_taught", "usual_sentences")


class Weighed(NamedTuple):
    """What was found in some documents.

    Attributes:
        spans: [documents, 2]. The start and end of each one's best sentence.
        cues: To whether each says anything about the column.
        stated: [documents]. The chance that it does.
        chances: [documents, options]. Each option's chance, if it does.
    """

    spans: np.ndarray
    cues: Cues
    stated: np.ndarray
    chances: np.ndarray


def locate(column: Column, examples: Sequence[tuple[Example, Prepared]]) -> list[Lesson]:
    """Knows each example's option, and finds its evidence where the sheet quotes any."""
    return [_lesson(column, example, document) for example, document in examples]


def fit(column: Column, lessons: Sequence[Lesson], folder: Folder) -> Arrays:
    """Learns which sentence speaks of the column, whether one does, and which option it means."""
    lessons = [lesson for lesson in lessons if lesson.targets["options"].any() or not lesson.values]
    learner = learner_for(column, lessons, folder)
    return weights_of(column, lessons, learner, supervision.supervise(column, lessons, learner))


def learner_for(column: Column, lessons: Sequence[Lesson], folder: Folder) -> QueryLearner:
    """Its queries start from what the column asks about, and from its options' own words."""
    asked = [polarity.subject(column.name), polarity.subject(column.asked)]
    telling = options.telling(column, folder.shared(Background))
    asked += [f"{asked[0]} {one}" for one in itertools.compress(column.options, telling)]
    return QueryLearner([lesson.document for lesson in lessons], folder, asked)


def weights_of(
    column: Column,
    lessons: Sequence[Lesson],
    learner: QueryLearner,
    supervised: supervision.Supervised,
) -> Arrays:
    """Returns a query with all else that `read` needs, learned from the held-out attention."""
    learned, silent = supervised
    memories, count = learner.memories, len(options.options_of(column))
    summed = _summed(memories, learned.held_out, learned.query.padding)
    summed.data *= learner.background.rarity[summed.indices]
    likeness = Likeness(summed, learner.background)
    products, best = likeness.products(), memories.best(learned.held_out)
    chosen = np.array([lesson.targets["options"] for lesson in lessons], float).reshape(-1, count)
    rarity = options.asked_rarity(column, learner)
    hints = options.hints_of(column, rarity, learner.documents, memories, learned.held_out)

    # Each option's regression explains what its hint leaves unexplained.
    stated = np.flatnonzero(~silent)
    noise = np.diag(NOISE / np.maximum(supervision.sureness(learned, best)[stated], 0.1))
    unexplained, clipped = chosen - _hinted(hints), np.clip(hints, -1, 1)
    pulls = np.zeros((len(lessons), count))
    trust = min(len(lessons) / FEW_EXAMPLES, 1) ** 2  # One example mustn't overturn every cell.
    for option in range(count):
        kernel = products[np.ix_(stated, stated)] + trust * RATE_VARIANCE + noise
        kernel += trust * HINT_VARIANCE * np.outer(clipped[stated, option], clipped[stated, option])
        pulls[stated, option] = np.linalg.solve(kernel, unexplained[stated, option])

    # One more regression is for whether the document says anything.
    above_usual = ~silent - supervision.share_stated(silent)
    inverse = np.linalg.inv(products + NOISE * np.eye(len(lessons)))
    stated_pulls = inverse @ above_usual
    like_stated_held_out = above_usual - stated_pulls / np.diag(inverse)

    terms, option_weights = likeness.weights(np.column_stack([pulls, stated_pulls]))
    weights = learned.query.to_arrays() | {
        "asked_rarity": rarity,
        "option_telling": options.telling(column, learner.background),
        "option_terms": terms,
        "option_weights": option_weights,
        "option_hints": trust * HINT_VARIANCE * np.sum(pulls * clipped, axis=0),
        "option_constants": trust * RATE_VARIANCE * pulls.sum(axis=0),
        # A little is left over for "it doesn't say", and less as more silent examples say no.
        "option_if_silent": chosen[silent].sum(axis=0) / (silent.sum() + 0.7),
        "silence_power": np.array(1 + WARINESS / max(silent.sum(), 1)),
        "doubt": np.array(DOUBT_OF_NOVEL / max(len(stated), 1) ** 0.5),
        "cut": np.array(cut_for(len(lessons), FIRST_CUT)),
        "silent_best": log_score((best[silent].sum() + 0.1) / (silent.sum() + 1)),
        "weakest_stated": log_score(min(best[stated], default=0.0)),
        "log_taught": np.array(np.log1p(len(stated))),
        "usual_sentences": np.array(np.log(learner.background.usual_sentences)),
    }
    cues = _cues(weights, memories, learned.held_out, hints, like_stated_held_out)
    shift = shift_for(log_odds(cues, fitted.STATED), ~silent, SHIFT_SPREAD)
    return weights | {"shift": np.array(shift)}


def weigh(column: Column, weights: Arrays, documents: Sequence[Prepared]) -> Weighed:
    """Finds each document's best sentence, and what it says for each option."""
    memories, query = memories_of(documents), Query.from_arrays(weights)
    scores = query.scores(memories)
    summed = _summed(memories, scores, query.padding)
    outputs = _product(summed, weights["option_terms"], weights["option_weights"])
    hints = options.hints_of(column, weights["asked_rarity"], documents, memories, scores)
    chances = _hinted(hints) + outputs[:, :-1] + weights["option_constants"]
    chances = np.clip(chances + weights["option_hints"] * np.clip(hints, -1, 1), 1 - SUREST, SUREST)
    best = memories.best(scores)
    if not column.many:
        # A few examples that agree with the hints don't show how other wordings should be read.
        doubt = np.interp(best, [NOVEL, FAMILIAR], [weights["doubt"].item(), 0])
        doubt *= hints.max(axis=1) <= 1  # Only an option's own words hint more, and they are plain.
        chances /= chances.sum(axis=1, keepdims=True)
        chances += doubt[:, None] * (1 / chances.shape[1] - chances)
    cues = _cues(weights, memories, scores, hints, like_stated=outputs[:, -1])
    stated = expit(log_odds(cues, fitted.STATED) + weights["shift"]) * (best > 0)
    return Weighed(memories.spans[memories.top(scores, 1)[0]], cues, stated, chances)


def read(column: Column, weights: Arrays, document: Prepared) -> Reading:
    """Returns the likeliest option with its sentence. Only a no for silence has no sentence."""
    weighed = weigh(column, weights, [document])
    (start, end), stated = weighed.spans[0], weighed.stated.item()
    sentence = document.value("", start, end, 0.0)
    said = stated * weighed.chances[0]
    implied = (1 - stated) ** weights["silence_power"] * weights["option_if_silent"]
    values = []
    for number, option in enumerate(options.options_of(column)):
        quoted = sentence if said[number] >= implied[number] else Value("")
        confidence = float(said[number] + implied[number])
        values.append(dataclasses.replace(quoted, text=option, confidence=confidence))
    values.sort(key=lambda value: -value.confidence)
    nothing, cut = float(1 - stated - implied.sum()), weights["cut"].item()
    if column.many:
        count = sum(value.confidence >= cut for value in values)
    else:
        count = int(values[0].confidence >= min(cut, nothing))
    others = [value for value in values[count:] if value.confidence > 1 - SUREST]
    is_novel = weighed.cues["log_score"] < log_score(NOVEL)
    is_astray = count and values[0].quote and is_novel and not _shares_a_word(column, values[0])
    doubt = "its sentence may be about something else" if is_astray else ""
    return Reading(tuple(values[:count]), tuple(others), nothing, doubt)


def _shares_a_word(column: Column, value: Value) -> bool:
    asked = " ".join([polarity.subject(f"{column.name} {column.question}"), *column.options])
    return not set(asked_stems(asked)).isdisjoint(stems(value.quote))


def _hinted(hints: np.ndarray) -> np.ndarray:
    """[..., options]. Each one's chance by the hints alone."""
    return np.clip(1 / hints.shape[-1] + HINT_WEIGHT * hints, 1 - SUREST, SUREST)


def _cues(
    weights: Arrays,
    memories: Memories,
    scores: np.ndarray,
    hints: np.ndarray,
    like_stated: np.ndarray,
) -> Cues:
    """Cues to whether each document says anything."""
    best, others = memories.best(scores), scores.copy()
    others[memories.top(scores, 1)[0]] = 0
    cues: Cues = {
        "log_score": log_score(best),
        "second_score": memories.best(others),
        "like_stated": like_stated,
        "below_weakest": np.minimum(log_score(best) - weights["weakest_stated"], 0),
        "names_option": np.any((hints > 1) & weights["option_telling"], axis=1),
    }
    return cues | {name: weights[name] for name in _COLUMN_CUES}


def _summed(memories: Memories, scores: np.ndarray, padding: float) -> sparse.csr_array:
    """[documents, TERMS]. Each one's memories, summed by their attention to a usual length."""
    attended = supervision.attention(memories, scores)
    places = np.flatnonzero(attended)
    documents = memories.documents[places]
    lengths = np.sqrt(np.bincount(documents, attended[places] ** 2))
    weights = MEMORY_SCALE * attended[places] / lengths[documents]
    return memories.summed(places, weights, documents, len(memories.starts) - 1, padding)


def _product(vectors: sparse.csr_array, terms: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """`vectors[:, terms] @ weights`, without SciPy's pass over all the terms that there may be."""
    known = np.isin(vectors.indices, terms, kind="sort")
    columns = np.searchsorted(terms, vectors.indices[known])
    ends = np.append(0, np.cumsum(known))[vectors.indptr]
    shape = (vectors.shape[0], len(terms))
    return sparse.csr_array((vectors.data[known], columns, ends), shape=shape) @ weights


def _lesson(column: Column, example: Example, document: Prepared) -> Lesson:
    places: list[int] = []
    not_found: list[str] = []
    sentence = Value("")
    if example.values and (example.evidence or example.spans):
        finder = QuoteFinder(document)
        runs = [finder.within(*span) for span in example.spans]
        runs = runs or [finder.find(quote) for quote in example.evidence]
        places = sorted({place for run in runs for place in run})
        if places:
            start, end = finder.memories.spans[places[0]]
            sentence = document.value("", start, end, 1.0)
        else:
            not_found += example.evidence
    values = []
    for typed in example.values:
        option = options.option_typed(column, typed)
        values.append(dataclasses.replace(sentence, text=option or " ".join(typed.split())))
        if option is None:
            not_found.append(typed)
    given = {value.text for value in values}
    targets = {
        "sentences": np.array(places, int),
        "options": np.array([option in given for option in options.options_of(column)]),
    }
    return Lesson(document, tuple(values), tuple(not_found), targets)
