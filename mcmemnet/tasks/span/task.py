"""The span task. What needs TensorFlow is imported when it is first used."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from mcmemnet.answers.answer import Answer
from mcmemnet.answers.fitted import Fitted
from mcmemnet.answers.offsets import utf8
from mcmemnet.answers.span_answer import REASONS, span_answer
from mcmemnet.answers.span_summary import span_summary
from mcmemnet.core.question import Question
from mcmemnet.evaluation.outcomes import Outcomes
from mcmemnet.tasks.span.labels import PLACES, TokenizedPassage
from mcmemnet.tasks.task import UNLABELLED, Arrays, Calibration, Labelled, Labels, Task

if TYPE_CHECKING:
    from mcmemnet.tasks.span.judging import Judged


class SpanTask(Task):
    """A label lists the places of the acceptable answers, as `answer [B, PLACES, 2]`.

    Those are columns of the start and end logits, so (0, 0) is "no answer", and padding is -1. A
    model is shown them as `taught`, to make sure that it reads them, and only in training.
    """

    name = "span"
    reads = ("span", "cloze")
    metric = "f1"
    graph_class = "mcmemnet.tasks.span.graph:SpanGraph"

    def labels(self, questions: Sequence[Question], batch: Arrays, training: bool) -> Labels:
        places, problems = np.full((len(questions), PLACES, 2), -1, np.int32), []
        cuts = np.cumsum(batch["token_count"])[:-1]
        tokens = zip(*(np.split(batch[f"token_{n}"], cuts) for n in ("start", "end")), strict=True)
        passage = None
        for row, (question, (starts, ends)) in enumerate(zip(questions, tokens, strict=True)):
            if not passage or passage.text != batch["passage"][row]:
                passage = TokenizedPassage(batch["passage"][row], starts, ends)
            problem = REASONS.get(batch["status"][row], "") if question.labelled else UNLABELLED
            if not problem:
                found = passage.places(question) if question.answer else [(-1, -1)]
                places[row, : len(found)] = np.reshape(found, (-1, 2)) + 1
                if training and not found:  # In evaluation, its words can still earn some F1.
                    problem = f"its answer {question.answer[:80]!r} is not in the passage"
            problems.append(problem)
        accepted = [[each.names.get(text) or text for text in each.answers] for each in questions]
        count = np.array(list(map(len, accepted)), np.int32)
        entries = {
            "answer": places,
            "taught": places if training else np.full_like(places, -1),
            "labelled": np.array([question.labelled for question in questions]),
            "accepted_count": count,
            "accepted_row": np.repeat(np.arange(len(count), dtype=np.int32), count),
            "accepted_text": np.array([utf8(text) for row in accepted for text in row], object),
        }
        return Labels(entries, problems)

    def score(
        self, predictions: Arrays, data: Labelled, rows: np.ndarray, flags: Mapping[str, Any]
    ) -> float:
        """The F1 with the weights and threshold that `calibrate` would fit to these rows."""
        from mcmemnet.tasks.span import fitting

        if np.isnan(predictions["shapes"]).any():
            return float("nan")
        judged = _judged(predictions, data, _shape_weights(predictions, data, rows), rows)
        least = -np.inf if flags.get("always_answer") else fitting.fit_margin(judged)
        return 100 * float(np.where(judged.pick.margin < least, judged.silence, judged.f1).mean())

    def calibrate(
        self, predictions: Arrays, data: Labelled, flags: Mapping[str, Any]
    ) -> tuple[Calibration, list[str]]:
        from mcmemnet.tasks.span import fitting

        weights = _shape_weights(predictions, data, np.arange(len(data.ids)))
        judged = _judged(predictions, data, weights)
        fitted = Fitted(
            shape_weights=weights,
            least_margin=fitting.fit_margin(judged),
            always_answer=flags.get("always_answer", False),
        )
        fitted = fitting.fit_confidence(judged, fitted)
        warnings = [fitting.about_refusals(judged, fitted)]
        if wanted := flags.get("min_precision"):
            fitted, refusal = fitting.keep_precision(judged, fitted, wanted)
            warnings.append(refusal)
        return dataclasses.asdict(fitted), list(filter(None, warnings))

    def outcomes(self, predictions: Arrays, data: Labelled, calibration: Calibration) -> Outcomes:
        """The credit is F1. What is withheld counts as an empty answer."""
        from mcmemnet.tasks.span import decoding

        fitted = Fitted(**calibration)
        judged = _judged(predictions, data, fitted.shape_weights)
        silent, chance, silence_chance = map(np.asarray, decoding.confidences(judged.pick, fitted))
        offered = judged.scored & ~silent
        given = judged.readable & ~silent & (chance >= np.float32(fitted.least_confidence))
        answered = offered & given
        return Outcomes(
            ids=np.array(data.ids, object),
            passages=data.passages,
            correct=np.where(answered, judged.f1, judged.silence),
            confidence=np.where(silent, silence_chance, chance) * judged.readable,
            categories=np.array(data.categories, object),
            details={
                "answer": np.where(given, judged.text, ""),
                "exact": np.where(answered, judged.exact, judged.silence),
                "labelled": judged.labelled,
                "scored": judged.scored,
                "has_answer": judged.has_answer,
                "offered": offered,
                "answered": answered,
                "span_f1": judged.f1,
            },
        )

    def always_answering(self, calibration: Calibration, always: bool) -> Calibration:
        return {**calibration, "always_answer": always}

    def summary(self, outcomes: Outcomes, problems: int) -> dict[str, Any]:
        return span_summary(outcomes)

    def answer(self, question: Question, given: Sequence[str], outputs: Arrays) -> Answer:
        return span_answer(question, outputs)


def _shape_weights(predictions: Arrays, data: Labelled, rows: np.ndarray) -> list[float]:
    from mcmemnet.tasks.span import fitting, judging

    f1 = judging.credits(predictions, data.store, rows)
    return fitting.fit_shape_weights(predictions["shapes"], f1)


def _judged(
    predictions: Arrays, data: Labelled, weights: list[float], rows: np.ndarray | None = None
) -> "Judged":
    from mcmemnet.tasks.span.judging import Judged

    rows = np.arange(len(data.ids)) if rows is None else rows
    return Judged(predictions, data.store, rows, weights)
