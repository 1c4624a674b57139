"""Reads a checkpoint's JSON files, and refuses the settings that we can't honour."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any


def read(path: Path) -> dict[str, Any]:
    """Returns the object in a JSON file, or an empty one if there is no such file."""
    try:
        settings = json.loads(path.read_bytes()) if path.is_file() else {}
    except ValueError as error:
        raise ValueError(f"{path.name} is damaged ({error})") from error
    if not isinstance(settings, dict):
        raise ValueError(f"{path.name} doesn't hold a JSON object")
    return settings


def require(settings: Mapping[str, Any], where: str, **allowed: tuple[Any, ...]) -> None:
    """Raises a ValueError if a setting is there, and has none of its `allowed` values."""
    for name, values in allowed.items():
        if settings.get(name) is not None and settings[name] not in values:
            choices = f"only {' or '.join(map(repr, values))} can be read"
            raise ValueError(f"{name} is {settings[name]!r} in {where}, and {choices}")
