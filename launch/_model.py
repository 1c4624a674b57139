"""The flags of the commands that answer: which reader, and when it withholds."""

import dataclasses
import logging
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mcmemnet.answers.reader import BaseReader, ReadsSpans, cannot_read_documents
from mcmemnet.core.errors import UserError
from mcmemnet.core.options import DataOptions, option
from mcmemnet.models import registry
from mcmemnet.models.spec import Spec
from mcmemnet.questions.terms import read_terms
from mcmemnet.reader import Reader
from mcmemnet.run_files import manifest, stored_model
from mcmemnet.tasks import task_named
from mcmemnet.tasks.span.task import SpanTask

if TYPE_CHECKING:
    from mcmemnet.runs.history import History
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
    float32: bool = option(
        False,
        "Run the span reader in float32, not 8 bits: the export's answers, at half the speed.",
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
        if not self.reads_spans:
            unused["float32"] = f"on a {task.name} reader, which never reads in 8 bits"
            unused["always_answer"] = f"on a {task.name} reader, which never says no_answer"
        if not task.uses_terms:
            unused["terms"] = f"on a {task.name} reader"
        return unused

    @property
    def reads_spans(self) -> bool:
        """Whether `reader` gives a `ReadsSpans`, which documents and teaching need."""
        return isinstance(task_named(self.spec.task), SpanTask)

    def check_reads_spans(self) -> None:
        if not self.reads_spans:
            raise cannot_read_documents(self.spec.task)

    @property
    def needs_tensorflow(self) -> bool:
        """Whether the reader is any but our span reader."""
        return bool(self.model_dir) and not stored_model.find(self.model_dir).is_span_reader

    def reader(self, options: DataOptions, trace: bool = True) -> BaseReader[Any]:
        """Opens the reader. For a few questions, TensorFlow is sooner done without a `trace`."""
        least = getattr(self, "min_confidence", 0.0)
        if self.needs_tensorflow:
            from mcmemnet.runs.graph_reader import GraphReader

            run, terms = self.load(), read_terms(options.terms, options.text_encoding)
            if self.bfloat16 and not trace:
                run.model.bfloat16 = False  # One question wouldn't pay for building its kernels.
            return GraphReader(run, terms=terms, min_confidence=least, trace=trace)
        self.warn_of_ignored()
        if self.bfloat16:
            logging.getLogger("mcmemnet").warning(
                "--bfloat16 has no effect on the span reader's answers, as 8 bits are faster."
            )
        settings: dict[str, Any] = {
            "min_confidence": least,
            "always_answer": self.always_answer,
            "float32": self.float32,
            "download": options.download,
            "data_dir": options.data_dir,
        }
        if self.model_dir:
            return Reader.load(self.model_dir, reread_below=self.reread_below, **settings)
        return Reader.pretrained(self.encoder, **settings)

    def span_reader(self, options: DataOptions) -> ReadsSpans:
        reader = self.reader(options)
        if not isinstance(reader, ReadsSpans):
            raise cannot_read_documents(reader.task)
        return reader

    def history(self) -> "History":
        """Returns what the run has met, by which it divides data."""
        from mcmemnet.runs.history import History

        if not self.model_dir:
            return History.untrained(self.encoder)
        stored = stored_model.find(self.model_dir)
        return History.of(stored.manifest, stored.folder)

    def load(self, download: bool = True) -> "Trained":
        """Opens the Keras model."""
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
