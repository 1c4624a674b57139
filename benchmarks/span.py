"""Measures the span reader's F1, with no labels and with some, on questions that people wrote.

python -m benchmarks.span --domains=real-questions --workdir=runs/span --size=0 --size=256

Each folder of --domains has train.json, validation.json and test.json. A run is `launch.train` in
its own process. Results are kept in --workdir, and what is there is not measured again.
"""

import dataclasses
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np

from launch import _command
from mcmemnet.core.options import DataOptions, option
from mcmemnet.data import open_data
from mcmemnet.evaluation.outcomes import Outcomes, percent
from mcmemnet.files import writing
from mcmemnet.models.registry import UNTRAINED
from mcmemnet.questions.own import to_line
from mcmemnet.reading.reader import SpanReader
from mcmemnet.runs.evaluate_reader import evaluate_reader
from mcmemnet.runs.history import History

PRECISION = 0.9


@dataclasses.dataclass(frozen=True, kw_only=True)
class Options(DataOptions):
    domains: str = option("", "The folder of domains.", required=True)
    domain: tuple[str, ...] = option(("sleep", "covid", "policy", "reviews"), "May be repeated.")
    workdir: str = option("", "For the runs and their results.", required=True)
    size: tuple[int, ...] = option((0, 256), "Labels to train on. May be repeated.", least=0)
    seed: tuple[int, ...] = option((0,), "May be repeated.", least=0)
    test_size: int | None = option(None, "Ask only the test questions with the smallest ids.")
    general: str | None = option(None, "A file of general questions, also asked of each run.")
    general_size: int | None = option(None, "Likewise, of that.")
    bfloat16: bool = option(False, "Train with that flag.")
    float32: bool = option(False, "Answer with that flag, and not in 8 bits.")

    @property
    def spec(self) -> Any:
        return UNTRAINED


def sample(options: DataOptions, data: Path, size: int | None, stem: Path) -> tuple[Path, bool]:
    """Copies data with a smaller test split. Also returns whether every passage has the answer."""
    dataset, path = open_data(str(data), options), Path(f"{stem}-{size}.jsonl")
    questions = [
        (split, question)
        for split in dataset.splits
        for question in dataset.questions(split, size if split == "test" else None)
    ]
    if not path.exists():
        writing.write_text(path, "".join(to_line(each, split=split) for split, each in questions))
    return path, not any(question.no_answer for _, question in questions)


def evaluated(options: Options, run: Path | None, data: Path, always: bool) -> Outcomes:
    settings: dict[str, Any] = {
        "always_answer": always,
        "float32": options.float32,
        "data_dir": options.data_dir,
    }
    reader = SpanReader.load(run, **settings) if run else SpanReader.pretrained(**settings)
    # The data names its splits, so no run's history is needed to divide it.
    return evaluate_reader(reader, History.untrained(None), str(data), "test", options)[1]


def trained(options: Options, run: Path, flags: list[str]) -> dict[str, Any]:
    """Trains, and returns what that cost and what became of `--min_precision`."""
    command = [sys.executable, "-m", "launch.train", "--flagfile=span.flags", *flags]
    command += [f"--workdir={run}", "--overwrite", f"--min_precision={PRECISION}"]
    command += [f"--data_dir={options.data_dir}"] * bool(options.data_dir)
    command += ["--bfloat16"] * options.bfloat16
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        raise SystemExit(f"This failed: {' '.join(command)}")
    results = json.loads((run / "results.json").read_text())
    promised = json.loads((run / "run.json").read_text())["calibration"]["least_confidence"] > 0
    return {
        "seconds": round(time.perf_counter() - start),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime),
        "gigabytes": round(usage.ru_maxrss / 1e6, 2),
        "kept_pretrained": results["untrained"]["kept"],
        "promised": promised and {n: results["test"][n] for n in ("coverage", "precision")},
    }


def without_withholding(outcomes: Outcomes) -> np.ndarray:
    """Each question's F1 as it would be without `--min_precision`."""
    return np.where(outcomes.details["offered"], outcomes.details["span_f1"], outcomes.correct)


def measure(options: Options, domain: str, size: int, seed: int, run: Path) -> dict[str, Any]:
    stem = Path(options.workdir, domain)
    data, always = sample(options, Path(options.domains, domain), options.test_size, stem)
    row: dict[str, Any] = {"domain": domain, "labels": size, "seed": seed}
    if size:
        flags = [f"--target={data}", f"--target_size={size}", f"--seed={seed}"]
        row |= trained(options, run, [*flags, f"--always_answer={always}"])
        in_training = Outcomes.load(run / "outcomes" / "test.json")
        row["keras_f1"] = percent(without_withholding(in_training).mean())
    outcomes = evaluated(options, run if size else None, data, always)
    if not size:
        outcomes.save(run / "outcomes" / "test.json")
    row |= {"questions": len(outcomes), "f1": percent(without_withholding(outcomes).mean())}
    if size and options.general:
        stem = Path(options.workdir, "general")
        general, _ = sample(options, Path(options.general), options.general_size, stem)
        asked = evaluated(options, run, general, always=True)
        row["general_f1"] = percent(without_withholding(asked).mean())
    return row


def main(options: Options) -> None:
    for size in options.size:
        for seed in options.seed if size else (0,):
            for domain in options.domain:
                run = Path(options.workdir, f"{domain}-{size}-{seed}")
                if not (kept := run / "measured.json").exists():
                    writing.write_json(kept, measure(options, domain, size, seed, run))
                _command.print_json(json.loads(kept.read_text()))


if __name__ == "__main__":
    _command.run(main, Options)
