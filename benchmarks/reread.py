"""Measures a trained rereader: its threshold, its loss on markers, and its speed beside Flan-T5.

python -m benchmarks.reread --model_dir=runs/reread --data=cnn.tgz --sample=deepmind-sample/cnn.tgz

threshold: accuracy on the validation split of --data against answers a second, with a plot.
sample: accuracy on all of --sample, with real names and with markers.
flan_t5: accuracy and speed of Flan-T5-base, the rereader and each --beside on the same questions.
"""

import dataclasses
import json
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib import ticker
from matplotlib.figure import Figure

from benchmarks.own_text import with_names
from launch import _command
from mcmemnet.core.options import DataOptions, option
from mcmemnet.core.question import Question
from mcmemnet.data import open_data

_PARTS = ("threshold", "sample", "flan_t5")
_THRESHOLDS = (0.0, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Options(DataOptions):
    model_dir: str = option("", "The rereader's run folder.", required=True)
    first_hop: str | None = option(None, "Its --init_from, if it had one.")
    beside: tuple[str, ...] = option((), "Another run for flan_t5. May be repeated.")
    data: str = option("", "For threshold.")
    sample: str = option("", "Questions with markers, and the names behind those.")
    part: tuple[str, ...] = option(_PARTS, "What to run. May be repeated.", choices=_PARTS)
    timed: int = option(256, "Questions on which one of our models is timed.", least=1)
    asked: int = option(50, "Questions for Flan-T5.", least=1)
    torch_python: str = option("python", "An interpreter with PyTorch and Transformers.")
    bfloat16: bool = option(False, "In sample and flan_t5, the rereader and Flan-T5 use that.")
    plot: str = option("threshold.png", "Where the plot goes.")


def answered(
    folder: str, questions: Sequence[Question], below: float | None = None, bfloat16: bool = False
) -> tuple[np.ndarray, np.ndarray, float]:
    """Returns whether each answer is right, its probability, and the answers a second."""
    from mcmemnet.reader import Reader

    reader = Reader.load(folder, reread_below=below, bfloat16=bfloat16)
    reader.answer("Ann and Bo met.", "___ met.", ["Ann", "Bo"])
    start = time.perf_counter()
    answers = list(reader.answer_all(questions))
    speed = len(answers) / (time.perf_counter() - start)
    chances = [max(answer.probabilities.values(), default=0) for answer in answers]
    return np.array([bool(answer.correct) for answer in answers]), np.array(chances), speed


def spread(questions: Sequence[Question], size: int) -> list[Question]:
    return [questions[at] for at in np.random.default_rng(0).permutation(len(questions))[:size]]


def threshold(options: Options) -> None:
    """Rereads nothing and everything. Any threshold gives each question one of the two answers."""
    folder = options.model_dir
    questions = list(open_data(options.data, options).questions("validation"))
    _, confidence, _ = answered(options.first_hop or f"{folder}/first_hop", questions)
    first, second = (answered(folder, questions, below)[0] for below in (0.0, 1.0))
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes, points = figure.subplots(), []
    for below in _THRESHOLDS:
        reread = (confidence < below) | (below == 1)
        speed = answered(folder, spread(questions, options.timed), below)[2]
        points.append((speed, 100 * np.where(reread, second, first).mean()))
        axes.annotate(f"{below:g}", points[-1], xytext=(5, 5), textcoords="offset points")
        figures = {"reread": 100 * reread.mean(), "validation": points[-1][1], "speed": speed}
        _command.print_json({"below": below} | {k: round(v, 2) for k, v in figures.items()})
    axes.plot(*zip(*points, strict=True), "o-", color="#0072b2")
    axes.set(xscale="log", xlabel="Answers a second", ylabel="Validation accuracy (%)")
    axes.xaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set(major_formatter="{x:g}", minor_formatter=ticker.NullFormatter())
    name = "/".join(Path(options.data).parts[-2:])
    axes.set_title(f"{name}, for each --reread_below", parse_math=False)
    axes.grid(alpha=0.25, which="both")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(options.plot, dpi=120)


def sample(options: Options) -> None:
    named = list(open_data(options.sample, options).questions("all"))
    marked = [dataclasses.replace(question, names={}) for question in named]
    for form, questions in {"real names": named, "markers": marked}.items():
        right, _, _ = answered(options.model_dir, questions, bfloat16=options.bfloat16)
        accuracy = round(100 * right.mean(), 2)
        _command.print_json({"form": form, "accuracy": accuracy, "questions": len(questions)})


def flan_t5(options: Options) -> None:
    every = list(open_data(options.sample, options).questions("all"))
    questions = spread(every, max(options.asked, options.timed))
    named = list(map(with_names, questions[: options.asked]))
    lines = [
        {
            "passage": each.passage,
            "question": each.question.replace("@placeholder", "___"),
            "candidates": each.candidates,
        }
        for each in named
    ]
    command = [options.torch_python, str(Path(__file__).parent / "peers" / "flan_t5.py")]
    command += ["bfloat16"] * options.bfloat16
    given = "\n".join(map(json.dumps, lines))
    printed = subprocess.run(command, input=given, stdout=subprocess.PIPE, text=True, check=True)
    peer = json.loads(printed.stdout)
    right = [a.lower() == q.answer.lower() for a, q in zip(peer.pop("answers"), named, strict=True)]
    its_speed = len(named) / peer["seconds"]
    _command.print_json(peer)
    rows = {
        "Flan-T5-base": (np.array(right), None, its_speed),
        options.model_dir: answered(options.model_dir, questions, bfloat16=options.bfloat16),
        **{run: answered(run, questions) for run in options.beside},
    }
    for model, (correct, _, speed) in rows.items():
        accuracy = 100 * correct[: options.asked].mean()
        figures = {"accuracy": accuracy, "speed": speed, "ratio": speed / its_speed}
        _command.print_json({"model": model} | {k: round(v, 2) for k, v in figures.items()})


def main(options: Options) -> None:
    for name in options.part:
        {"threshold": threshold, "sample": sample, "flan_t5": flan_t5}[name](options)


if __name__ == "__main__":
    _command.run(main, Options)
