"""A user's table or JSON file that gives one value for each question id."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from mcmemnet.core.errors import UserError
from mcmemnet.files.walk import is_archive, walk
from mcmemnet.records import file_kinds
from mcmemnet.records.columns import Columns, UnknownColumns


class Value(NamedTuple):
    value: str
    origin: str


def read_by_id(
    path: Path, column: str, other_names: Sequence[str] = (), encoding: str | None = None
) -> dict[str, Value]:
    """Reads `id` and `column`, which may go by one of `other_names`. Other columns are ignored."""
    if not path.is_file() or is_archive(path):
        raise UserError(
            f"{path} is not a file with the columns `id` and `{column}`. Check the path."
        )
    member = next(walk(path, encoding))
    values: dict[str, Value] = {}
    for record in file_kinds.records(member, _TwoColumns(column, other_names), []):
        # The id of a CNN or Daily Mail question is its file's name.
        id, value = record.text("id").removesuffix(".question"), record.text(column)
        if not id:
            raise UserError(f"{record.origin} has no id. Give it one, or delete the line.")
        first = values.setdefault(id, Value(value, record.origin))
        if first.value != value:
            raise UserError(
                f"{record.origin} gives {id!r} a second {column}, after {first.origin}. Keep one."
            )
    if not values:
        raise UserError(f"{path} has no rows. Give each question's `id` and `{column}`.")
    return values


class _TwoColumns(Columns):
    def __init__(self, column: str, other_names: Sequence[str]) -> None:
        super().__init__()
        self._column = column
        self._names = {"id": ("id", "question id", "qid"), column: (column, *other_names)}

    def translate(self, names: Iterable[str]) -> list[str | None]:
        keys = [
            " ".join(name.strip("\ufeff").replace("_", " ").casefold().split()) for name in names
        ]
        chosen = {
            next((name for name in accepted if name in keys), None): ours
            for ours, accepted in self._names.items()
        }
        return [chosen.get(key) for key in keys]

    def is_header(self, names: Iterable[str]) -> bool:
        return set(self._names) <= set(self.translate(names))

    def check(self, names: list[str], origin: str) -> None:
        found = self.translate(names)
        for name in self._names:
            if found.count(name) != 1:
                raise UnknownColumns(
                    f"{origin} has {'more than one' if name in found else 'no'} `{name}`: "
                    f"{', '.join(names)[:80]!r}. Name one column `id` and one `{self._column}`."
                )
