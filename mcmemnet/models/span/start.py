"""Where a span reader's training starts: a pretrained encoder with its answer head."""

import logging
from collections.abc import Mapping
from typing import Any

import keras
import numpy as np

from mcmemnet.answers.span_rules import SHARPNESS, Sizes
from mcmemnet.batching.batch import Batch
from mcmemnet.batching.store import Store
from mcmemnet.encoders import checkpoint
from mcmemnet.layers.pretrained import loading
from mcmemnet.models.span import learned_hop, top
from mcmemnet.models.span.memories import memories_of
from mcmemnet.models.span.model import SpanReader
from mcmemnet.models.start import Start, StoreOfSplit
from mcmemnet.tasks.task import Calibration
from mcmemnet.text.vocabulary import Vocabulary

_LEAST_GAIN = 2
"""A learned first hop must find the answer to this many more validation questions."""
_ENOUGH_REFUSALS = 1 / 3
"""If this share of the labels have no answer, they teach refusing as well as drills would."""
_PRETRAINED_SHARE = 0.4
_LARGE_GAIN = 3.0
"""In points. A reader that gained more has learned habits which the pretrained one would undo."""
_log = logging.getLogger("mcmemnet")


class SpanStart(Start):
    _is_new = False

    def read_files(self, earlier: keras.Model | None, download: bool) -> None:
        if earlier is None:
            self._encoder = loading.load(self.flags["encoder"], download)
            self.encoder_revision = self._encoder.revision

    def vocabulary(self, known: Vocabulary, counts: Mapping[str, int]) -> Vocabulary:
        """The encoder has its own pieces."""
        return known

    def new(self, vocabulary: Vocabulary) -> keras.Model:
        self._is_new = True
        if not self._encoder.answer_head:
            _log.warning(
                f"--encoder={self.flags['encoder']} was never trained to point at answers, so it "
                "needs many more labels, and perhaps more --trained_blocks."
            )
        model = SpanReader.of(
            self._encoder,
            trained_blocks=self.flags["trained_blocks"],
            keeps_pretrained=bool(self._encoder.answer_head),
            # The gate in a checkpoint of format 2 was fitted without it.
            length_power=0.0 if self.resumed_format == 2 else top.LENGTH_POWER,
        )
        return self._with_precision(model)

    def continued(
        self, earlier: keras.Model, calibration: Calibration, vocabulary: Vocabulary
    ) -> keras.Model:
        return self._with_precision(earlier)

    def _with_precision(self, model: Any) -> keras.Model:
        model.bfloat16 = bool(self.flags.get("bfloat16"))
        return model

    def untrained(self) -> keras.Model:
        if not self._encoder.answer_head:
            raise checkpoint.without_answer_head(self.flags["encoder"])
        return SpanReader.of(self._encoder)

    def adapt(self, model: Any, store_of: StoreOfSplit) -> None:
        labels = store_of(_memories, "train")
        refusals = np.mean(labels.column("answer")[:, 0, 0] == 0)
        model.drills_refusing = bool(
            refusals < _ENOUGH_REFUSALS and not self.flags["always_answer"]
        )
        model.prior_weights = learned_hop.fit_prior(labels) or model.prior_weights
        self._learn_first_hop(model, labels, store_of)

    def _learn_first_hop(self, model: Any, labels: Store, store_of: StoreOfSplit) -> None:
        """Keeps the result if it validates better."""
        whole = Sizes(model.excerpts, model.budget).whole
        training = learned_hop.examples_of(labels, whole)
        validation = training and learned_hop.examples_of(store_of(_memories, "validation"), whole)
        if not validation:
            return
        start = SHARPNESS * model.hop_weights.numpy()
        learned = learned_hop.fit(training, start)
        before, after = (
            learned_hop.found(validation, each, model.budget) for each in (start, learned)
        )
        better = after >= before + _LEAST_GAIN
        if better:
            model.hop_weights.assign(learned / SHARPNESS)
        _log.info(
            f"The first hop finds the answer in {before} of {len(validation)} long validation "
            f"passages, and a learned one in {after}. Using the {'learned' if better else 'first'}."
        )

    def adapt_to_features(
        self, model: Any, training: Store, validation: Store, unseen: np.ndarray
    ) -> None:
        if model.keeps_pretrained:
            rows = np.arange(len(training.column("answer")))
            model.familiarity.adapt(_gists(training, rows)[0], *_gists(validation, unseen))

    def settle(self, model: Any, gain: float) -> bool:
        """Two readers that validate alike make different mistakes, so both read.

        A run that goes on from another wasn't compared with the pretrained blocks.
        """
        before = model.pretrained_share
        if gain > _LARGE_GAIN:
            model.pretrained_share = 0.0
        elif self._is_new and model.keeps_pretrained:
            model.pretrained_share = _PRETRAINED_SHARE
            _log.info(
                "The trained reader validates much like the pretrained one, so both will read each "
                "question. That is as a rule more accurate, and takes half as long again."
            )
        return bool(model.pretrained_share != before)


def _gists(store: Store, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Returns the mean frozen state of each question's first excerpt, and its number of pieces."""
    pieces = np.zeros(len(rows))
    gists = np.zeros((len(rows), store.column("state_vector").shape[1]), np.float32)
    for number, row in enumerate(rows):
        batch = store.read(row[None], names=("state_vector", "state_excerpt"))
        states = batch["state_vector"][batch["state_excerpt"] == 0]
        gists[number], pieces[number] = states.mean(0), len(states)
    return gists, pieces


def _memories(batch: Batch) -> Batch:
    return {name: values for name, values in memories_of(batch).items() if name != "token_memory"}
