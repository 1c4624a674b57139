"""The learner of the kinds `choice` and `yes_no`: find the sentence, then choose from its words.

A sheet seldom says which sentence a choice came from. Self-supervision finds it: each example's
attention, by a query that was learned without it, says which of its sentences the next one learns.
The option comes from the memories summed by their attention, as in the paper's equation 2.
"""

import dataclasses
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from mcmemnet.search.words import asked_stems
from mcmemnet.tables.cells import Value
from mcmemnet.tables.column_reader.cache import Arrays
from mcmemnet.tables.column_reader.learner import Example, Lesson, Reading
from mcmemnet.tables.column_reader.prepared import Folder, Prepared
from mcmemnet.tables.column_reader.sentences import fitted, polarity
from mcmemnet.tables.column_reader.sentences.chances import (
    Cues,
    cut_for,
    log_odds,
    log_score,
    shift_for,
)
from mcmemnet.tables.column_reader.sentences.likeness import Likeness
from mcmemnet.tables.column_reader.sentences.memories import Memories, memories_of
from mcmemnet.tables.column_reader.sentences.query import Learned, Query, QueryLearner
from mcmemnet.tables.column_reader.sentences.quotes import QuoteFinder
from mcmemnet.tables.columns import NO, YES, Column

ROUNDS = 2
"""How often the examples' sentences are found again, and the query learned from them."""
ATTENDED = 3
"""Attention is spread over this many of a document's best sentences."""
SHARPNESS = 6.0
"""A sentence's attention goes with its score to this power."""
MEMORY_SCALE = 1.3
"""Brings a memory of the usual size to a length near 1."""
OPTION_NOISE = 0.3
"""The ridge penalty of choosing an option, beside memories of length 1."""
HINT_WEIGHT = 0.3
"""How much a negation, or an option's own words, adds to an option before there are examples."""
NAMED = 2.5
"""An option's own words count for more than a negation, which is easier to misread."""
HINT_VARIANCE, RATE_VARIANCE = 1.0, 3.0
"""How freely examples change that weight, and an option's usual chance. A memory's words have 1."""
SHIFT_SPREAD = 0.7
"""How far a column's log odds are expected to be from the shared ones."""
SURELY_WRONG, MAYBE_WRONG = 2.0, 0.5
"""The weight of a sentence that can't be the evidence, and of one that merely isn't quoted."""
SILENT_BELOW = 0.55
"""A no is taken for silence if its best score is under this share of a usual yes's."""
FAINT = 0.06
"""If the question's best scores are lower, it is no guide, and the answers alone must be."""
FIRST_CUT = 0.3
"""The least chance of an option that is given, before there are examples."""


def locate(column: Column, examples: Sequence[tuple[Example, Prepared]]) -> list[Lesson]:
    """Knows each example's option, and finds its evidence where the sheet quotes any."""
    return [_lesson(column, example, document) for example, document in examples]


def fit(column: Column, lessons: Sequence[Lesson], folder: Folder) -> Arrays:
    """Learns which sentence speaks of the column, whether one does, and which option it means."""
    lessons = [lesson for lesson in lessons if lesson.targets["options"].any() or not lesson.values]
    learner = learner_for(column, lessons, folder)
    learned, silent = supervise(column, lessons, learner)
    return weights_of(column, lessons, learner, learned, silent)


def learner_for(column: Column, lessons: Sequence[Lesson], folder: Folder) -> QueryLearner:
    named = [option for option in _options(column) if not _sign(option)]
    asked = [polarity.subject(column.name), polarity.subject(column.asked)]
    if named:
        asked.append(" ".join([asked[-1], *named]))
    return QueryLearner([lesson.document for lesson in lessons], folder, asked)


