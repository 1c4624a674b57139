"""The span reader as a second hop: it reads a few hundred words that the question picks out.

Which words it reads doesn't depend on the examples. So it runs once for a document and a question,
and a correction to the table costs no more of it.
"""

import numpy as np
import scipy

from mcmemnet.tables.column_reader.cache import Arrays
from mcmemnet.tables.column_reader.prepared import Prepared
from mcmemnet.tables.column_reader.windows import candidates
from mcmemnet.tables.column_reader.windows.words import (
    Is,
    content_stems,
    count_between,
    has,
    words_of,
)
from mcmemnet.tables.columns import Column

_PASSAGE_WORDS = 160
"""About what the encoder reads in one pass. It reads a document's opening, which says what it is,
who made it and when, and then as many words again."""
_STRETCH_WORDS = 50
"""In a long document, the second passage is made of stretches this long."""
_OVERLAP_WORDS = 10
_ENDS = 12
_ANSWER_TOKENS = 30
_SPANS = 40
"""Of each passage, this many spans are kept, from among its `_ENDS` best starts and ends."""
_TEMPERATURE = 1.5
"""The span reader is surer than it should be, so its margins are divided by this."""
_BETWEEN = "\n\n"
_OWN_CANDIDATES = 5
"""This many of its answers are candidates for a text, whatever they look like."""
_LEAST_ODDS = 0.01
"""Lower odds against "no answer" count for next to nothing."""
_FLOOR = 1e-4
"""The chance of a mention that it didn't point at, or didn't read."""


def question_of(column: Column) -> str:
    """The column's question, or one made from its name."""
    if column.question.strip() or column.name.rstrip().endswith("?"):
        return column.asked
    return f"What is the {column.name.replace('_', ' ').strip().lower()}?"


def answers(document: Prepared, column: Column) -> Arrays:
    """The span reader's likeliest answers.

    Returns:
        `first`, `last`, `chance`: `[N]`, each answer's words and its chance, the likeliest first.
        `nothing`: `[1]`, the chance that there is no answer.
    """
    words, question = document.features(words_of), question_of(column)
    passages = _passages(document, column.kind, question)
    start, end, margin = np.concatenate([_spans(document, one, question) for one in passages], 1)
    first, last = candidates.words_at(words, start, end)
    # It often quotes "the" with a name, and a typed value seldom has it.
    is_article = has(words["is"], Is.FUNCTION_WORD) & ~has(words["is"], Is.CAPITALISED)
    first = first + (np.append(is_article, False)[first] & (first < last))
    order = [one for one in np.argsort(-margin, kind="stable") if first[one] <= last[one]]
    chances = scipy.special.softmax(np.append(margin[order], 0) / _TEMPERATURE)
    return {
        "first": first[order],
        "last": last[order],
        "chance": chances[:-1],
        "nothing": chances[-1:],
    }


def own_candidates(read: Arrays) -> tuple[np.ndarray, np.ndarray]:
    return read["first"][:_OWN_CANDIDATES], read["last"][:_OWN_CANDIDATES]


def measures(read: Arrays, first: np.ndarray, last: np.ndarray, is_text: bool) -> Arrays:
    """How the span reader's answers bear on each mention, from 0 for not at all."""
    shared = np.minimum(last[:, None], read["last"]) - np.maximum(first[:, None], read["first"]) + 1
    shared = np.maximum(shared, 0).astype(np.float32)
    own, theirs = (last - first + 1)[:, None], read["last"] - read["first"] + 1
    overlap = shared / (own + theirs - shared)
    exact = overlap**4 if is_text else overlap
    return {
        "span": np.log1p(exact @ read["chance"] / _FLOOR),
        "span_margin": np.log1p(exact @ read["chance"] / read["nothing"] / _LEAST_ODDS) / 2,
        "span_words": np.log1p((shared / own) ** 2 @ read["chance"] / _FLOOR),
    }


def empty_measures(read: Arrays) -> dict[str, float]:
    return {"empty_span": float(np.log1p(read["nothing"][0] / _FLOOR))}


def _spans(document: Prepared, stretches: list[tuple[int, int]], question: str) -> np.ndarray:
    """`[3, N]`: the start, the end and the margin over "no answer" of a passage's best spans."""
    passage = "".join(document.text[start:end] + _BETWEEN for start, end in stretches)
    places = np.concatenate([np.arange(start, end + len(_BETWEEN)) for start, end in stretches])
    read = document.token_logits(passage, question)
    offsets, logits = read["offsets"], read["logits"]
    starts, ends = np.argsort(-logits, axis=0, kind="stable")[:_ENDS].T
    first, last = np.repeat(starts, len(ends)), np.tile(ends, len(starts))
    start, end = offsets[first, 0], offsets[last, 1]
    is_span = (first <= last) & (last - first < _ANSWER_TOKENS)
    is_span &= places[end] - places[start] == end - start  # It stays within one stretch.
    spans = np.stack([places[start], places[end], logits[first, 0] + logits[last, 1]])[:, is_span]
    return spans[:, np.argsort(-spans[2], kind="stable")[:_SPANS]]


def _passages(document: Prepared, kind: str, question: str) -> list[list[tuple[int, int]]]:
    """The offsets of the stretches that make up each passage."""
    words = document.features(words_of)
    size = len(words["stem"])
    if size <= _PASSAGE_WORDS:
        return [[(0, len(document.text))]]
    is_read = np.zeros(size + 1, bool)
    if size <= 2 * _PASSAGE_WORDS:
        is_read[_PASSAGE_WORDS - _OVERLAP_WORDS : size] = True
    else:
        for start in _best_stretches(document, kind, question):
            is_read[start : min(start + _STRETCH_WORDS, size)] = True
            if is_read.sum() > _PASSAGE_WORDS - _STRETCH_WORDS / 2:
                break
    edges = np.flatnonzero(np.diff(is_read, prepend=False)).reshape(-1, 2)
    offsets = np.append(words["start"], len(document.text)).tolist()
    return [
        [(0, offsets[_PASSAGE_WORDS])],
        [(offsets[first], offsets[stop]) for first, stop in edges],
    ]


def _best_stretches(document: Prepared, kind: str, question: str) -> np.ndarray:
    """The first words of the stretches after the opening. The best hold a value of the column's
    kind, and most of the question's rarer words."""
    stems = document.features(words_of)["stem"]
    starts = np.arange(_PASSAGE_WORDS - _OVERLAP_WORDS, len(stems), _OVERLAP_WORDS)
    inside = starts + _OVERLAP_WORDS, starts + _STRETCH_WORDS - _OVERLAP_WORDS
    scores = np.zeros(len(starts))
    for stem in content_stems(question):
        holds = count_between(stems == stem, *inside) > 0
        scores += holds * np.log((len(starts) + 1) / (holds.sum() + 1))
    lacks_kind = np.zeros(len(starts), bool)
    if kind != "text":
        first = document.features(candidates.typed_candidates, kind)["first"]
        lacks_kind = count_between(np.bincount(first, minlength=len(stems)), *inside) == 0
    return starts[np.lexsort((-scores, lacks_kind))]
