"""Frozen, self-checking settings. The commands make one flag of each field."""

import dataclasses
import logging
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

from mcmemnet.core.errors import UserError
from mcmemnet.core.local_paths import refuse_url


def option(
    default: Any,
    help: str,
    *,
    choices: Sequence[str] = (),
    least: float = -math.inf,
    most: float = math.inf,
    required: bool = False,
    text: bool = False,
) -> Any:
    """Declares a field of `Options`, with its help text and the values that it may take.

    Any string may be a path, and so mustn't be a URL, unless `text` says that it is never one.
    """
    rules = {"help": help, "choices": choices, "least": least, "most": most, "required": required}
    return dataclasses.field(default=default, metadata=rules | {"text": text})


@dataclasses.dataclass(frozen=True, kw_only=True)
class Options:
    """Checks each field against its `option` when made."""

    __slots__ = ("_given", "__dict__", "__weakref__")  # So that `vars` gives only the fields.

    NEEDS: ClassVar[dict[str, tuple[str, tuple[Any, ...]]]] = {}
    """Maps a field that applies only sometimes to (another field, the values it must have)."""

    def __new__(cls, **values: Any) -> Self:
        options = super().__new__(cls)
        fields = {field.name: field.default for field in dataclasses.fields(cls)}
        # `dataclasses.replace` names every field, which says nothing of what the user asked for.
        copied = values.keys() == fields.keys()
        given = {
            name
            for name, value in values.items()
            if value is not None and not (copied and value == fields[name])
        }
        object.__setattr__(options, "_given", frozenset(given))
        return options

    def __getstate__(self) -> dict[str, Any]:
        return vars(self)

    @property
    def given(self) -> frozenset[str]:
        """The fields that the caller set, even if to their defaults."""
        return object.__getattribute__(self, "_given")

    def without_effect(self) -> dict[str, str]:
        """Returns each field that the others leave unused, and the end of a sentence on why."""
        return {
            name: f"with --{other}={getattr(self, other)}"
            for name, (other, allowed) in self.NEEDS.items()
            if getattr(self, other) not in allowed
        }

    def warn_of_ignored(self) -> None:
        """Warns of each field that was given in vain."""
        for name, reason in self.without_effect().items():
            if name in self.given:
                logging.getLogger("mcmemnet").warning(f"--{name} has no effect {reason}.")

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            self._normalise(field)
            self._check(field)
        for field in dataclasses.fields(self):
            self._check_needs(field)

    def _normalise(self, field: dataclasses.Field[Any]) -> None:
        def plain(value: Any) -> Any:
            return str(value) if isinstance(value, Path) else value

        given = plain(getattr(self, field.name))
        value: Any = field.default if given is None else given
        if isinstance(field.default, tuple):
            value = (value,) if isinstance(value, str) else tuple(map(plain, value or ()))
        object.__setattr__(self, field.name, value)

    def _check(self, field: dataclasses.Field[Any]) -> None:
        name, rules, value = field.name, field.metadata, getattr(self, field.name)
        if rules["required"] and not value:
            raise UserError(f"--{name} is required: {rules['help']}")
        for item in value if isinstance(value, tuple) else [value]:
            if item is not None and rules["choices"] and item not in rules["choices"]:
                raise UserError(f"--{name} must be one of {', '.join(rules['choices'])}: {item!r}")
            if isinstance(item, str) and not rules["text"]:
                refuse_url(item, f"--{name}")
            if isinstance(item, int | float) and not rules["least"] <= item <= rules["most"]:
                bound = f" and at most {rules['most']}" if rules["most"] < math.inf else ""
                raise UserError(f"--{name} must be at least {rules['least']}{bound}, not {item}.")
            if item == math.inf:
                raise UserError(f"--{name} must be a finite number. {rules['help']}")

    def _check_needs(self, field: dataclasses.Field[Any]) -> None:
        name = field.name
        if name in self.NEEDS and getattr(self, name) != field.default:
            other, allowed = self.NEEDS[name]
            if getattr(self, other) not in allowed:
                raise UserError(
                    f"--{name} has no effect with --{other}={getattr(self, other)}. Leave it out, "
                    f"or set --{other} to {' or '.join(map(str, allowed))}."
                )


@dataclasses.dataclass(frozen=True, kw_only=True)
class DataOptions(Options):
    """Where datasets live, and how a user's own files are read."""

    data_dir: str | None = option(
        None, "Folder for prepared datasets and caches. Default: that of TFDS."
    )
    manual_dir: str | None = option(None, "Folder with archives that you downloaded yourself.")
    download: bool = option(True, "Download an official archive that is missing.")
    columns: str | None = option(
        None, "Your column names for ours, such as passage=Text,answer=Label."
    )
    text_encoding: str | None = option(
        None, "Encoding of your text files, such as cp1250. Default: Unicode or Windows-1252."
    )
    terms: str | None = option(None, "File of your own candidate terms, one a line.")
    split_seed: int = option(0, "Seed that divides a file without splits by passage.", least=0)
