"""The models that `--model` can name."""

import dataclasses
import importlib
import pkgutil
from collections.abc import Iterable
from typing import Any

from mcmemnet.core.errors import UserError
from mcmemnet.core.options import Options
from mcmemnet.core.question import TaskName
from mcmemnet.models.spec import Spec
from mcmemnet.tasks import task_named

_FOLDERS = ("self_supervised", "end_to_end", "match", "reread", "choice", "span")
"""Each has a `spec.py` with a `SPEC`. The first is the default."""

SPECS: dict[str, Spec] = {
    spec.name: spec
    for folder in _FOLDERS
    for spec in [importlib.import_module(f"mcmemnet.models.{folder}.spec").SPEC]
}
DEFAULT_MODEL = next(iter(SPECS))
UNTRAINED = next(spec for spec in SPECS.values() if spec.works_untrained)
"""What answers when no run is given."""


def _merged(name: str, groups: Iterable[tuple[type[Options], ...]]) -> Any:
    bases = tuple(dict.fromkeys(flags for group in groups for flags in group))
    return dataclasses.make_dataclass(name, [], bases=bases[::-1], frozen=True, kw_only=True)


ModelFlags: Any = _merged("ModelFlags", (spec.flags for spec in SPECS.values()))
"""Every model's own flags of `launch.train`, in one class."""
AnsweringFlags: Any = _merged("AnsweringFlags", (spec.answering_flags for spec in SPECS.values()))
"""Likewise, their flags of the commands that answer."""


def models_with(flag: str) -> tuple[str, ...]:
    """Returns the models that a field of `ModelFlags` applies to."""
    return tuple(
        name for name, spec in SPECS.items() if any(hasattr(own, flag) for own in spec.flags)
    )


def register_with_keras() -> None:
    """Imports each model's class, so that Keras knows it when it meets it in a file."""
    for spec in SPECS.values():
        pkgutil.resolve_name(spec.model_class)


def check_task(data_name: str, data_task: TaskName | None, task: TaskName) -> None:
    """Refuses data of a kind that a model of `task` can't answer, and names models that can."""
    if data_task and data_task not in task_named(task).reads:
        able = [name for name, spec in SPECS.items() if data_task in task_named(spec.task).reads]
        raise UserError(
            f"{data_name} holds {data_task} questions, and this model answers {task} questions. "
            f"Use --model={' or '.join(able)}."
        )
