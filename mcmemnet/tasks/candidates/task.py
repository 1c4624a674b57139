"""Labels, accuracy and calibration where the answer is one of the candidates."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import scipy

from mcmemnet.answers.answer import Answer
from mcmemnet.answers.offsets import characters
from mcmemnet.answers.status import Status
from mcmemnet.core.question import Question
from mcmemnet.evaluation.calibration import fit_temperature
from mcmemnet.evaluation.outcomes import Outcomes
from mcmemnet.tasks.candidates.labels import answer_number
from mcmemnet.tasks.task import Arrays, Calibration, Labelled, Labels, Task

if TYPE_CHECKING:
    from mcmemnet.batching.store import Store


class CandidateTask(Task):
    """A label is the right candidate's number, or -1 where no answer can be right."""

    metric = "accuracy"

    def labels(self, questions: Sequence[Question], batch: Arrays, training: bool) -> Labels:
        columns = np.split(batch["candidate_column"], np.cumsum(batch["candidate_count"])[:-1])
        numbers, problems = zip(
            *map(answer_number, questions, columns, batch["status"]), strict=True
        )
        choices = [
            json.dumps([question.candidates[column] for column in kept]).encode()
            for question, kept in zip(questions, columns, strict=True)
        ]
        entries = {"answer": np.array(numbers, np.int32), "choices": np.array(choices, object)}
        return Labels(entries, list(problems))

    def score(
        self, predictions: Arrays, data: Labelled, rows: np.ndarray, flags: Mapping[str, Any]
    ) -> float:
        logits = predictions["logits"]
        if np.isnan(logits).any():
            return float("nan")
        return 100 * float(np.mean(logits.argmax(1) == data.store.column("answer")[rows]))

    def calibrate(
        self, predictions: Arrays, data: Labelled, flags: Mapping[str, Any]
    ) -> tuple[Calibration, list[str]]:
        temperature = fit_temperature(predictions["logits"], data.store.column("answer"))
        return {"temperature": temperature}, []

    def outcomes(self, predictions: Arrays, data: Labelled, calibration: Calibration) -> Outcomes:
        """A question that can't be scored is wrong, and one without an answer has confidence 0."""
        logits, temperature = predictions["logits"], np.float32(calibration.get("temperature", 1))
        blocks = np.array_split(logits, len(logits) // 4096 + 1)  # A softmax makes several copies.
        confidence = np.concatenate(
            [scipy.special.softmax(block / temperature, axis=1).max(1) for block in blocks]
        )
        lone = data.store.column("candidate_count") == 1  # As in `CandidateGraph.decide`.
        confidence = np.where(lone, data.store.column("support"), confidence)
        return Outcomes(
            ids=np.array(data.ids, object),
            passages=data.passages,
            correct=logits.argmax(1) == data.store.column("answer"),
            confidence=np.where(data.store.column("status") == Status.OK, confidence, 0),
            categories=np.array(data.categories, object),
            details={"answer": np.array([*_texts(data.store, logits.argmax(1))], object)},
        )

    def answer(self, question: Question, given: Sequence[str], outputs: Arrays) -> Answer:
        # Of a repeated candidate, only the first has any probability.
        shares = dict(reversed(list(zip(given, outputs["probabilities"].tolist(), strict=False))))
        real = outputs["attended"][:, 1] > 0
        starts, ends = characters(question.passage, outputs["attended"][real]).T.tolist()
        return Answer(
            answer=outputs["answer"].item().decode(),
            probabilities={text: shares.get(text, 0.0) for text in question.candidates},
            evidence=outputs["evidence"].item().decode(),
            status=outputs["status"].item().decode(),
            question=question,
            attention=tuple(zip(starts, ends, outputs["attention"][real].tolist(), strict=True)),
        )


def _texts(store: "Store", numbers: np.ndarray) -> Iterator[str]:
    """Yields each question's candidate of that number, or "" if it can't be answered."""
    for rows in store.parts(1024):
        batch = store.read(rows, names=("choices", "status"))
        for choices, status, number in zip(
            batch["choices"], batch["status"], numbers[rows], strict=True
        ):
            yield json.loads(choices)[number] if status == Status.OK else ""
