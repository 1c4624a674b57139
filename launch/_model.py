"""The flags of the commands that open a trained run."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING

from mcmemnet.core.options import option
from mcmemnet.readers import registry
from mcmemnet.readers.spec import Spec
from mcmemnet.runs import manifest

if TYPE_CHECKING:
    from mcmemnet.runs.trained import Trained


@dataclasses.dataclass(frozen=True, kw_only=True)
class RunFlags(registry.AnsweringFlags):
    model_dir: str = option("", "A run folder.", required=True)

    def load(self) -> "Trained":
        from mcmemnet.runs.trained import Trained

        names = [field.name for field in dataclasses.fields(registry.AnsweringFlags)]
        return Trained.load(self.model_dir, **{name: getattr(self, name) for name in names})

    @property
    def spec(self) -> Spec:
        flags = manifest.read(Path(self.model_dir)).flags
        return registry.SPECS[flags.get("model", registry.DEFAULT_MODEL)]


@dataclasses.dataclass(frozen=True, kw_only=True)
class AnswerFlags(RunFlags):
    min_confidence: float = option(
        0.0, "Withhold an answer that is less probable.", least=0, most=1
    )
