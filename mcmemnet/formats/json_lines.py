"""JSON Lines: one object a line."""

import json
from collections.abc import Iterator
from typing import Any

from mcmemnet.core.errors import UserError
from mcmemnet.formats.record import Columns, Record

# Numbers keep their spelling, since they are matched as text. pandas writes NaN for no value.
_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False
)


def records(lines: Iterator[str], origin: str, columns: Columns) -> Iterator[Record]:
    """Yields each line's object. Blank lines, comments and code fences are passed over."""
    known: dict[tuple[str, ...], list[str | None]] = {}
    for number, raw in enumerate(lines, 1):
        line = raw.lstrip("\ufeff").strip()
        if not line or line.startswith(("//", "#", "```")):
            continue
        where = f"{origin}, line {number}"
        value = _parse(line.removesuffix(","), where)
        keys = tuple(value)
        if keys not in known:
            columns.check(list(keys), where)
            known = {keys: columns.translate(keys)}
        fields = zip(known[keys], value.values(), strict=True)
        yield Record({name: field for name, field in fields if name}, where)


def _parse(line: str, where: str) -> dict[str, Any]:
    if line.startswith("[") or line == "{":
        raise UserError(
            f"{where} starts a JSON array or an indented object, but JSON Lines has one whole "
            "object a line. `jq -c '.[]'` converts an array."
        )
    try:
        value = _DECODER.decode(line)
    except json.JSONDecodeError as error:
        raise UserError(
            f"{where}, column {error.colno} is not valid JSON: {error.msg}. Write one whole "
            "object a line, with double quotes and no comma after its last item."
        ) from error
    except RecursionError:
        value = None
    if not isinstance(value, dict):
        raise UserError(f'{where} must be a JSON object, such as {{"passage": ...}}.')
    return value
