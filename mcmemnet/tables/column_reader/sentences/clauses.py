"""The learner of the kind `clause`, whose values are whole sentences of the document."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from mcmemnet.tables.cells import Value
from mcmemnet.tables.column_reader.cache import Arrays
from mcmemnet.tables.column_reader.learner import Example, Lesson, Reading
from mcmemnet.tables.column_reader.prepared import Folder, Prepared
from mcmemnet.tables.column_reader.sentences import fitted
from mcmemnet.tables.column_reader.sentences.chances import (
    Cues,
    cut_for,
    log_odds,
    log_score,
    shift_for,
)
from mcmemnet.tables.column_reader.sentences.memories import TRAITS, Memories, memories_of
from mcmemnet.tables.column_reader.sentences.query import Learned, Query, QueryLearner
from mcmemnet.tables.column_reader.sentences.quotes import QuoteFinder
from mcmemnet.tables.columns import Column

CANDIDATES = 12
"""How many of a document's best sentences are weighed, and so the most that a cell holds."""
FIRST_CUT = 0.15
"""The least chance of a sentence that is given, before there are examples."""
SHIFT_SPREAD = 0.25
"""How far a column's log odds are expected to be from the shared ones."""
CROWDING = 0.3
"""Each of an example's n sentences weighs n to the minus this, so that one can't drown the rest."""
USUAL_SHARE, USUAL_SHARE_WEIGHT = 0.3, 8
"""The share of documents that usually have a clause, and how many examples that is worth."""
WITHOUT_A_NONE = 0.2
"""What an example counts towards that share if all have the clause, as people fill those first."""
ALTERNATIVES = 3

_COLUMN_CUES = ("log_taught", "log_share", "rivals", "usual_best")


def locate(column: Column, examples: Sequence[tuple[Example, Prepared]]) -> list[Lesson]:
    """Finds each example's sentences. A value that is a part of a sentence stands for it all."""
    return [_lesson(example, document) for example, document in examples]


def fit(column: Column, lessons: Sequence[Lesson], folder: Folder) -> Arrays:
    """Learns the query, the column's own cut, and how much text makes one value."""
    retyped = [text for lesson in lessons for text in lesson.not_found]
    documents = [lesson.document for lesson in lessons]
    learner = QueryLearner(documents, folder, [column.name, column.asked, *retyped])
    memories = learner.memories
    wanted, unwanted = labels(lessons, memories)
    share = share_with_answer(lessons)
    return weights_of(learner.learn(wanted, unwanted, share), lessons, memories, share)


def share_with_answer(lessons: Sequence[Lesson]) -> float:
    """How many documents are likely to have the clause."""
    answered = [bool(lesson.values) for lesson in lessons]
    weight = WITHOUT_A_NONE if all(answered) else 1
    found = weight * sum(answered) + USUAL_SHARE * USUAL_SHARE_WEIGHT
    return found / (weight * len(answered) + USUAL_SHARE_WEIGHT)


def labels(lessons: Sequence[Lesson], memories: Memories) -> tuple[np.ndarray, np.ndarray]:
    """The weight of each of the lessons' sentences as a right one, and as a wrong one."""
    wanted, unwanted = np.zeros(len(memories)), np.ones(len(memories))
    for number, lesson in enumerate(lessons):
        start, end = memories.starts[number : number + 2]
        right = lesson.targets["sentences"]
        wanted[start + right] = max(len(right), 1) ** -CROWDING
        unwanted[start + lesson.targets["twins"]] = 0
        if lesson.not_found:  # Any of its sentences may be the one that was meant.
            unwanted[start:end] = 0
    return wanted, unwanted


def weights_of(
    learned: Learned, lessons: Sequence[Lesson], memories: Memories, share: float
) -> Arrays:
    """Returns a query with all else that `read` needs, which the held-out scores tell."""
    wanted, unwanted = labels(lessons, memories)
    rivals = np.sort(learned.held_out[unwanted > 0])[-5:]
    usual_best = np.median(learned.folder_best) if len(learned.folder_best) else 0.0
    weights = learned.query.to_arrays() | {
        "log_taught": np.array(np.log1p(np.count_nonzero(wanted))),
        "log_share": np.array(np.log(share)),
        "rivals": np.array(rivals.mean() if len(rivals) else 0.0),
        "usual_best": np.array(log_score(usual_best)),
        "cut": np.array(cut_for(len(lessons), FIRST_CUT)),
    }
    places, cues = candidates(weights, memories, learned.held_out)
    known = (wanted + unwanted)[places] > 0
    odds = log_odds(cues, fitted.CLAUSE)[known]
    weights["shift"] = np.array(shift_for(odds, wanted[places][known] > 0, SHIFT_SPREAD))
    shapes = np.concatenate([np.zeros((0, 2)), *(lesson.targets["shapes"] for lesson in lessons)])
    several, whole = shapes.sum(axis=0)
    weights["joins"] = np.array(2 * several > len(shapes))
    weights["paragraphs"] = np.array(weights["joins"] and 3 * whole >= 2 * len(shapes))
    return weights


