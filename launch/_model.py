"""The flags of the commands that answer: which reader, and when it withholds."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING

from mcmemnet.core.errors import UserError
from mcmemnet.core.options import option
from mcmemnet.models import registry
from mcmemnet.models.spec import Spec
from mcmemnet.run_files import manifest
from mcmemnet.tasks import task_named

if TYPE_CHECKING:
    from mcmemnet.runs.trained import Trained

_MODEL_SETTINGS = [field.name for field in dataclasses.fields(registry.AnsweringFlags)]
_UNTRAINED_SETTINGS = [
    field.name for own in registry.UNTRAINED.answering_flags for field in dataclasses.fields(own)
]


@dataclasses.dataclass(frozen=True, kw_only=True)
class RunFlags(registry.AnsweringFlags):
    model_dir: str = option(
        "", "A run folder. Default: a pretrained reader that needs no training."
    )
    encoder: str | None = option(
        None, "In place of --model_dir: an encoder with an answer head, as a name or a folder."
    )
    always_answer: bool | None = option(
        None, "Never say no_answer: for data in which every passage has the answer."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.model_dir and self.encoder:
            raise UserError("Give either --model_dir or --encoder: a run has its own encoder.")

    def without_effect(self) -> dict[str, str]:
        unused, task = super().without_effect(), task_named(self.spec.task)
        if not self.model_dir:
            others = [name for name in _MODEL_SETTINGS if name not in _UNTRAINED_SETTINGS]
            unused |= dict.fromkeys(others, "without --model_dir")
        if not task.may_find_nothing:
            unused["always_answer"] = f"on a {task.name} reader, which never says no_answer"
        if not task.uses_terms:
            unused["terms"] = f"on a {task.name} reader"
        return unused

    def load(self, download: bool = True) -> "Trained":
        from mcmemnet.runs.trained import Trained

        self.warn_of_ignored()
        names = _MODEL_SETTINGS if self.model_dir else _UNTRAINED_SETTINGS
        settings = {name: getattr(self, name) for name in names}
        if self.model_dir:
            run = Trained.load(self.model_dir, **settings)
        else:
            run = Trained.pretrained(self.encoder, download, **settings)
        return run.always_answering(self.always_answer)

    @property
    def spec(self) -> Spec:
        if not self.model_dir:
            return registry.UNTRAINED
        flags = manifest.read(Path(self.model_dir)).flags
        return registry.SPECS[flags.get("model", registry.DEFAULT_MODEL)]


@dataclasses.dataclass(frozen=True, kw_only=True)
class AnswerFlags(RunFlags):
    min_confidence: float = option(
        0.0, "Withhold an answer that is less probable.", least=0, most=1
    )
