"""The learner of the kinds `choice` and `yes_no`: find the sentence, then choose from its words.

A document's memories are summed by their attention, as in the paper's equation 2. A ridge
regression on that sum gives each option's chance, and starts from what the wording hints at.
"""

import dataclasses
import itertools
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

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
NAMED_ODDS = 2.0
"""What it adds to those log odds that the best sentence names an option that is seldom named."""
FEW_EXAMPLES = 6
"""With fewer, the wording leads: examples move the hints less, and naming the column adds too."""
FIRST_CUT = 0.3
"""The least chance of an option that is given, before there are examples."""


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
    hints = options.lesson_hints(column, lessons, learner, learned.held_out)

    # Each option's regression explains what its hint leaves unexplained.
    stated = np.flatnonzero(~silent)
    noise = np.diag(NOISE / np.maximum(supervision.sureness(learned, best)[stated], 0.1))
    unexplained, hints = chosen - _hinted(hints), np.clip(hints, -1, 1)
    pulls = np.zeros((len(lessons), count + 1))
    trust = min(len(lessons) / FEW_EXAMPLES, 1) ** 2  # One example mustn't overturn every cell.
    for option in range(count):
        kernel = products[np.ix_(stated, stated)] + trust * RATE_VARIANCE + noise
        kernel += trust * HINT_VARIANCE * np.outer(hints[stated, option], hints[stated, option])
        pulls[stated, option] = np.linalg.solve(kernel, unexplained[stated, option])
    # One more is for whether the document says anything.
    share = supervision.share_stated(silent)
    inverse = np.linalg.inv(products + NOISE * np.eye(len(lessons)))
    pulls[:, count] = inverse @ (~silent - share)
    like_stated_held_out = (~silent - share) - pulls[:, count] / np.diag(inverse)

    name_is_telling = learner.background.is_telling(polarity.subject(column.name))
    terms, option_weights = likeness.weights(pulls)
    weights = learned.query.to_arrays() | {
        "asked_rarity": options.asked_rarity(column, learner),
        "option_telling": options.telling(column, learner.background),
        "name_telling": np.array(len(lessons) < FEW_EXAMPLES and name_is_telling),
        "option_terms": terms,
        "option_weights": option_weights,
        "option_hints": trust * HINT_VARIANCE * np.sum(pulls[:, :count] * hints, axis=0),
        "option_constants": trust * RATE_VARIANCE * pulls[:, :count].sum(axis=0),
        # A little is left over for "it doesn't say", and less as more silent examples say no.
        "option_if_silent": chosen[silent].sum(axis=0) / (silent.sum() + 0.7),
        "doubt": np.array(DOUBT_OF_NOVEL / max(len(stated), 1) ** 0.5),
        "cut": np.array(cut_for(len(lessons), FIRST_CUT)),
        "share_odds": np.array(logit(share)),
        "silent_best": log_score((best[silent].sum() + 0.1) / (silent.sum() + 1)),
        "log_taught": np.array(np.log1p(len(stated))),
    }
    odds = log_odds(_cues(weights, memories, learned.held_out, like_stated_held_out), fitted.STATED)
    return weights | {"shift": np.array(shift_for(odds, ~silent, SHIFT_SPREAD))}


def weigh(column: Column, weights: Arrays, document: Prepared) -> tuple[Value, Cues, np.ndarray]:
    """Returns a document's best sentence, cues to whether it answers, and each option's chance."""
    memories, query = memories_of([document]), Query.from_arrays(weights)
    scores = query.scores(memories)
    place, summed = int(scores.argmax()), _summed(memories, scores, query.padding)
    _, theirs, ours = np.intersect1d(
        summed.indices, weights["option_terms"], assume_unique=True, return_indices=True
    )
    outputs = summed.data[theirs] @ weights["option_weights"][ours]
    hints = options.hints_of(column, weights["asked_rarity"], document, memories, place)
    chances = _hinted(hints) + outputs[:-1] + weights["option_constants"]
    chances = np.clip(chances + weights["option_hints"] * np.clip(hints, -1, 1), 1 - SUREST, SUREST)
    if not column.many:
        # A few examples that agree with the hints don't show how other wordings should be read.
        doubt = np.interp(scores[place], [NOVEL, FAMILIAR], [weights["doubt"].item(), 0])
        doubt *= hints.max() <= 1  # Only an option's own words hint more, and they are plain.
        chances = (1 - doubt) * chances / chances.sum() + doubt / len(chances)
    start, end = memories.spans[place]
    return (
        document.value("", start, end, 0.0),
        _cues(weights, memories, scores, outputs[-1]),
        chances,
    )


def read(column: Column, weights: Arrays, document: Prepared) -> Reading:
    """Returns the likeliest option with its sentence. Only a no for silence has no sentence."""
    sentence, cues, given_stated = weigh(column, weights, document)
    odds = log_odds(cues, fitted.STATED) + weights["shift"]
    odds += NAMED_ODDS * _is_named(column, weights, sentence.quote)
    stated = (expit(odds) * (cues["score"] > 0)).item()
    values = []
    for number, option in enumerate(options.options_of(column)):
        said = stated * float(given_stated[number])
        implied = (1 - stated) * float(weights["option_if_silent"][number])
        quoted = sentence if said >= implied else Value("")
        values.append(dataclasses.replace(quoted, text=option, confidence=said + implied))
    values.sort(key=lambda value: -value.confidence)
    nothing, cut = (
        (1 - stated) * float(1 - weights["option_if_silent"].sum()),
        weights["cut"].item(),
    )
    if column.many:
        count = sum(value.confidence >= cut for value in values)
    else:
        count = int(values[0].confidence >= min(cut, nothing))
    others = [value for value in values[count:] if value.confidence > 1 - SUREST]
    return Reading(tuple(values[:count]), tuple(others), nothing)


def _is_named(column: Column, weights: Arrays, sentence: str) -> bool:
    """Whether a sentence has the very words of an option, or of the column, and those are rare."""
    telling = itertools.compress(column.options, weights["option_telling"])
    if any(polarity.naming(option, sentence) >= 1 for option in telling):
        return True
    name = asked_stems(polarity.subject(column.name))
    return bool(weights["name_telling"]) and set(stems(sentence)).issuperset(name)


def _hinted(hints: np.ndarray) -> np.ndarray:
    """[..., options]. Each one's chance by the hints alone."""
    return np.clip(1 / hints.shape[-1] + HINT_WEIGHT * hints, 1 - SUREST, SUREST)


def _cues(weights: Arrays, memories: Memories, scores: np.ndarray, like_stated: np.ndarray) -> Cues:
    """Cues to whether each document says anything."""
    best, others = memories.best(scores), scores.copy()
    others[memories.top(scores, 1)[0]] = 0
    cues: Cues = {
        "log_score": log_score(best),
        "score": best,
        "second_score": memories.best(others),
        "log_sentences": np.log(np.diff(memories.starts)),
        "like_stated": like_stated,
    }
    return cues | {name: weights[name] for name in ("share_odds", "silent_best", "log_taught")}


def _summed(memories: Memories, scores: np.ndarray, padding: float) -> sparse.csr_array:
    """[documents, TERMS]. Each one's memories, summed by their attention to a usual length."""
    attended = supervision.attention(memories, scores)
    places = np.flatnonzero(attended)
    documents = memories.documents[places]
    lengths = np.sqrt(np.bincount(documents, attended[places] ** 2))
    weights = MEMORY_SCALE * attended[places] / lengths[documents]
    return memories.summed(places, weights, documents, len(memories.starts) - 1, padding)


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
