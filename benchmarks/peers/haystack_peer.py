"""Answers questions from passages with Haystack's in-memory BM25 and its extractive reader.

It needs `haystack-ai` and `transformers-haystack`. Its one argument is a JSON file with `passages`,
`questions`, and `validation`: pairs of a question and its answers, on which the retriever's
settings are chosen. It prints its answers, its settings and its time, as one JSON object.
"""

import argparse
import json
import os
import time
from pathlib import Path
from typing import Any

os.environ["HAYSTACK_TELEMETRY_ENABLED"] = "False"  # It is read on import.

import torch
from haystack import Document
from haystack.components.retrievers.in_memory import InMemoryBM25Retriever
from haystack.document_stores.in_memory import InMemoryDocumentStore
from haystack_integrations.components.readers.transformers import TransformersExtractiveReader

READ = 3
SETTINGS: list[dict[str, Any]] = [
    {"bm25_algorithm": algorithm, "bm25_parameters": parameters}
    for algorithm in ("BM25L", "BM25Okapi", "BM25Plus")
    for parameters in ({}, {"k1": 0.9, "b": 0.4})
]
"""Haystack's own default comes first."""


def retriever_of(passages: list[str], settings: dict[str, Any]) -> InMemoryBM25Retriever:
    store = InMemoryDocumentStore(**settings, shared=False)
    store.write_documents([Document(content=text) for text in dict.fromkeys(passages)])
    return InMemoryBM25Retriever(store, top_k=READ)


def found(retriever: InMemoryBM25Retriever, validation: list[tuple[str, list[str]]]) -> int:
    """Counts the questions for which a retrieved passage holds an answer."""
    count = 0
    for question, answers in validation:
        texts = [" ".join(each.content.split()) for each in retriever.run(question)["documents"]]
        count += any(" ".join(answer.split()) in text for answer in answers for text in texts)
    return count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", type=Path)
    parser.add_argument("--model", default="deepset/roberta-base-squad2")
    parser.add_argument("--bfloat16", action="store_true", help="faster only on a CPU that has it")
    flags = parser.parse_args()
    job = json.loads(flags.job.read_bytes())
    settings = max(
        SETTINGS if job["validation"] else SETTINGS[:1],
        key=lambda each: found(retriever_of(job["passages"], each), job["validation"]),
    )
    retriever = retriever_of(job["passages"], settings)
    reader = TransformersExtractiveReader(
        flags.model,
        token=None,
        top_k=1,
        answers_per_seq=1,
        no_answer=False,
        model_kwargs={"use_safetensors": True},
    )
    reader.warm_up()
    # The reader ranks by a flat sigmoid of the logits, where bfloat16 would make spans tie.
    reader.model.qa_outputs.register_forward_hook(lambda _, __, logits: logits.float())

    def answer(question: str) -> str:
        with torch.autocast("cpu", torch.bfloat16, enabled=flags.bfloat16):
            answers = reader.run(question, retriever.run(question)["documents"])["answers"]
        return answers[0].data if answers else ""

    answer(job["passages"][0][:50])  # The first call is slow.
    start = time.perf_counter()
    answers = [answer(question) for question in job["questions"]]
    seconds = time.perf_counter() - start
    print(json.dumps({"answers": answers, "seconds": seconds, "settings": settings}))


if __name__ == "__main__":
    main()
