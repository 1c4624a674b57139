"""What turns a span reader's logits into answers. A run fits it on its validation split."""

import dataclasses

from mcmemnet.answers import span_shapes


@dataclasses.dataclass(frozen=True, kw_only=True)
class Fitted:
    """The defaults are for the default encoder without training.

    Attributes:
        shape_weights: Those of a span's `span_shapes.Shape`, by which one is chosen.
        least_margin: Under this margin over "no answer", that is what the reader says.
        always_answer: Never say so.
        span_weights: Of a logistic model of the chance that a span is right. See `Pick.traits`.
        silence_weights: Likewise for "no answer", from the margin alone.
        least_confidence: An answer under this is withheld, to keep `--min_precision`.
    """

    shape_weights: list[float] = dataclasses.field(
        default_factory=lambda: list(span_shapes.PRETRAINED)
    )
    least_margin: float = 0.0
    always_answer: bool = False
    span_weights: list[float] = dataclasses.field(
        default_factory=lambda: [0.38, 1.42, -0.27, -2.77]
    )
    silence_weights: list[float] = dataclasses.field(default_factory=lambda: [-0.63, 0.33])
    least_confidence: float = 0.0

    def overruled(self, always_answer: bool | None, min_confidence: float) -> "Fitted":
        """Returns it with a caller's settings. With None, `always_answer` stays as it was."""
        return dataclasses.replace(
            self,
            always_answer=self.always_answer if always_answer is None else always_answer,
            least_confidence=max(self.least_confidence, min_confidence),
        )
