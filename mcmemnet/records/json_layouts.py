"""Finds the flat rows in JSON as SQuAD, Hugging Face, pandas and Label Studio lay it out."""

from collections.abc import Callable, Iterator
from typing import Any

from mcmemnet.records.columns import UnknownColumns, is_article, is_question, plain_name
from mcmemnet.records.entry import split_named

JsonObject = dict[str, Any]
OurNames = Callable[[JsonObject], list[str | None]]

_GROUPS = ("data", "paragraphs", "qas", "questions", "rows")
"""Keys under which an object lists its parts."""


def rows(
    value: Any, where: str, our_names: OurNames, outer: JsonObject | None = None
) -> Iterator[tuple[JsonObject, str]]:
    """Yields the objects that each hold one question or article, and the path to each.

    Args:
        value: Any JSON.
        where: Its place, for messages.
        our_names: Returns our column name, or None, for each key of an object.
        outer: What the objects around it say of all their parts, such as SQuAD's `context`.
    """
    outer = outer or {}
    if isinstance(value, list):
        for number, item in enumerate(value, 1):
            yield from rows(_an_object(item, where), f"{where}, item {number}", our_names, outer)
        return
    row = _unwrapped(_an_object(value, where))
    ours = dict(zip(our_names(row), row.values(), strict=True))
    if table := _rows_of_columns(row, ours):
        yield from rows(table, where, our_names, outer)
    elif groups := _groups(row, ours):
        shared = outer | {
            key: item
            for key, item in row.items()
            if not isinstance(item, list | dict) and plain_name(key) != "id"
        }
        for key, parts in groups.items():
            split = {"split": key} if split_named([key]) else {}
            for number, part in enumerate(parts, 1):
                yield from rows(part, f"{where}, {key} {number}", our_names, shared | split)
    else:
        yield (outer | row if outer else row), where


def _an_object(value: Any, where: str) -> JsonObject:
    if not isinstance(value, dict):
        raise UnknownColumns(
            f'{where} must be a JSON object, such as {{"passage": ...}}, or a list of them.'
        )
    return value


def _unwrapped(row: JsonObject) -> JsonObject:
    """Opens a row of Hugging Face's dataset viewer, or a task that Label Studio exported."""
    match row:
        case {"row_idx": _, "row": dict() as inner}:
            return inner
        case {"data": dict() as data} if "question" not in row:
            task = {"id": row.get("id")} | data
            if isinstance(annotations := row.get("annotations"), list):
                task["answer"] = [
                    result.get("value")
                    for annotation in _objects(annotations)
                    if not annotation.get("was_cancelled")
                    for result in _objects(annotation.get("result"))
                ]
            return task
    return row


def _rows_of_columns(row: JsonObject, ours: dict[str | None, Any]) -> list[JsonObject]:
    """Returns the rows of a table that is stored column by column, as pandas does by default."""
    if not is_question(ours):
        return []
    passages, questions = ours["passage"], ours["question"]
    if isinstance(passages, dict) and isinstance(questions, dict):
        columns = {name: column for name, column in row.items() if isinstance(column, dict)}
        return [{name: columns[name].get(index) for name in columns} for index in questions]
    if isinstance(questions, list) and all(
        isinstance(column, list) and len(column) == len(questions) for column in row.values()
    ):
        return [dict(zip(row, cells, strict=True)) for cells in zip(*row.values(), strict=True)]
    return []


def _groups(row: JsonObject, ours: dict[str | None, Any]) -> dict[str, list[Any]]:
    """Returns the lists of parts in an object that is not itself a question or an article."""
    if "question" in ours and not isinstance(ours["question"], list):
        return {}
    lists = {
        key: parts
        for key, parts in row.items()
        if isinstance(parts, list) and all(isinstance(part, dict) for part in parts)
    }
    named = {key: lists[key] for key in lists if plain_name(key) in _GROUPS or split_named([key])}
    if is_article(ours):
        return {key: parts for key, parts in named.items() if plain_name(key) == "qas"}
    only_a_wrapper = set(ours) <= {None, "id", "passage", "split"}
    filled = {key: parts for key, parts in lists.items() if parts}
    return named or (filled if only_a_wrapper and len(filled) == 1 else {})


def _objects(value: Any) -> list[JsonObject]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
