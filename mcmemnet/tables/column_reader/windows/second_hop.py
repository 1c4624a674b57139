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

_ASKING = {"date": "When", "duration": "How long"}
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
_UNREAD = -15.0
"""The logits of a word that it didn't read. Lower ones than this aren't told apart."""
_LOGIT_SCALE = 5.0
_WORTH_PARTING = 0.05
_WHOLE_SHARE = 0.1


def question_of(column: Column) -> str:
    """The column's question, or one made from its name."""
    if column.question.strip() or column.name.rstrip().endswith("?"):
        return column.asked
    name = column.name.replace("_", " ").strip().lower()
    return f"{_ASKING.get(column.kind, 'What')} is the {name}?"


def answers(document: Prepared, column: Column) -> Arrays:
    """The span reader's likeliest answers. For a list, each item of one is an answer too.

    Returns:
        `first`, `last`, `chance`: `[N]`, each answer's words and its chance, the likeliest first.
        `nothing`: `[1]`, the chance that there is no answer.
        `edges`: `[T, 2]`, for each word the logits that an answer starts and ends there.
    """
    words, question = document.features(words_of), question_of(column)
    edges = np.full((len(words["start"]), 2), _UNREAD, np.float32)
    spans = []
    for stretches in _passages(document, column.kind, question):
        places, logits, stretch = _tokens(document, stretches, question)
        first, last = candidates.words_at(words, *places.T)
        is_word = first <= last
        np.maximum.at(edges[:, 0], first[is_word], logits[is_word, 0])
        np.maximum.at(edges[:, 1], last[is_word], logits[is_word, 1])
        spans.append(_spans(places, logits, stretch))
    start, end, margin = np.concatenate(spans, axis=1)
    first, last = candidates.words_at(words, start, end)
    order = [one for one in np.argsort(-margin, kind="stable") if first[one] <= last[one]]
    chances = scipy.special.softmax(np.append(margin[order], 0) / _TEMPERATURE)
    read = {"first": first[order], "last": last[order], "chance": chances[:-1], "edges": edges}
    if column.many and column.kind == "text":
        read = _with_items(read, words)
    # It often quotes "the" with a name, and a typed value seldom has it.
    is_article = has(words["is"], Is.FUNCTION_WORD) & ~has(words["is"], Is.CAPITALISED)
    read["first"] += is_article[read["first"]] & (read["first"] < read["last"])
    return read | {"nothing": chances[-1:]}


def own_candidates(read: Arrays) -> tuple[np.ndarray, np.ndarray]:
    return read["first"][:_OWN_CANDIDATES], read["last"][:_OWN_CANDIDATES]


def measures(read: Arrays, first: np.ndarray, last: np.ndarray, is_text: bool) -> Arrays:
    """How the span reader's answers bear on each mention, from 0 for not at all."""
    shared = np.minimum(last[:, None], read["last"]) - np.maximum(first[:, None], read["first"]) + 1
    shared = np.maximum(shared, 0).astype(np.float32)
    own, theirs = (last - first + 1)[:, None], read["last"] - read["first"] + 1
    overlap = shared / (own + theirs - shared)
    exact = overlap**4 if is_text else overlap
    starts, ends = read["edges"].T
    return {
        "span": np.log1p(exact @ read["chance"] / _FLOOR),
        "span_margin": np.log1p(exact @ read["chance"] / read["nothing"] / _LEAST_ODDS) / 2,
        "span_words": np.log1p((shared / own) ** 2 @ read["chance"] / _FLOOR),
        "span_start": _above(starts[first] - starts.max(initial=_UNREAD), _UNREAD),
        "span_end": _above(ends[last] - ends.max(initial=_UNREAD), _UNREAD),
    }


def empty_measures(read: Arrays) -> dict[str, float]:
    return {
        "empty_span": float(np.log1p(read["nothing"][0] / _FLOOR)),
        "empty_margin": -float(read["edges"].max(axis=0, initial=_UNREAD).sum()) / _LOGIT_SCALE,
    }


def _above(logits: np.ndarray, floor: float) -> np.ndarray:
    return np.maximum(logits - floor, 0) / _LOGIT_SCALE


def _with_items(read: Arrays, words: Arrays) -> Arrays:
    """Adds the items of each likely answer that is an enumeration, such as "tea, rice and salt".

    Each is as likely as the whole was. The whole stays, less likely, since it may be one name.
    """
    found, edges = [], read["edges"].copy()
    for first, last, chance in zip(read["first"], read["last"], read["chance"], strict=True):
        items = candidates.items_from(words, first, last) if chance >= _WORTH_PARTING else []
        if len(items) < 2:
            found.append((first, last, chance))
            continue
        found += [(*item, chance) for item in items] + [(first, last, chance * _WHOLE_SHARE)]
        for side, (places, edge) in enumerate(zip(np.transpose(items), (first, last), strict=True)):
            edges[places, side] = np.maximum(edges[places, side], read["edges"][edge, side])
    firsts, lasts, chances = np.array(found).reshape(-1, 3).T
    return {
        "first": firsts.astype(np.int32),
        "last": lasts.astype(np.int32),
        "chance": chances,
        "edges": edges,
    }


def _tokens(
    document: Prepared, stretches: list[tuple[int, int]], question: str
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Reads a passage. Returns each token's offsets in the document, its logits and its stretch."""
    passage = "".join(document.text[start:end] + _BETWEEN for start, end in stretches)
    places = [np.arange(start, end + len(_BETWEEN)) for start, end in stretches]
    stretch = np.repeat(np.arange(len(places)), list(map(len, places)))
    read = document.token_logits(passage, question)
    offsets = read["offsets"]
    return np.concatenate(places)[offsets], read["logits"], stretch[offsets[:, 0]]


def _spans(places: np.ndarray, logits: np.ndarray, stretch: np.ndarray) -> np.ndarray:
    """`[3, N]`: the start, the end and the margin over "no answer" of a passage's best spans."""
    starts, ends = np.argsort(-logits, axis=0, kind="stable")[:_ENDS].T
    first, last = np.repeat(starts, len(ends)), np.tile(ends, len(starts))
    is_span = (first <= last) & (last - first < _ANSWER_TOKENS) & (stretch[first] == stretch[last])
    spans = np.stack([places[first, 0], places[last, 1], logits[first, 0] + logits[last, 1]])
    spans = spans[:, is_span]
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
