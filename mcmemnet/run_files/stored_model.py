"""`model.keras`: where a run's model is, and what its file says of itself."""

import contextlib
import functools
import json
import logging
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mcmemnet.core.errors import UserError
from mcmemnet.core.local_paths import refuse_url
from mcmemnet.run_files import manifest, run_folder
from mcmemnet.run_files.manifest import Manifest


class StoredModel:
    """The best model of the run in `folder`, unopened."""

    def __init__(self, folder: Path, described: Manifest) -> None:
        self.folder, self.manifest, self.path = folder, described, folder / run_folder.MODEL

    @functools.cached_property
    def config(self) -> dict[str, Any]:
        """What Keras wrote of the model's class and arguments."""
        with self.reporting_damage(), zipfile.ZipFile(self.path) as archive:
            return json.loads(archive.read("config.json"))

    @property
    def is_span_reader(self) -> bool:
        """Whether it is our own span reader. A user's model may answer with spans too."""
        return self.config.get("registered_name") == "mcmemnet>SpanReader"

    def warn_if_unfinished(self) -> None:
        if not run_folder.finished(self.folder):
            logging.getLogger("mcmemnet").warning(
                f"{self.folder} is unfinished: this is its best model so far, uncalibrated."
            )

    @contextlib.contextmanager
    def reporting_damage(self) -> Iterator[None]:
        """Turns what reading a damaged file raises into a `UserError`."""
        try:
            yield
        except UserError:
            raise
        except (ValueError, KeyError, OSError, zipfile.BadZipFile) as error:
            raise UserError(
                f"The model or vocabulary in {self.folder} is damaged ({str(error)[:200]}). "
                "Restore it, or train again."
            ) from error


def find(folder: str | Path) -> StoredModel:
    """Raises a `UserError` unless the folder holds a run that has a model."""
    refuse_url(folder, "The run folder")
    folder = Path(folder).expanduser().absolute()
    stored = StoredModel(folder, manifest.read(folder))
    if not stored.path.is_file():
        raise UserError(f"{folder} has no model yet. Run its training command again to go on.")
    return stored
