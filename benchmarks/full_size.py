"""Times training, and measures its peak memory, on made-up archives of the official size.

python -m benchmarks.full_size --folder=/tmp/full --part=cold

cold: cnn55k.flags through TFDS, with nothing prepared.
epoch: one epoch of each model on all the CNN questions. Only the first model has to encode them.
growth: an epoch from cold on 2,000 questions, on ten times as many, and on ten times the length.
"""

import dataclasses
import json
import tempfile
from pathlib import Path
from typing import Any

from benchmarks import _archives
from benchmarks._archives import CNN, DAILY_MAIL, Shape
from benchmarks._checkouts import OWN, Checkout
from launch import _command
from mcmemnet.core.options import Options, option

_PARTS = ("archives", "cold", "epoch", "growth")


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    folder: str = option("", "For the archives, which are made once, and caches.", required=True)
    part: tuple[str, ...] = option(_PARTS, "What to run. May be repeated.", choices=_PARTS)
    model: tuple[str, ...] = option(
        ("self_supervised", "end_to_end", "match"), "For epoch and growth. May be repeated."
    )
    shrink: int = option(1, "Divide the number of questions by this, for a trial.", least=1)
    checkout: str | None = option(None, "Time the code in this folder, such as an earlier commit.")


def archive(flags: Flags, shape: Shape, subfolder: str = "official") -> Path:
    path = Path(flags.folder, f"{subfolder}-by-{flags.shrink}", f"{shape.name}.tgz")
    if not path.exists():
        train, validation, test = (max(8, count // flags.shrink) for count in shape.questions)
        _archives.write(path, shape._replace(questions=(train, validation, test)))
    return path


def measure(flags: Flags, *arguments: str) -> dict[str, Any]:
    """Runs `launch.train` in a new process. Without a `--data_dir` among them, it starts cold."""
    with tempfile.TemporaryDirectory(dir=flags.folder) as scratch:
        folders = f"--workdir={scratch}/run", f"--data_dir={scratch}/data"
        checkout = Checkout(flags.checkout or OWN, flags.folder)
        measured = checkout.measure("launch.train", "--nodownload", *folders, *arguments)
        results = json.loads(Path(scratch, "run", "results.json").read_text())
    return {
        "questions": results["target"]["trained_on"],
        "weights": results["weights"],
        **measured,
        "test_accuracy": results["test"]["accuracy"],
        "questions_per_second": results["questions_per_second"],
    }


def cold(flags: Flags) -> None:
    given = ["--flagfile=cnn55k.flags", f"--manual_dir={archive(flags, CNN).parent}"]
    if flags.shrink > 1:  # The subsets may not fit.
        given += ["--target=cnn_qa/full", "--source=dailymail_qa/full"]
    _command.print_json({"part": "cold", **measure(flags, *given)})


def epoch(flags: Flags, model: str) -> None:
    given = f"--target={archive(flags, CNN)}", f"--data_dir={flags.folder}/data"
    measured = measure(flags, f"--model={model}", "--epochs=1", *given)
    _command.print_json({"part": "epoch", "model": model, **measured})


def growth(flags: Flags, model: str) -> None:
    base = CNN._replace(questions=(2_000, 100, 100))
    shapes = {
        "base": base,
        "questions": base._replace(questions=(20_000, 1_000, 1_000)),
        "length": base._replace(tokens=10 * base.tokens),
    }
    runs = {}
    for name, shape in shapes.items():
        target = f"--target={archive(flags, shape, name)}"
        run = runs[name] = measure(flags, f"--model={model}", "--epochs=1", target)
        # The whole command's time flatters the ratio, since much of it is start-up.
        run["training_seconds"] = round(run["questions"] / run["questions_per_second"], 3)
        times = ("seconds", "training_seconds")
        ratios = {f"{key}_ratio": round(run[key] / runs["base"][key], 1) for key in times}
        _command.print_json({"part": f"growth: {name}", "model": model, **run, **ratios})


def main(flags: Flags) -> None:
    flags = dataclasses.replace(flags, folder=str(Path(flags.folder).absolute()))
    if {"archives", "cold"} & set(flags.part):
        for shape in (CNN, DAILY_MAIL):
            archive(flags, shape)
    if "cold" in flags.part:
        cold(flags)
    for part in (epoch, growth):
        for model in flags.model if part.__name__ in flags.part else ():
            part(flags, model)


if __name__ == "__main__":
    _command.run(main, Flags)
