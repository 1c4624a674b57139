"""Learns one clause column with SetFit, in PyTorch. `benchmarks.clauses_by_setfit` runs it.

It needs `setfit`. It reads a JSON object from stdin: the column's `question`, `examples` (for each
document, pairs of a sentence and whether it is right), and `documents` (the sentences of each).
Its arguments are one of `SETTINGS`, and a file for each document's likely sentences and chances.

A fine-tuned encoder takes seconds for all the sentences of a contract, for every column. So SetFit
judges only those that are most like the examples by TF-IDF, and learns from the wrong ones there.
"""

import json
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from sentence_transformers.sentence_transformer import losses
from setfit import SetFitModel, Trainer, TrainingArguments
from sklearn.feature_extraction.text import TfidfVectorizer

from datasets import Dataset  # type: ignore[attr-defined]

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SHORTLIST = 10
MOST_PIECES = 96
SETTINGS: dict[str, dict[str, Any] | None] = {
    "head only": None,
    "defaults": {"max_steps": 16},
    "high rate": {"max_steps": 24, "batch_size": 8, "body_learning_rate": 1e-4},
    "triplets": {"max_steps": 24, "loss": losses.BatchAllTripletLoss, "body_learning_rate": 1e-4},
}
"""Ways to tune the encoder in about a CPU minute. A whole epoch of pairs would take an hour."""


def main() -> None:
    setting, output = SETTINGS[sys.argv[1]], Path(sys.argv[2])
    job, started = json.load(sys.stdin), time.process_time()
    taught = [pair for document in job["examples"] for pair in document]
    right = [job["question"], *(sentence for sentence, is_right in taught if is_right)]
    terms = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
    terms.fit([sentence for sentence, _ in taught])
    centre = np.asarray(terms.transform(right).mean(axis=0)).ravel()

    def shortlist(sentences: list[str]) -> list[str]:
        long_enough = np.array([len(sentence.split()) > 7 for sentence in sentences])
        scores = terms.transform(sentences) @ centre * long_enough
        return [sentences[place] for place in np.argsort(-scores)[:SHORTLIST]]

    listed = [shortlist([sentence for sentence, _ in one]) for one in job["examples"]]
    wrong = [sentence for some in listed for sentence in some if sentence not in right]
    texts, labels = right + wrong, [1] * len(right) + [0] * len(wrong)
    model = SetFitModel.from_pretrained(ENCODER, head_params={"class_weight": "balanced", "C": 10})
    model.model_body.max_seq_length = MOST_PIECES
    # Its pairs are drawn from these. With every wrong sentence, few pairs would hold a right one.
    paired = right + wrong[:: max(1, len(wrong) // (2 * len(right)))]
    with tempfile.TemporaryDirectory() as folder:
        settings = TrainingArguments(
            output_dir=folder,
            save_strategy="no",
            report_to="none",
            show_progress_bar=False,
            **(setting or {}),
        )
        dataset = Dataset.from_dict({"text": texts, "label": labels})
        trainer = Trainer(model=model, args=settings, train_dataset=dataset)
        if setting:
            trainer.train_embeddings(paired, [int(text in right) for text in paired])
        trainer.train_classifier(texts, labels)
    learned_at = time.process_time()
    answers = {}
    for name, sentences in job["documents"].items():
        some = shortlist(sentences)
        chances = model.predict_proba(some, batch_size=4, as_numpy=True)[:, 1]
        answers[name] = dict(zip(some, chances.tolist(), strict=True))
    times = {
        "learning_seconds": learned_at - started,
        "seconds_a_document": (time.process_time() - learned_at) / len(answers),
    }
    output.write_text(json.dumps(times | {"answers": answers}))


if __name__ == "__main__":
    main()
