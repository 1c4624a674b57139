"""`run.json`: what a run folder says about itself."""

import dataclasses
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from mcmemnet.core.errors import UserError
from mcmemnet.core.local_paths import refuse_url
from mcmemnet.core.question import TaskName
from mcmemnet.files import writing

NAME = "run.json"
FORMAT = 3
"""Raise it when an older release would misread a run folder, and migrate older ones in `read`."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Manifest:
    """What is needed beside the model and the vocabulary.

    Attributes:
        format: That of the file that was read. It is always written in the newest.
        task: The kind of question that the model answers.
        flags: `Config.flags`.
        data: The fingerprint of each dataset that was read, then of any chapters of the user's.
        terms: The user's own candidate terms.
        calibration: What the task fitted on validation when training ended.
        encoder_revision: The commit of a pretrained encoder that came from a model hub.
        environment: What results depend on, bit for bit.
    """

    format: int = FORMAT
    task: TaskName
    flags: dict[str, Any]
    data: list[str]
    terms: list[str]
    calibration: dict[str, Any] = dataclasses.field(default_factory=dict)
    encoder_revision: str | None = None
    environment: dict[str, Any]

    def had_data(self, fingerprints: Iterable[str], terms: Iterable[str] | None = None) -> bool:
        """Whether the run read these datasets, in this order, and had these terms if given."""
        remaining = iter(self.data)
        same_terms = terms is None or set(terms) == set(self.terms)
        return same_terms and all(fingerprint in remaining for fingerprint in fingerprints)

    def write(self, folder: Path) -> None:
        writing.write_json(folder / NAME, vars(self) | {"format": FORMAT})


def read(folder: Path) -> Manifest:
    refuse_url(folder, "The run folder")
    path = folder.expanduser() / NAME
    if not path.is_file():
        raise UserError(
            f"{folder} is not a run folder: it has no {NAME}. Give the --workdir of launch.train."
        )
    try:
        stored = json.loads(path.read_bytes())
        version = stored.pop("format", None) if isinstance(stored, dict) else None
        if isinstance(version, int) and version <= FORMAT:
            if version == 1:
                stored["calibration"] = {"temperature": stored.pop("temperature")}
            fitted = stored.get("calibration", {})
            if version == 2 and {"temperature", "least_margin"} <= set(fitted):
                # A span run weighed a span's margin, and none of its other eleven traits.
                fitted["shape_weights"] = [1 / fitted.pop("temperature"), *[0.0] * 11]
            return Manifest(format=version, **stored)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise UserError(
            f"{path} is damaged, or is another program's ({error}). Restore it, or train again "
            "in another folder."
        ) from error
    if not isinstance(version, int):
        raise UserError(
            f"{folder} is not a run folder: its {NAME} is another program's. Give another folder."
        )
    raise UserError(
        f"{folder} was written by a newer version of mcmemnet (format {version}; this one reads "
        f"up to {FORMAT}). Upgrade mcmemnet to use it."
    )