def supervise(
    column: Column, lessons: Sequence[Lesson], learner: QueryLearner
) -> tuple[Learned, np.ndarray]:
    """Returns the query, and for each lesson whether its document seems to say nothing."""
    memories = learner.memories
    evidence = _evidence(lessons, memories)
    quoted = memories.best(evidence) > 0
    silent = np.array([not lesson.values for lesson in lessons], bool)
    # People type a no for "it doesn't say" too, unless they also type none.
    doubtful = np.array([_is_no(lesson) for lesson in lessons], bool)
    doubtful &= ~quoted & ~silent.any()
    hidden = ~silent & ~quoted & ~doubtful
    idle = _idle(lessons, memories)

    def learn(wanted: np.ndarray, silent: np.ndarray, known: np.ndarray) -> Learned:
        surely = silent[memories.documents] | idle
        unwanted = np.where(surely, SURELY_WRONG, MAYBE_WRONG * known[memories.documents])
        share = (np.sum(~silent) + 0.6) / (len(lessons) + 1.2)
        return learner.learn(wanted, unwanted * (wanted == 0), share)

    learned = learn(evidence, silent, quoted)
    if hidden.any() and not quoted.any() and memories.best(learned.held_out)[hidden].mean() < FAINT:
        scores = _by_contrast(lessons, learner) * ~idle
        found = attention(memories, scores) * hidden[memories.documents]
        learned = learn(found, silent, hidden)
    for _ in range(ROUNDS if (hidden | doubtful).any() else 0):
        scores = learned.held_out * ~idle
        best = memories.best(scores)
        clear = best[hidden | quoted]
        if len(clear):
            silent = np.where(doubtful, best < SILENT_BELOW * np.median(clear), silent)
        else:
            silent = np.where(doubtful, best < SILENT_BELOW * learned.folder_best.max(), silent)
        found = attention(memories, scores) * (~silent & ~quoted)[memories.documents]
        learned = learn(evidence + found, silent, ~silent)
    return learned, silent


def attention(memories: Memories, scores: np.ndarray) -> np.ndarray:
    """[sentences]. It sums to 1 in each document, or to 0 if no score there is positive."""
    places = memories.top(scores, ATTENDED)[0]
    relative = np.zeros(len(memories))
    relative[places] = np.maximum(scores[places], 0)
    relative /= np.maximum(memories.best(relative), 1e-9)[memories.documents]
    weights = relative**SHARPNESS
    weights[weights < 0.05] = 0
    return weights / np.maximum(np.bincount(memories.documents, weights), 1)[memories.documents]


def weights_of(
    column: Column,
    lessons: Sequence[Lesson],
    learner: QueryLearner,
    learned: Learned,
    silent: np.ndarray,
) -> Arrays:
    """Returns a query with all else that `read` needs, learned from the held-out attention."""
    memories, count = learner.memories, len(_options(column))
    attended = attention(memories, learned.held_out)
    rarity = learner.background.rarity
    summed = _summed(memories, attended, learned.query.padding)
    summed.data *= rarity[summed.indices] * MEMORY_SCALE
    space = Likeness(summed, learner.background)
    likeness = space.products()
    chosen = np.array([lesson.targets["options"] for lesson in lessons], float).reshape(-1, count)
    places = memories.top(learned.held_out, 1)[0]
    asked_rarity = learner.background.rarity_of(asked_stems(column.asked))
    hints = np.array(
        [
            _hints(column, asked_rarity, lesson.document, memories, place)
            for lesson, place in zip(lessons, places, strict=True)
        ]
    ).reshape(-1, count)

    # For each option, a ridge regression on what its hint and an even chance leave unexplained.
    stated = np.flatnonzero(~silent)
    pulls = np.zeros((len(lessons), count + 1))
    for option in range(count):
        hint = hints[stated, option]
        kernel = likeness[np.ix_(stated, stated)] + RATE_VARIANCE
        kernel += HINT_VARIANCE * np.outer(hint, hint)
        rest = chosen[stated, option] - 1 / count - HINT_WEIGHT * hint
        pulls[stated, option] = np.linalg.solve(kernel + OPTION_NOISE * np.eye(len(rest)), rest)
    # The last regression is for whether the document says anything.
    share = (len(stated) + 0.6) / (len(lessons) + 1.2)
    inverse = np.linalg.inv(likeness + OPTION_NOISE * np.eye(len(lessons)))
    pulls[:, count] = inverse @ (~silent - share)

    terms, option_weights = space.weights(pulls * MEMORY_SCALE)
    best = memories.best(learned.held_out)
    silent_options = chosen[silent].sum(axis=0)
    weights = learned.query.to_arrays() | {
        "asked_rarity": asked_rarity,
        "option_terms": terms,
        "option_weights": option_weights,
        "option_hints": HINT_WEIGHT + HINT_VARIANCE * np.sum(pulls[:, :count] * hints, axis=0),
        "option_constants": 1 / count + RATE_VARIANCE * pulls[:, :count].sum(axis=0),
        "option_if_silent": silent_options / (silent.sum() + 0.7),
        "cut": np.array(cut_for(len(lessons), FIRST_CUT)),
        "share_odds": np.array(logit(share)),
        "silent_best": log_score((best[silent].sum() + 0.1) / (silent.sum() + 1)),
        "log_taught": np.array(np.log1p(len(stated))),
    }
    held_out = (~silent - share) - pulls[:, count] / np.diag(inverse)
    odds = log_odds(_cues(weights, memories, learned.held_out, held_out), fitted.STATED)
    return weights | {"shift": np.array(shift_for(odds, ~silent, SHIFT_SPREAD))}


