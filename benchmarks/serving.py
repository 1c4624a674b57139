"""Measures a run's SavedModel in a graph session, as TF Serving runs it, on raw held-out text.

python -m benchmarks.serving --model_dir=runs/match --data=cnn.tgz --data=dailymail.tgz

Passages are articles with real names, cut to 750 tokens, and each is sent once. After a warm-up
come single questions, and then batches of 32 from two threads. `Reader.answer_all` is timed on the
same batches, and the answers are compared. The times leave out the network and JSON.
"""

import dataclasses
import itertools
import os
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from launch import _command
from launch._model import RunFlags
from mcmemnet.core.errors import UserError
from mcmemnet.core.options import DataOptions, option
from mcmemnet.core.question import Question

Request = dict[str, np.ndarray]


@dataclasses.dataclass(frozen=True, kw_only=True)
class Options(DataOptions, RunFlags):
    data: tuple[str, ...] = option((), "A news corpus. May be repeated.", required=True)
    tokens: int = option(750, "Passages are cut to this length, or passed over.", least=1)
    singles: int = option(200, "Requests of one question.", least=1)
    batches: int = option(50, "The most batches, if there are passages enough.", least=1)
    batch_size: int = option(32, "Questions in a batch.", least=1)
    threads: int = option(2, "Batches run at once: the server's num_batch_threads.", least=1)


def held_out(options: Options) -> Iterator[Question]:
    """Yields one question of each long enough held-out article, with real names, cut to length."""
    from benchmarks.own_text import with_names
    from mcmemnet.data import open_data

    seen = set()
    for data in options.data:
        dataset = open_data(data, options)
        for split in ("test", "validation"):
            for question in map(with_names, dataset.questions(split)):
                words = question.passage.split()
                passage = " ".join(words[: options.tokens])
                if len(words) >= options.tokens and passage not in seen:
                    seen.add(passage)
                    yield dataclasses.replace(question, passage=passage)


def request(questions: Sequence[Question]) -> Request:
    from mcmemnet.batching import raw

    tensors = zip(raw.SIGNATURE, raw.raw_inputs(questions), strict=True)
    return {spec.name: tensor.numpy() for spec, tensor in tensors}


def measure(
    folder: Path, warm_up: Request, singles: list[Request], batches: list[Request], threads: int
) -> tuple[dict[str, float], list[dict[str, np.ndarray]]]:
    """Returns the timings, and the outputs for `batches`. Each request is sent once."""
    import tensorflow as tf

    with tf.compat.v1.Session(graph=tf.Graph()) as session:
        loaded = tf.compat.v1.saved_model.load(session, ["serve"], str(folder))
        signature = loaded.signature_def["serving_default"]
        fetches = {name: tensor.name for name, tensor in signature.outputs.items()}
        feeds = {name: tensor.name for name, tensor in signature.inputs.items()}

        def send(inputs: Request) -> dict[str, np.ndarray]:
            return session.run(fetches, {feeds[name]: inputs[name] for name in feeds})

        send(warm_up)
        waits = []
        for single in singles:
            start = time.perf_counter()
            send(single)
            waits.append(1000 * (time.perf_counter() - start))
        start = time.perf_counter()
        with ThreadPoolExecutor(threads) as pool:
            outputs = list(pool.map(send, batches))
        seconds = time.perf_counter() - start
    return {
        "median_ms": round(float(np.median(waits)), 2),
        "95th_percentile_ms": round(float(np.percentile(waits, 95)), 2),
        "batched_per_second": round(sum(len(got["answer"]) for got in outputs) / seconds),
    }, outputs


def main(options: Options) -> None:
    from mcmemnet.export.saved_model import export
    from mcmemnet.runs.graph_reader import GraphReader
    from mcmemnet.runs.trained import Trained

    size, first = options.batch_size, 1 + options.singles
    questions = list(itertools.islice(held_out(options), first + size * options.batches))
    batched = questions[first : len(questions) - (len(questions) - first) % size]
    if not batched:
        raise UserError(f"Only {len(questions)} passages are long enough. Add more --data.")
    warm_up, *singles = (request([question]) for question in questions[:first])
    batches = [request(batched[at : at + size]) for at in range(0, len(batched), size)]

    run = Trained.load(options.model_dir, reread_below=options.reread_below)
    with tempfile.TemporaryDirectory() as base:
        folder = export(run, base)
        megabytes = sum(path.stat().st_size for path in folder.rglob("*")) / 1e6
        timings, outputs = measure(folder, warm_up, singles, batches, options.threads)

    reader = GraphReader(run)
    next(reader.answer_all(questions[:1]))
    start = time.perf_counter()
    answers = list(reader.answer_all(batched))
    seconds = time.perf_counter() - start
    served: list[Any] = [
        row for got in outputs for row in zip(got["answer"], got["probabilities"], strict=True)
    ]
    pairs = list(zip(answers, served, strict=True))
    _command.print_json(
        timings
        | {
            "reader_per_second": round(len(batched) / seconds),
            "same_answers": sum(ours.answer == text.decode() for ours, (text, _) in pairs),
            "largest_difference": max(
                abs(share - float(shares[column]))
                for ours, (_, shares) in pairs
                for column, share in enumerate(ours.probabilities.values())
            ),
            "singles": len(singles),
            "batched": len(batched),
            "answered": sum(answer.status == "ok" for answer in answers),
            "mean_candidates": round(float(np.mean([len(q.candidates) for q in questions])), 1),
            "megabytes": round(megabytes, 1),
            "cores": os.cpu_count(),
            "onednn": os.environ["TF_ENABLE_ONEDNN_OPTS"],
        }
    )


if __name__ == "__main__":
    _command.run(main, Options)
