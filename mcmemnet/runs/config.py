"""The settings of a training run. `launch.train` makes one flag of each."""

import dataclasses
import hashlib
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

from mcmemnet.core.errors import UserError
from mcmemnet.core.options import DataOptions, option
from mcmemnet.core.question import Question
from mcmemnet.runs import manifest

MATCH_PARTS = ("alignment", "importance", "coverage", "context", "salience", "second_hop")
_WINDOW_MODELS = ("self_supervised", "end_to_end")
_WINDOW = {"embedding_size": 300, "row_norm": 2.0, "epochs": 6, "learning_rate": 1e-3}
_DEFAULTS: dict[str, dict[str, Any]] = {
    "self_supervised": _WINDOW | {"objective": "hard", "weight_decay": 1e-4, "max_norm": 40.0},
    "end_to_end": _WINDOW | {"objective": "binary", "weight_decay": 1e-4, "max_norm": 40.0},
    "match": {"embedding_size": 16, "learning_rate": 4e-3, "weight_decay": 0.05},
    "reread": {
        "embedding_size": 16,
        "batch_size": 16,
        "learning_rate": 6e-5,
        "weight_decay": 0.01,
        "max_norm": 1.0,
        "reread_below": 0.7,
    },
    "choice": {"embedding_size": 32, "epochs": 8, "learning_rate": 0.03, "weight_decay": 0.05},
}
_COMMON = {"objective": "summed", "max_norm": 0.0, "batch_size": 32}
ARCHITECTURE = (
    "encoding",
    "embedding_size",
    "row_norm",
    "hops",
    "tied",
    "exclude_named",
    "without",
)
"""The fields that are arguments of a model. Fine-tuning keeps them."""
_WITH_SOURCE = ("source_only", "pretrain", "joint", "weighted")
_NO_EFFECT_ON_RESULTS = ("workdir", "overwrite", "data_dir", "manual_dir", "download", "distribute")


