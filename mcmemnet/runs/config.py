"""The settings of a training run. `launch.train` makes one flag of each."""

import dataclasses
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

from mcmemnet.core.errors import UserError
from mcmemnet.core.options import DataOptions, option
from mcmemnet.core.question import Question
from mcmemnet.models.registry import DEFAULT_MODEL, SPECS, ModelFlags, models_with
from mcmemnet.models.spec import Spec
from mcmemnet.run_files import manifest
from mcmemnet.runs.default_folder import default_folder
from mcmemnet.tasks import task_named

SHARING_MODELS = " or ".join(name for name, spec in SPECS.items() if spec.shares_batches)
_WITH_SOURCE = ("source_only", "pretrain", "joint", "weighted")
_NO_EFFECT_ON_RESULTS = ("workdir", "overwrite", "data_dir", "manual_dir", "download", "distribute")


@dataclasses.dataclass(frozen=True, kw_only=True)
class Config(ModelFlags, DataOptions):
    """What to train, on which questions, and how. A field left None takes the model's default.

    Each model's own fields are in its spec, under `mcmemnet.models`.
    """

    target: str = option("", "The questions to learn: a TFDS name or a path.", required=True)
    target_size: int | None = option(
        None, "Train on only this many target questions: the smallest ids, as text.", least=1
    )
    source: tuple[str, ...] = option(
        (), "Related questions, a folder of articles, or 'self'. May be repeated."
    )
    source_size: int | None = option(None, "Train on only this many of each source.", least=1)
    self_questions: int = option(8, "Questions that --source=self makes of a passage.", least=1)
    workdir: str | None = option(None, "The run folder. Default: under runs/, named for the flags.")
    overwrite: bool = option(
        False,
        "Replace the run that is in --workdir. It comes back if the new one fails, and your own "
        "files there stay.",
    )
    init_from: str | None = option(None, "Fine-tune this run's model, or build on it.")
    seed: int = option(0, "Seeds the weights, dropout and data order.", least=0, most=2**31 - 1)

    model: str = option(
        "", f"Default: {DEFAULT_MODEL}, or that of --init_from.", choices=tuple(SPECS)
    )

    epochs: int | None = option(None, "Epochs in all, shared among the chapters.", least=1)
    patience: int = option(3, "Stop after this many epochs without a gain; 0 never stops.", least=0)
    batch_size: int | None = option(None, "Questions in a step.", least=1)
    learning_rate: float | None = option(None, "SGD's is per question.", least=1e-12, most=1e30)
    weight_decay: float | None = option(None, "Decoupled weight decay.", least=0, most=1)
    max_norm: float | None = option(None, "Cap on a step's gradient norm; 0 for none.", least=0)

    distribute: str | None = option(
        None,
        "Share each batch among devices. Default: multi_worker if TF_CONFIG names several.",
        choices=("none", "mirrored", "multi_worker"),
    )

    chapters: int = option(1, "Chapters of the curriculum: M.", least=1)
    difficulty: str | Callable[[Question], float] = option(
        "frequency", "'frequency' (equation 4), 'length', module:function, or a file of scores."
    )
    order: str = option(
        "easy_first", "Order of the chapters.", choices=("easy_first", "hard_first", "random")
    )
    transfer: str = option("none", "How to use the source.", choices=("none", *_WITH_SOURCE))
    gamma: float = option(0.5, "The target's share of the loss: γ.", least=0, most=1)
    mean_losses: bool = option(False, "Take equation 6's two losses as means, not sums.")

    NEEDS: ClassVar = {
        **dict.fromkeys(("source", "source_size"), ("transfer", _WITH_SOURCE)),
        **dict.fromkeys(("gamma", "mean_losses"), ("transfer", ("joint", "weighted"))),
        **{
            field.name: ("model", models_with(field.name))
            for field in dataclasses.fields(ModelFlags)
        },
    }

    def __post_init__(self) -> None:
        if self.init_from:
            self._inherit(manifest.read(Path(self.init_from)).flags)
        object.__setattr__(self, "model", self.model or DEFAULT_MODEL)
        super().__post_init__()
        if self.transfer != "none" and not self.source:
            raise UserError(f"--transfer={self.transfer} needs --source=DATA or --source=self.")
        if self.distribute not in (None, "none") and not self.spec.shares_batches:
            raise UserError(
                f"--distribute={self.distribute} is for --model={SHARING_MODELS}, not "
                f"{self.model}. To use more cores or machines for that, train several runs at "
                "once with launch.sweep."
            )
        if self.epochs is not None and self.epochs < self.chapters:
            raise UserError(
                f"--epochs={self.epochs} can't be shared among --chapters={self.chapters}. "
                "Give at least one epoch a chapter."
            )
        if self.init_from and Path(self.init_from).expanduser().resolve() == self.folder.resolve():
            raise UserError("--workdir is the run that --init_from reads. Choose another folder.")

    def _inherit(self, earlier: dict[str, Any]) -> None:
        """Takes the model and its shape from the flags of the run to fine-tune."""
        if self.word_vectors:
            raise UserError("--word_vectors has no effect with --init_from, which has its weights.")
        spec = SPECS.get(self.model)
        if spec and spec.base_model and spec.base_model.name == earlier["model"]:
            earlier = earlier | {"model": self.model}
        spec = SPECS[earlier["model"]]
        for name in [name for name in ("model", *spec.shape, *spec.kept) if name in earlier]:
            asked, kept = getattr(self, name), earlier[name]
            if name in self.given and asked != "" and json.loads(json.dumps(asked)) != kept:
                raise UserError(
                    f"--{name}={asked} contradicts {self.init_from}, which has {kept}. "
                    "Leave the flag out: fine-tuning keeps the model's shape."
                )
            object.__setattr__(self, name, kept)
        for name in set(spec.inherited) - self.given:
            object.__setattr__(self, name, earlier.get(name))

    @property
    def spec(self) -> Spec:
        return SPECS[self.model]

    def without_effect(self) -> dict[str, str]:
        unused = super().without_effect()
        if "self" not in self.source:
            unused["self_questions"] = "without --source=self"
        if not self.source and not task_named(self.spec.task).uses_terms:
            unused["terms"] = f"with --model={self.model}"
        if self.chapters == 1:
            unused |= dict.fromkeys(("difficulty", "order"), "with one chapter. Set --chapters")
        return unused

    def setting(self, name: str) -> Any:
        """Returns a field's value, or the model's default for it."""
        value = getattr(self, name)
        return self.spec.default(name) if value is None else value

    @property
    def flags(self) -> dict[str, Any]:
        """The resolved value of each field that bears on the results, as plain JSON."""
        names = [field.name for field in dataclasses.fields(self)]
        flags = {name: self.setting(name) for name in names if name not in _NO_EFFECT_ON_RESULTS}
        for name, (other, allowed) in self.NEEDS.items():
            if getattr(self, other) not in allowed:
                del flags[name]
        for name, file in self.spec.from_files.items():
            if getattr(self, file) and getattr(self, name) is None:
                del flags[name]  # The file isn't read yet.
        flags["epochs"] = flags["epochs"] and max(flags["epochs"], self.chapters)
        if callable(function := self.difficulty):
            name = getattr(function, "__qualname__", type(function).__qualname__)
            flags["difficulty"] = f"{function.__module__}:{name}"
        return json.loads(json.dumps(flags))

    @property
    def folder(self) -> Path:
        """The run folder."""
        if self.workdir:
            return Path(self.workdir).expanduser()
        changed = [name for name in self.flags if getattr(self, name) != getattr(type(self), name)]
        return default_folder(self.flags, changed)
