"""Where a rereader's training starts: a trained match reader and a pretrained encoder."""

from collections.abc import Mapping
from typing import Any

import keras

from mcmemnet.layers.pretrained import loading
from mcmemnet.models.reread.model import Rereader
from mcmemnet.models.start import Start
from mcmemnet.tasks.task import Calibration
from mcmemnet.text.vocabulary import Vocabulary


class RereadStart(Start):
    def read_files(self, earlier: keras.Model | None, download: bool) -> None:
        if not isinstance(earlier, Rereader):
            self._encoder = loading.load(self.flags["encoder"], download)
            self.encoder_revision = self._encoder.revision

    def vocabulary(self, known: Vocabulary, counts: Mapping[str, int]) -> Vocabulary:
        """The frozen first hop must go on seeing the frequencies that it was trained with."""
        return known

    def continued(
        self, earlier: Any, calibration: Calibration, vocabulary: Vocabulary
    ) -> keras.Model:
        below, bfloat16 = self.flags["reread_below"], bool(self.flags.get("bfloat16"))
        if isinstance(earlier, Rereader):
            earlier.reread_below, earlier.bfloat16 = below, bfloat16
            return earlier
        settings = {"temperature": calibration.get("temperature", 1.0), "reread_below": below}
        if self.resumed_format == 1:
            settings |= {"pieces": None, "lower_case": self._encoder.pieces.lower_case}
        model = Rereader.of(earlier, self._encoder, **settings)
        model.bfloat16 = bfloat16
        del self._encoder
        return model
