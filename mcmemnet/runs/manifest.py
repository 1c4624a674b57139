"""`run.json`: what a run folder says about itself."""

import dataclasses
import json
from pathlib import Path
from typing import Any

from mcmemnet.core import files
from mcmemnet.core.errors import UserError
from mcmemnet.core.question import Task

NAME = "run.json"
FORMAT = 1
"""Raise it when an older release would misread a run folder, and migrate older ones in `read`."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Manifest:
    """What is needed beside the model and the vocabulary.

    Attributes:
        task: The kind of question that the model answers.
        flags: `Config.flags`.
        data: The fingerprint of each dataset that was read, then of any chapters of the user's.
        terms: The user's own candidate terms.
        temperature: Divides the logits. Fitted on validation when training ends.
        environment: What results depend on, bit for bit.
    """

    task: Task
    flags: dict[str, Any]
    data: list[str]
    terms: list[str]
    temperature: float = 1.0
    environment: dict[str, Any]

    def write(self, folder: Path) -> None:
        files.write_json(folder / NAME, {"format": FORMAT, **vars(self)})


def read(folder: Path) -> Manifest:
    path = folder.expanduser() / NAME
    if not path.is_file():
        raise UserError(
            f"{folder} is not a run folder: it has no {NAME}. Give the --workdir of launch.train."
        )
    try:
        stored = json.loads(path.read_bytes())
        if (version := stored.pop("format")) <= FORMAT:
            return Manifest(**stored)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise UserError(f"{path} is damaged ({error}). Restore it, or train again.") from error
    raise UserError(
        f"{folder} was written by a newer version of mcmemnet (format {version}; this one reads "
        f"up to {FORMAT}). Upgrade mcmemnet to use it."
    )