def candidates(weights: Arrays, memories: Memories, scores: np.ndarray) -> tuple[np.ndarray, Cues]:
    """Returns the places of each document's best sentences, and the cues to their chances."""
    places, ranks = memories.top(scores, CANDIDATES)
    sections = np.zeros(len(memories) + 1)
    # Sentences above a document's first heading count as a section under its first sentence.
    section_of = np.maximum(memories.headings, memories.starts[memories.documents])
    np.maximum.at(sections, section_of, scores)
    unlike = Query.from_arrays(weights).unlike_examples(memories)[places]
    cues: Cues = {
        "log_score": log_score(scores[places]),
        "score": scores[places],
        "score_before": np.append(scores, 0)[memories.before[places]],
        "best_in_section": sections[section_of[places]],
        "best_in_document": memories.best(scores)[memories.documents[places]],
        "log_rank": np.log1p(ranks),
        "log_sentences": np.log(np.diff(memories.starts))[memories.documents[places]],
    }
    cues |= {trait: unlike[:, TRAITS.index(trait)] for trait in ("definition", "unfinished")}
    return places, cues | {name: weights[name].item() for name in _COLUMN_CUES}


def read(column: Column, weights: Arrays, document: Prepared) -> Reading:
    """Returns the sentences whose chance is over the cut, in the document's order."""
    memories = memories_of([document])
    scores = Query.from_arrays(weights).scores(memories)
    places, cues = candidates(weights, memories, scores)
    chances = expit(log_odds(cues, fitted.CLAUSE) + weights["shift"]) * (scores[places] > 0)
    chance_of = dict(zip(places.tolist(), chances.tolist(), strict=True))
    ranked = sorted(chance_of, key=chance_of.__getitem__, reverse=True)
    chosen = [place for place in ranked if chance_of[place] >= weights["cut"]]

    def quoted(run: list[int]) -> Value:
        return _value(document, memories, run, max(chance_of.get(place, 0) for place in run))

    runs = _runs(chosen, memories, bool(weights["joins"]), bool(weights["paragraphs"]))
    likeliest = sorted(map(quoted, runs), key=lambda value: -value.confidence)
    distinct: list[Value] = []
    for value in likeliest:
        if all(value.text != other.text for other in distinct):
            distinct.append(value)
    values = distinct if column.many else distinct[:1]
    taken = {place for run in runs for place in run}
    others = [quoted([place]) for place in ranked if place not in taken and chance_of[place] > 0.02]
    return Reading(
        values=tuple(sorted(values, key=lambda value: value.start or 0)),
        alternatives=tuple([*distinct[len(values) :], *others][:ALTERNATIVES]),
        nothing=float(np.prod(1 - chances)),
    )


def _runs(chosen: list[int], memories: Memories, joins: bool, paragraphs: bool) -> list[list[int]]:
    """Groups sentences into values, as the examples do: alone, with neighbours, or by paragraph."""
    if paragraphs:
        chosen = [other for place in chosen for other in _paragraph(memories, place)]
    runs: list[list[int]] = []
    for place in sorted(set(chosen)):
        follows = joins and runs and runs[-1][-1] == place - 1
        if follows and (not paragraphs or np.ptp(memories.paragraphs[place - 1 : place + 1]) == 0):
            runs[-1].append(place)
        else:
            runs.append([place])
    return runs


def _paragraph(memories: Memories, place: int) -> list[int]:
    """The sentences of a sentence's paragraph that stand under the same heading."""
    same = memories.paragraphs == memories.paragraphs[place]
    same &= (memories.headings == memories.headings[place]) & ~memories.titles
    return np.flatnonzero(same).tolist() or [place]


def _value(document: Prepared, memories: Memories, run: list[int], confidence: float) -> Value:
    start, end = memories.spans[run[0], 0], memories.spans[run[-1], 1]
    return document.value(document.text[start:end], start, end, confidence)


def _lesson(example: Example, document: Prepared) -> Lesson:
    finder = QuoteFinder(document)
    memories = finder.memories
    values, not_found = [], []
    runs: list[list[int]] = []
    for number, typed in enumerate(example.values):
        if len(example.spans) == len(example.values):
            run = finder.within(*example.spans[number])
        else:
            run = finder.find(typed, after=runs[-1] if runs else ())
        if not run:
            values.append(Value(" ".join(typed.split())))
            not_found.append(typed)
        elif run not in runs:  # A sentence that was pasted with its line breaks counts once.
            values.append(_value(document, memories, run, 1.0))
            runs.append(run)
    sentences = sorted({place for run in runs for place in run})
    shapes = [(len(run) > 1, run == _paragraph(memories, run[0])) for run in runs]
    targets = {
        "sentences": np.array(sentences, int),
        "twins": np.array(finder.twins(sentences), int),
        "shapes": np.array(shapes, bool).reshape(-1, 2),
    }
    return Lesson(document, tuple(values), tuple(not_found), targets)
