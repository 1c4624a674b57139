"""Finds an example's values in its document, and the memories that mention them."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from mcmemnet.tables.cells import Value
from mcmemnet.tables.column_reader.learner import Example, Lesson
from mcmemnet.tables.column_reader.prepared import Prepared
from mcmemnet.tables.column_reader.windows import candidates, conventions
from mcmemnet.tables.column_reader.windows.attention import WRONG
from mcmemnet.tables.column_reader.windows.finding import find_text
from mcmemnet.tables.column_reader.windows.memories import Mentions
from mcmemnet.tables.column_reader.windows.words import words_of
from mcmemnet.tables.columns import Column
from mcmemnet.values import names, typed
from mcmemnet.values.mentions import Mention, votes

_LEAST_OVERLAP = 0.5
"""A memory stands for a mention that is no candidate, if they share this much of their words."""


def text_lesson(example: Example, document: Prepared) -> Lesson:
    """Its targets are `mentioned`, `[N, 3]`: a value's number, and a mention's start and end."""
    values, not_found, mentioned = [], [], []
    for number, written in enumerate(example.values):
        spellings = written.split(" | ")
        spans = [span for one in spellings for span in find_text(one, document.text)]
        spans = _pointed_at(spans, example) or spans or _own_span(example, number)
        if not spans:
            values.append(Value(" ".join(written.split())))
            not_found.append(written)
            continue
        start, end = candidates.quote_of(document.text, *spans[0])
        quote = document.text[start:end]
        is_as_typed = len(spellings) > 1 or names.words_of(quote) == names.words_of(written)
        values.append(document.value(written if is_as_typed else quote, start, end, 1.0))
        mentioned += [(number, *span) for span in spans]
    targets = {"mentioned": np.array(mentioned, int).reshape(-1, 3)}
    return Lesson(document, tuple(values), tuple(not_found), targets)


def typed_lessons(
    column: Column, examples: Sequence[tuple[Example, Prepared]], of_folder: int
) -> list[Lesson]:
    """As `text_lesson`, with the target `convention`: the one that the example shows.

    A typed 03/04/2019 is read as the sheet's other cells are typed, or else as the documents spell
    it out, or else as the folder writes dates.
    """
    cells = [[typed.mention(column.kind, one) for one in example.values] for example, _ in examples]
    found = [candidates.mentions_in(document, column.kind) for _, document in examples]
    of_sheet = conventions.settled(*votes(_evidence_of_typing(cells, found)))
    return [
        _typed_lesson(column, *pair, its_cells, its_mentions, of_sheet, of_folder)
        for pair, its_cells, its_mentions in zip(examples, cells, found, strict=True)
    ]


def targets_of(lesson: Lesson, mentions: Mentions) -> np.ndarray | None:
    """For each memory, the value that it mentions. None if the lesson has nothing to teach."""
    targets = np.full(len(mentions.first) + 1, WRONG, np.int16)
    if not lesson.values:
        targets[-1] = 0
        return targets
    numbers, start, end = lesson.targets["mentioned"].T
    first, last = candidates.words_at(lesson.document.features(words_of), start, end)
    for number in np.unique(numbers) if len(mentions.first) else ():
        its = numbers == number
        overlaps = [_overlap(mentions, *span) for span in zip(first[its], last[its], strict=True)]
        best = np.max(overlaps, axis=0)
        targets[:-1][best >= max(best.max(), _LEAST_OVERLAP)] = number
    return targets if (targets != WRONG).any() else None


def needs_phrases(lesson: Lesson) -> bool:
    """Whether one of a text's values is no name, code, address or line."""
    found = lesson.document.features(candidates.text_candidates, "")
    numbers, start, end = lesson.targets["mentioned"].T
    first, last = candidates.words_at(lesson.document.features(words_of), start, end)
    is_candidate = ((found["first"] == first[:, None]) & (found["last"] == last[:, None])).any(1)
    return set(numbers[is_candidate]) != set(numbers)


def _overlap(mentions: Mentions, first: int, last: int) -> np.ndarray:
    shared = np.minimum(mentions.last, last) - np.maximum(mentions.first, first) + 1
    return shared / (np.maximum(mentions.last, last) - np.minimum(mentions.first, first) + 1)


def _pointed_at(spans: list[tuple[int, int]], example: Example) -> list[tuple[int, int]]:
    """Those of a value's mentions that the person marked."""
    return [
        (start, end)
        for start, end in spans
        if any(start < marked[1] and marked[0] < end for marked in example.spans)
    ]


def _own_span(example: Example, number: int) -> list[tuple[int, int]]:
    return [example.spans[number]] if len(example.spans) == len(example.values) else []


def _evidence_of_typing(
    cells: Sequence[Sequence[Mention | None]], found: Sequence[Sequence[Mention]]
) -> list[tuple[str, str]]:
    """Each typed value's readings, less one that its document shows not to be meant."""
    evidence = []
    for its_cells, mentions in zip(cells, found, strict=True):
        possible = {value for one in mentions for value in one.values}
        for cell in filter(None, its_cells):
            first, second = (one if one in possible else "" for one in cell.readings)
            is_open = len(cell.values) == 2 and (first or second)
            evidence.append((first, second) if is_open else cell.readings)
    return evidence


def _typed_lesson(
    column: Column,
    example: Example,
    document: Prepared,
    cells: Sequence[Mention | None],
    mentions: Sequence[Mention],
    of_sheet: int,
    of_folder: int,
) -> Lesson:
    values, not_found, mentioned, shown = [], [], [], conventions.UNKNOWN
    of_document = conventions.of_document(mentions, column.kind, of_folder)
    for number, (written, cell) in enumerate(zip(example.values, cells, strict=True)):
        if cell is None:  # It isn't of the column's kind.
            values.append(Value(" ".join(written.split())))
            not_found.append(written)
            continue
        is_certain = len(cell.values) == 1 or of_sheet != conventions.UNKNOWN
        meant = conventions.value_of(cell, of_sheet if is_certain else of_document)
        matches = _mentions_of(column, meant, mentions)
        if not matches and not is_certain:
            meant = next((one for one in cell.values if _mentions_of(column, one, mentions)), meant)
            matches = _mentions_of(column, meant, mentions)
        if not matches:
            values.append(Value(meant, unit=cell.unit))
            not_found.append(written)
            continue
        if is_certain and all(len(one.values) == 2 for one in matches):
            shown = int(column.same(matches[0].readings[1], meant))
        spans = [(one.start, one.end) for one in matches]
        spans = _pointed_at(spans, example) or spans
        value = document.value(meant, *spans[0], 1.0, matches[0].unit)
        if not is_certain and of_document == conventions.UNKNOWN and column.kind == "date":
            value = dataclasses.replace(value, confidence=1 / len(matches[0].values))
        values.append(value)
        mentioned += [(number, *span) for span in spans]
    targets = {"mentioned": np.array(mentioned, int).reshape(-1, 3), "convention": np.array(shown)}
    return Lesson(document, tuple(values), tuple(not_found), targets)


def _mentions_of(column: Column, value: str, mentions: Sequence[Mention]) -> list[Mention]:
    return [one for one in mentions if any(column.same(each, value) for each in one.values)]