def weigh(column: Column, weights: Arrays, document: Prepared) -> tuple[Value, Cues, np.ndarray]:
    """Returns a document's best sentence, cues to whether it answers, and each option's chance."""
    memories = memories_of([document])
    query = Query.from_arrays(weights)
    scores = query.scores(memories)
    place = int(scores.argmax())
    summed = _summed(memories, attention(memories, scores), query.padding)
    _, theirs, ours = np.intersect1d(
        summed.indices, weights["option_terms"], assume_unique=True, return_indices=True
    )
    outputs = summed.data[theirs] @ weights["option_weights"][ours]
    hints = _hints(column, weights["asked_rarity"], document, memories, place)
    options = outputs[:-1] + weights["option_constants"] + weights["option_hints"] * hints
    options = np.clip(options, 0.03, 0.97)
    start, end = memories.spans[place]
    return (
        document.value("", start, end, 0.0),
        _cues(weights, memories, scores, outputs[-1]),
        options if column.many else options / options.sum(),
    )


def read(column: Column, weights: Arrays, document: Prepared) -> Reading:
    """Returns the likeliest option with its sentence. Only a no for silence has no sentence."""
    sentence, cues, given_stated = weigh(column, weights, document)
    odds = log_odds(cues, fitted.STATED) + weights["shift"]
    stated = (expit(odds) * (cues["score"] > 0)).item()
    values = []
    for number, option in enumerate(_options(column)):
        said = stated * float(given_stated[number])
        implied = (1 - stated) * float(weights["option_if_silent"][number])
        quoted = sentence if said >= implied else Value("")
        values.append(dataclasses.replace(quoted, text=option, confidence=said + implied))
    values.sort(key=lambda value: -value.confidence)
    nothing = (1 - stated) * float(1 - weights["option_if_silent"].sum())
    cut = weights["cut"].item()
    if column.many:
        count = sum(value.confidence >= cut for value in values)
    else:
        count = int(values[0].confidence >= min(cut, nothing))
    others = [value for value in values[count:] if value.confidence > 0.02]
    return Reading(tuple(values[:count]), tuple(others), nothing)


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


def _summed(memories: Memories, attended: np.ndarray, padding: float) -> sparse.csr_array:
    """[documents, TERMS]. Each one's memories, summed by their attention to a usual length."""
    places = np.flatnonzero(attended)
    documents = memories.documents[places]
    lengths = np.sqrt(np.bincount(documents, attended[places] ** 2))
    weights = attended[places] / lengths[documents]
    return memories.summed(places, weights, documents, len(memories.starts) - 1, padding)


