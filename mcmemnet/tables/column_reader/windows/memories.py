"""Turns a document into the memories of one column."""

import datetime
import re
from typing import NamedTuple

import numpy as np

from mcmemnet.tables.column_reader.prepared import Prepared
from mcmemnet.tables.column_reader.windows import candidates, conventions, meanings, second_hop
from mcmemnet.tables.column_reader.windows.attention import Memories
from mcmemnet.tables.column_reader.windows.features import Windows
from mcmemnet.tables.column_reader.windows.start import starting_weights
from mcmemnet.tables.column_reader.windows.words import (
    content_stems,
    count_between,
    hashed,
    words_of,
)
from mcmemnet.tables.columns import Column
from mcmemnet.values import durations
from mcmemnet.values.mentions import Mention

_CENTS = re.compile(r"[.,]\d\d\W*\Z")


class Mentions(NamedTuple):
    """A document's M candidates for a column.

    Attributes:
        first: `[M]`, each one's first word.
        last: `[M]`, its last.
        values: `[M]`, the same number for mentions of the same value.
        typed: Each date, number or duration. Empty for a text.
        memories: Their features, and then the empty memory's.
    """

    document: Prepared
    first: np.ndarray
    last: np.ndarray
    values: np.ndarray
    typed: list[Mention]
    memories: Memories


def mentions_of(
    column: Column, document: Prepared, phrases: bool, axes: np.ndarray | None
) -> Mentions:
    """Finds and describes a document's candidates.

    Args:
        phrases: Whether any phrase may be a text, even in a long document.
        axes: As `meanings.axes_of` gives them. With None, the span reader isn't used.
    """
    words = document.features(words_of)
    read = second_hop.answers(document, column) if axes is not None else None
    typed: list[Mention] = []
    if column.kind == "text":
        is_short = len(words["stem"]) <= candidates.SHORT_DOCUMENT
        found = document.features(candidates.text_candidates, "yes" if phrases or is_short else "")
        first, last, sort = found["first"], found["last"], found["sort"]
        if read:
            first, last, sort = _with(first, last, sort, *second_hop.own_candidates(read))
        values = count_between(words["whole"].astype(np.int64), first, last + 1)
        windows = Windows(words, first, last, values)
        windows.add_text_shape(sort)
        windows.add_own_words(strength=1.0)
    else:
        typed = candidates.mentions_in(document, column.kind)
        windows = _typed_windows(document, column.kind, typed)
    windows.add_context()
    windows.add_place()
    asked = f"{column.name} {column.question}"
    windows.add_labels(content_stems(asked), content_stems(column.name))

    of_empty = {"empty": 1.0, "empty_rivals": float(np.log1p(len(windows.first)))}
    own_meanings = None
    if read and axes is not None:
        is_text = column.kind == "text"
        of_words, likeness = meanings.of_words(document, asked, axes)
        windows.add_likeness(likeness)
        if is_text:
            own_meanings = meanings.of_mentions(of_words, windows.first, windows.last)
        windows.measures |= second_hop.measures(read, windows.first, windows.last, is_text)
        of_empty |= second_hop.empty_measures(read)
    names = list(starting_weights(column, second_hop=bool(read)))
    memories = _with_empty_memory(windows, of_empty, names)
    if own_meanings is not None:
        measures = np.hstack([memories.measures, np.pad(own_meanings, ((0, 1), (0, 0)))])
        memories = memories._replace(measures=measures)
    return Mentions(document, windows.first, windows.last, windows.values, typed, memories)


def _typed_windows(document: Prepared, kind: str, typed: list[Mention]) -> Windows:
    found = document.features(candidates.typed_candidates, kind)
    convention = conventions.of_document(typed, kind)
    texts = [conventions.value_of(one, convention) for one in typed]
    values = np.array([hashed(text) for text in texts], np.int64)
    sizes = np.array([_size(kind, text) for text in texts], float)
    is_amount = np.ones(len(typed), bool)
    if kind == "number":
        is_amount = np.array([_is_amount(one, document.text) for one in typed], bool)
    windows = Windows(document.features(words_of), found["first"], found["last"], values)
    windows.add_wide_context()
    windows.add_typed_shape(typed, sizes)
    windows.add_sizes(sizes, is_amount, of_sums=kind == "number")
    windows.add_own_words(strength=0.7 if kind == "duration" else 0.3)
    return windows


def _size(kind: str, value: str) -> float:
    if kind == "date":
        return datetime.date.fromisoformat(value).toordinal()
    return sum(durations.days(value)) if kind == "duration" else float(value)


def _is_amount(number: Mention, text: str) -> bool:
    """Whether it has a currency, or cents."""
    if number.unit:
        return not number.is_percent
    return bool(_CENTS.search(text, number.start, number.end))


def _with(
    first: np.ndarray,
    last: np.ndarray,
    sort: np.ndarray,
    more_first: np.ndarray,
    more_last: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Adds the candidates that aren't there yet, and keeps them all in order."""
    first, last = np.append(first, more_first), np.append(last, more_last)
    _, order = np.unique((first.astype(np.int64) << 32) + last, return_index=True)
    return first[order], last[order], np.pad(sort, (0, len(more_first)))[order]


def _with_empty_memory(windows: Windows, of_empty: dict[str, float], names: list[str]) -> Memories:
    buckets, strengths = windows.hashed()
    measures = np.zeros((len(names), len(buckets) + 1), np.float32)
    for row, name in zip(measures, names, strict=True):
        if name in of_empty:
            row[-1] = of_empty[name]
        else:
            row[:-1] = windows.measures[name]
    return Memories(np.pad(buckets, ((0, 1), (0, 0))), strengths, measures.T)
