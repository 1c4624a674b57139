"""Fills an `Options` dataclass from flags and flag files."""

import dataclasses
import typing
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from absl import flags

from mcmemnet.core.errors import UserError
from mcmemnet.core.local_paths import refuse_url
from mcmemnet.core.options import Options
from mcmemnet.files import writing

SHIPPED = Path(__file__).parent / "flags"
OptionsT = TypeVar("OptionsT", bound=Options)

_SINGLE: dict[type, Any] = {
    bool: flags.DEFINE_bool,
    int: flags.DEFINE_integer,
    float: flags.DEFINE_float,
    str: flags.DEFINE_string,
}
_REPEATED: dict[type, Any] = {
    int: flags.DEFINE_multi_integer,
    float: flags.DEFINE_multi_float,
    str: flags.DEFINE_multi_string,
}


def define(options: type[Options]) -> flags.FlagValues:
    """Makes a flag of each field. A tuple field's flag may be repeated."""
    values = flags.FlagValues()
    hints = typing.get_type_hints(options)
    for field in dataclasses.fields(options):
        kind = (*typing.get_args(hints[field.name]), hints[field.name])[0]
        choices = "|".join(field.metadata["choices"])
        text = (f"<{choices}> " if choices else "") + field.metadata["help"]
        if isinstance(field.default, tuple):
            _REPEATED[kind](field.name, list(field.default) or None, text, flag_values=values)
        else:
            _SINGLE[kind](field.name, field.default, text, flag_values=values)
    return values


def parse(options: type[OptionsT], arguments: Sequence[str]) -> OptionsT:
    """Parses the arguments. A later flag file or run of flags overrides an earlier one."""
    given: dict[str, Any] = {}
    layer_of: dict[str, int] = {}
    layers = list(_layers(arguments, ()))
    for number, (file, layer) in enumerate(layers):
        where = f"{file}: " if file else ""
        for name, value in _parse_layer(options, layer, where).items():
            given[name], layer_of[name] = value, number
    for name, (other, allowed) in options.NEEDS.items():
        overruled = name in given and layer_of.get(other, -1) > layer_of[name]
        if overruled and given[other] not in allowed:
            del given[name]
    parsed = options(**given)
    for output in getattr(parsed, "flag_files_written", list)():
        read = {"--flagfile": [file for file, _ in layers]}
        writing.refuse_to_replace(output, f"The {output.name} that this command writes", read)
    return parsed


def _parse_layer(options: type[Options], layer: Sequence[str], where: str) -> dict[str, Any]:
    values = define(options)
    try:
        _, *stray = values(["", *layer])
    except flags.Error as error:
        raise UserError(f"{where}{error}\n--help lists the flags.") from error
    if stray:
        raise UserError(f"{where}{stray[0]!r} is not a flag. Write flags as --name=value.")
    return {name: _unset_if_empty(values[name].value) for name in values if values[name].present}


def _unset_if_empty(value: Any) -> Any:
    """`--word_vectors=` takes back what a flag file set."""
    return (
        [item for item in value if item != ""]
        if isinstance(value, list)
        else (None if value == "" else value)
    )


def _layers(
    arguments: Sequence[str], within: tuple[Path, ...]
) -> Iterator[tuple[Path | None, list[str]]]:
    """Yields each run of flags between two `--flagfile`s, with the file that it is in, if any."""
    file = within[-1] if within else None
    run: list[str] = []
    remaining = iter(arguments)
    for argument in remaining:
        flag, equals, name = argument.partition("=")
        if flag not in ("--flagfile", "-flagfile"):
            run.append(argument)
            continue
        yield file, run
        run = []
        path = _find(name if equals else next(remaining, ""))
        if path in within:
            raise UserError(f"{path} includes itself.")
        try:
            lines = [line.strip() for line in path.read_text("utf-8-sig").splitlines()]
        except UnicodeDecodeError as error:
            raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
        kept = [line for line in lines if line and not line.startswith(("#", "//"))]
        yield from _layers(kept, (*within, path))
    yield file, run


def _find(name: str) -> Path:
    refuse_url(name, "--flagfile")
    for path in (Path(name).expanduser(), SHIPPED / name):
        if path.is_file():
            return path.resolve()
    shipped = ", ".join(sorted(path.name for path in SHIPPED.glob("*.flags")))
    raise UserError(f"There is no flag file {name!r} here. Those that ship are: {shipped}.")