def _hints(
    column: Column, rarity: np.ndarray, document: Prepared, memories: Memories, place: int
) -> np.ndarray:
    """[options]. What a sentence's wording says for each, or against it, before any example."""

    def text(place: int) -> str:
        return document.text[slice(*memories.spans[place])] if place >= 0 else ""

    sentence, lead = text(place), text(memories.leads[place])
    signs = np.array([_sign(option) for option in _options(column)])
    if signs.any():
        return signs * polarity.agreement(column.asked, sentence, lead, rarity.tolist())
    named = np.array([polarity.naming(option, sentence, lead) for option in _options(column)])
    return NAMED * (named - (0.5 if column.many else named.mean()))


def _options(column: Column) -> tuple[str, ...]:
    return (YES, NO) if column.kind == "yes_no" else column.options


def _sign(option: str) -> int:
    """1 for a word that means yes, -1 for one that means no, and 0 for any other."""
    word = option.strip(" .").casefold()
    return (word in polarity.YES_WORDS) - (word in polarity.NO_WORDS)


def _is_no(lesson: Lesson) -> bool:
    return any(_sign(value.text) < 0 for value in lesson.values)


def _evidence(lessons: Sequence[Lesson], memories: Memories) -> np.ndarray:
    """[sentences]. The weight of each that an example quotes. Many in one count for less."""
    weights = np.zeros(len(memories))
    for lesson, start in zip(lessons, memories.starts[:-1], strict=True):
        places = lesson.targets["sentences"]
        weights[start + places] = max(len(places), 1) ** -0.5
    return weights


def _by_contrast(lessons: Sequence[Lesson], learner: QueryLearner) -> np.ndarray:
    """[sentences]. How much each has of what sets documents with its answer apart from the rest."""
    chosen = np.array([lesson.targets["options"] for lesson in lessons])
    scores = np.zeros(len(learner.memories))
    for among in chosen.T[chosen.any(axis=0)]:
        scores += learner.contrast(among, ~among) * among[learner.memories.documents]
    return scores


def _idle(lessons: Sequence[Lesson], memories: Memories) -> np.ndarray:
    """[sentences]. Whether an example with another answer has it too, so it is no evidence."""
    texts = [
        lessons[document].document.text[start:end]
        for document, (start, end) in zip(memories.documents, memories.spans.tolist(), strict=True)
    ]
    answers = [{value.text for value in lesson.values} or {""} for lesson in lessons]
    in_common: dict[str, set[str]] = {}
    for text, document in zip(texts, memories.documents, strict=True):
        in_common[text] = in_common.get(text, answers[document]) & answers[document]
    return np.array([not in_common[text] for text in texts], bool)


def _option_typed(column: Column, typed: str) -> str | None:
    """The option that was meant, in any case or spacing, or by another word for yes or no."""
    options = _options(column)
    spelled = [one for one in options if one.casefold().split() == typed.casefold().split()]
    meant = [one for one in options if _sign(one) == _sign(typed) != 0]
    return next(iter(spelled + meant), None)


def _lesson(column: Column, example: Example, document: Prepared) -> Lesson:
    places: list[int] = []
    not_found = []
    sentence = Value("")
    if example.values and (example.evidence or example.spans):
        finder = QuoteFinder(document)
        runs = [finder.within(*span) for span in example.spans]
        runs = runs or [finder.find(quote) for quote in example.evidence]
        places = sorted({place for run in runs for place in run})
        if places:
            sentence = document.value("", *finder.memories.spans[places[0]], 1.0)
        else:
            not_found += example.evidence
    values = []
    for typed in example.values:
        option = _option_typed(column, typed)
        values.append(dataclasses.replace(sentence, text=option or " ".join(typed.split())))
        if option is None:
            not_found.append(typed)
    given = {value.text for value in values}
    targets = {
        "sentences": np.array(places, int),
        "options": np.array([option in given for option in _options(column)]),
    }
    return Lesson(document, tuple(values), tuple(not_found), targets)
