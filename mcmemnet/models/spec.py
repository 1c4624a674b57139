"""All that the rest of the package knows about a model. It needs no TensorFlow."""

import dataclasses
from collections.abc import Mapping
from typing import Any, NamedTuple

from mcmemnet.core.options import Options
from mcmemnet.core.question import TaskName

_USUAL_DEFAULTS = {"objective": "summed", "max_norm": 0.0, "batch_size": 32}
LARGE_OPS = {"TF_ENABLE_ONEDNN_OPTS": "1", "TF_NUM_INTRAOP_THREADS": "0"}
"""The environment that suits a transformer: its ops are large, and repeat their shapes."""


class EpochBudget(NamedTuple):
    """A small corpus gets more epochs: enough for `steps` steps, within these bounds."""

    steps: int
    fewest: int
    most: int


class BaseModel(NamedTuple):
    """Another model, whose trained run is the start of this one's.

    Attributes:
        name: That model. A run of it may also be given as `--init_from`.
        folder: Where it is trained otherwise, inside the run's own folder.
        withheld_flags: The flags that aren't meant for it, besides those that it lacks.
    """

    name: str
    folder: str
    withheld_flags: tuple[str, ...]


@dataclasses.dataclass(frozen=True, kw_only=True)
class Spec:
    """Describes a model. Code that needs TensorFlow is named as "module:name", and imported late.

    Attributes:
        name: The value of `--model`.
        task: The kind of answer that it gives.
        model_class: A registered `keras.Model`.
        flags: Its own flags of `launch.train`. Models may share a class of them.
        answering_flags: Flags of the commands that answer. Each replaces a model's attribute.
        defaults: For the flags whose default depends on the model.
        shape: The flags that are arguments of `model_class`. Fine-tuning keeps them.
        kept: Other flags that fine-tuning keeps.
        inherited: Flags that fine-tuning keeps unless they are given.
        from_files: Maps a flag to another. If that names a file, the file gives the default.
        objective_with: Maps a flag to the objective that it switches on.
        epoch_budget: Gives the number of epochs where `defaults` doesn't.
        optimizer: A function of the model, the run's flags and its steps that returns an `Update`.
        start: A subclass of `Start`, which makes the model that training begins with.
        base_model: What must be trained before it, if anything.
        works_untrained: Whether it answers without a run. Training then has to beat that.
        train_sample: How many training questions are scored after each epoch.
        shares_batches: Whether `--distribute` can share its batches among devices.
        large_weights: Whether its stored model is so large that a report deletes spare ones.
        environment: Variables that the commands set for it, before importing TensorFlow.
    """

    name: str
    task: TaskName = "cloze"
    model_class: str
    flags: tuple[type[Options], ...] = ()
    answering_flags: tuple[type[Options], ...] = ()
    defaults: Mapping[str, Any]
    shape: tuple[str, ...] = ()
    kept: tuple[str, ...] = ()
    inherited: tuple[str, ...] = ()
    from_files: Mapping[str, str] = dataclasses.field(default_factory=dict)
    objective_with: Mapping[str, str] = dataclasses.field(default_factory=dict)
    epoch_budget: EpochBudget = EpochBudget(200, 3, 12)
    optimizer: str = "mcmemnet.models.updates:adamw"
    start: str = "mcmemnet.models.start:Start"
    base_model: BaseModel | None = None
    works_untrained: bool = False
    train_sample: int = 1000
    shares_batches: bool = False
    large_weights: bool = False
    environment: Mapping[str, str] = dataclasses.field(default_factory=dict)

    def default(self, flag: str) -> Any:
        return {**_USUAL_DEFAULTS, **self.defaults}.get(flag)