@dataclasses.dataclass(frozen=True, kw_only=True)
class Config(DataOptions):
    """What to train, on which questions, and how. A field left None takes the model's default."""

    target: str = option("", "The questions to learn: a TFDS name or a path.", required=True)
    target_size: int | None = option(None, "Train on only this many target questions.", least=1)
    source: tuple[str, ...] = option(
        (), "Related questions, a folder of articles, or 'self'. May be repeated."
    )
    source_size: int | None = option(None, "Train on only this many of each source.", least=1)
    self_questions: int = option(8, "Questions that --source=self makes of a passage.", least=1)
    workdir: str | None = option(None, "The run folder. Default: under runs/, named for the flags.")
    overwrite: bool = option(False, "Replace the run that is in --workdir.")
    init_from: str | None = option(None, "Fine-tune this run's model, or take it as the first hop.")
    seed: int = option(0, "Seeds the weights, dropout and data order.", least=0, most=2**31 - 1)

    model: str = option(
        "", "Default: self_supervised, or that of --init_from.", choices=tuple(_DEFAULTS)
    )
    encoding: str = option("bag", "How a window is embedded.", choices=("bag", "positional"))
    embedding_size: int | None = option(None, "Width of a word's embedding: p.", least=1)
    row_norm: float | None = option(None, "Length of an embedding at the start.", least=1e-6)
    hops: int = option(1, "Hops of attention.", least=1)
    tied: bool = option(False, "Use matrix A as U.")
    exclude_named: bool = option(False, "Rule out the candidates that the question names.")
    without: tuple[str, ...] = option((), "Parts to leave out.", choices=MATCH_PARTS)
    encoder: str = option(
        "cross-encoder/ms-marco-MiniLM-L6-v2", "A BERT model: a Hugging Face name or a folder."
    )
    reread_below: float | None = option(
        None, "Reread a question when the first hop's confidence is under this.", least=0, most=1
    )
    word_vectors: str | None = option(None, "A word2vec or GloVe file.")
    min_count: int = option(5, "A word seen less often in training is unknown.", least=1)

    objective: str | None = option(None, "The loss.", choices=("hard", "summed", "binary"))
    epochs: int | None = option(None, "Epochs in all, shared among the chapters.", least=1)
    patience: int = option(3, "Stop after this many epochs without a gain; 0 never stops.", least=0)
    batch_size: int | None = option(None, "Questions in a step.", least=1)
    learning_rate: float | None = option(None, "SGD's is per question.", least=1e-12, most=1e30)
    momentum: float = option(0.9, "Momentum of SGD.", least=0, most=0.9999)
    weight_decay: float | None = option(None, "Decoupled weight decay.", least=0, most=1)
    max_norm: float | None = option(None, "Cap on a step's gradient norm; 0 for none.", least=0)

    distribute: str | None = option(
        None,
        "Share each batch of the match reader. Default: multi_worker if TF_CONFIG names several.",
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
        **dict.fromkeys(("hops", "tied"), ("model", ("end_to_end",))),
        **dict.fromkeys(
            ("encoding", "row_norm", "exclude_named", "momentum"), ("model", _WINDOW_MODELS)
        ),
        "objective": ("model", ("self_supervised",)),
        "without": ("model", ("match", "reread")),
        **dict.fromkeys(("encoder", "reread_below"), ("model", ("reread",))),
    }

    def __post_init__(self) -> None:
        if self.init_from:
            self._inherit(manifest.read(Path(self.init_from)).flags)
        object.__setattr__(self, "model", self.model or "self_supervised")
        super().__post_init__()
        if self.transfer != "none" and not self.source:
            raise UserError(f"--transfer={self.transfer} needs --source=DATA or --source=self.")
        if self.distribute not in (None, "none") and self.model != "match":
            raise UserError(
                f"--distribute={self.distribute} is for --model=match, not {self.model}. To use "
                "more cores or machines for that, train several runs at once with launch.sweep."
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
        if (self.model, earlier["model"]) == ("reread", "match"):
            earlier = earlier | {"model": "reread"}  # That run is to be its first hop.
        for name in [name for name in ("model", "encoder", *ARCHITECTURE) if name in earlier]:
            given, kept = getattr(self, name), earlier[name]
            if given and given != getattr(Config, name) and json.loads(json.dumps(given)) != kept:
                raise UserError(
                    f"--{name}={given} contradicts {self.init_from}, which has {kept}. "
                    "Leave the flag out: fine-tuning keeps the model's shape."
                )
            object.__setattr__(self, name, kept)
        if self.reread_below is None:
            object.__setattr__(self, "reread_below", earlier.get("reread_below"))

    def setting(self, name: str) -> Any:
        """Returns a field's value, or the model's default for it."""
        value = getattr(self, name)
        return (_COMMON | _DEFAULTS[self.model]).get(name) if value is None else value

    @property
    def flags(self) -> dict[str, Any]:
        """The resolved value of each field that bears on the results, as plain JSON."""
        names = [field.name for field in dataclasses.fields(self)]
        flags = {name: self.setting(name) for name in names if name not in _NO_EFFECT_ON_RESULTS}
        for name, (other, allowed) in self.NEEDS.items():
            if getattr(self, other) not in allowed:
                del flags[name]
        if self.word_vectors and self.model in _WINDOW_MODELS and not self.embedding_size:
            del flags["embedding_size"]  # It is that of the vectors, which aren't read yet.
        if self.text_encoding is None:
            del flags["text_encoding"]  # A run begun before this flag existed keeps its folder.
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
        digest = hashlib.sha256(json.dumps(self.flags, sort_keys=True).encode()).hexdigest()
        target = re.sub(r"\W+", "_", "_".join(Path(self.target).parts[-2:]))[-40:].strip("_")
        return Path("runs", f"{self.model}-{target}-{self.transfer}-{digest[:8]}")
