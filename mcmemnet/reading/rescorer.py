"""Judges how well a passage answers a question, with a small cross-encoder in 8 bits."""

import logging
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mcmemnet.answers.offsets import utf8
from mcmemnet.core.errors import UserError
from mcmemnet.encoders import hub
from mcmemnet.reading import pieces
from mcmemnet.reading.conversion import cache
from mcmemnet.reading.encoder import Encoder

_QUESTION_PIECES, _PASSAGE_PIECES = 64, 256
"""No more are read. That is enough for all but a few passages of figures or formulas."""
_CHARACTERS_A_PIECE = 16
"""Hardly any piece is longer, so a text is cut at so many a piece before it is split."""
_log = logging.getLogger("mcmemnet")


class _Model(NamedTuple):
    encoder: Encoder
    pieces: pieces.Pieces


class Rescorer:
    """It is fetched and converted at its first use, as only a folder's questions need it.

    Threads may share it.
    """

    def __init__(
        self, name: str = hub.RESCORER, download: bool = True, data_dir: str | Path | None = None
    ) -> None:
        self._name, self._download, self._data_dir = name, download, data_dir
        self._lock, self._was_tried = threading.Lock(), False
        self._model: _Model | None = None

    def relevances(self, question: str, passages: Sequence[str]) -> list[float] | None:
        """Returns a logit for each passage, from about -11 to 11; or None if it can't be loaded."""
        model = self._loaded()
        if not model:
            return None

        def ids(text: str, most: int) -> list[int]:
            return model.pieces.split(utf8(text[: most * _CHARACTERS_A_PIECE]).decode()).ids[:most]

        asked = ids(question, _QUESTION_PIECES)
        pairs = (model.pieces.pair(asked, ids(text, _PASSAGE_PIECES)) for text in passages)
        return [model.encoder.logits(pair).item() for pair in pairs]

    def _loaded(self) -> _Model | None:
        with self._lock:
            if not self._was_tried:
                self._model, self._was_tried = self._load(), True
        return self._model

    def _load(self) -> _Model | None:
        try:
            folder = cache.of_rescorer(self._name, self._download, self._data_dir)
        except UserError:  # Its advice is about --encoder.
            _log.warning(
                "Passages are ranked by their words alone, which finds fewer answers, as "
                f"Hugging Face's cache has no sound copy of {self._name.partition('@')[0]}, and "
                "none was downloaded."
            )
            return None
        encoder = Encoder(folder / cache.GRAPH, folder / cache.WORDS)
        return _Model(encoder, pieces.load(folder / cache.VOCABULARY))
