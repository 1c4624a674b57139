"""`mcmemnet.Reader`: opens the right kind of reader for a run."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from mcmemnet.answers.reader import BaseReader, checked_texts
from mcmemnet.core.errors import UserError
from mcmemnet.reading.reader import SpanReader
from mcmemnet.run_files import stored_model


class Reader(BaseReader[Any]):
    """Answers questions about passages. Make one with `load` or `pretrained`; threads may share it.

    The span reader answers without TensorFlow, and the other models with it. Every kind of reader
    counts as an instance of this class.
    """

    @classmethod
    def __subclasshook__(cls, subclass: type) -> bool:
        return BaseReader in subclass.__mro__ if cls is Reader else NotImplemented

    @staticmethod
    def load(
        folder: str | Path,
        *,
        terms: Iterable[str] = (),
        min_confidence: float = 0.0,
        reread_below: float | None = None,
        always_answer: bool | None = None,
        bfloat16: bool = False,
        float32: bool = False,
        download: bool = True,
        data_dir: str | Path | None = None,
    ) -> BaseReader[Any]:
        """Opens a run folder.

        Args:
            folder: The `--workdir` of a training run.
            terms: Candidates for the finder to look for, besides names and the run's own terms.
            min_confidence: An answer less probable than this is withheld.
            reread_below: Replaces that setting of a model that rereads.
            always_answer: Never say "no_answer". By default, as the run was trained.
            bfloat16: The rereader then uses that where it is faster, and a few answers change.
            float32: The span reader then gives the answers of its export, at half the speed of its
                usual 8 bits.
            download: Whether to fetch the rescorer when a folder is first asked, if it isn't in
                Hugging Face's cache.
            data_dir: Where the span reader is kept once converted. By default, with the datasets
                of TFDS.

        Raises:
            UserError: If the folder holds no run, or a setting doesn't fit it.
        """
        if stored_model.find(folder).is_span_reader:
            checked_texts(terms, "terms")
            if reread_below is not None:
                raise UserError(f"--reread_below has no effect on {folder}. Leave it out.")
            return SpanReader.load(
                folder,
                min_confidence=min_confidence,
                always_answer=always_answer,
                float32=float32,
                download=download,
                data_dir=data_dir,
            )
        from mcmemnet.runs.graph_reader import GraphReader
        from mcmemnet.runs.trained import Trained

        run = Trained.load(folder, reread_below=reread_below, bfloat16=bfloat16 or None)
        run = run.always_answering(always_answer)
        return GraphReader(run, terms=terms, min_confidence=min_confidence)

    @staticmethod
    def pretrained(
        name: str | Path | None = None,
        *,
        min_confidence: float = 0.0,
        always_answer: bool = False,
        bfloat16: bool = False,
        float32: bool = False,
        download: bool = True,
        data_dir: str | Path | None = None,
    ) -> SpanReader:
        """Returns a reader that needs no training, and quotes any words of the passage.

        The other arguments are those of `load`. `bfloat16` changes nothing, as 8 bits are faster.

        Args:
            name: An encoder with an answer head: a Hugging Face name, or a folder.
            download: Whether to fetch it, and the rescorer, if not in Hugging Face's cache.
        """
        return SpanReader.pretrained(
            name,
            min_confidence=min_confidence,
            always_answer=always_answer,
            float32=float32,
            download=download,
            data_dir=data_dir,
        )
