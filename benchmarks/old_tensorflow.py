"""Checks that exports load in older TensorFlows, and answer as in the installed one.

python -m benchmarks.old_tensorflow --saved_model=serving/reader/1 --tensorflow=2.12.1

Each version is installed in a temporary environment, and runs the export in a graph session, as
TF Serving does. The exit status is 1 if any fails.
"""

import dataclasses
import json
import platform
import subprocess
import sys
import tempfile
import venv
from pathlib import Path
from typing import Any

import numpy as np

from launch import _command
from mcmemnet.core.errors import UserError
from mcmemnet.core.options import Options, option

_SERVE_ALONE = Path(__file__).parents[1] / "tests/serving/serve_alone.py"
_TOLERANCE = 1e-4
_NAMES = ["Ivo Kask", "Acme", "Zoë Lind"]
_PASSAGE = "Ivo Kask bought the mill from Acme in 1987. Zoë Lind has run the mill since May."
# Each export is fed those of these inputs that its signature has.
_REQUEST: dict[str, Any] = {
    "passage": [_PASSAGE, _PASSAGE, "The river froze that winter. " * 200 + _PASSAGE, ""],
    "question": ["Who bought the mill?", "___ has run the mill.", "Who sold the mill?", "Who?"],
    "candidates": [_NAMES, _NAMES, [*_NAMES[:2], ""], _NAMES],
}


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    saved_model: tuple[str, ...] = option((), "A version folder. May be repeated.", required=True)
    tensorflow: tuple[str, ...] = option((), "A version to try. May be repeated.", required=True)


def answers(python: str | Path, folder: str) -> dict[str, list[Any]]:
    """Returns the export's outputs by name. Raises CalledProcessError if it doesn't run."""
    as_latin_1 = json.dumps(_REQUEST, ensure_ascii=False).encode().decode("latin-1")
    job = json.dumps({"folders": [folder], "requests": [json.loads(as_latin_1)]})
    done = subprocess.run(
        [python, "-I", _SERVE_ALONE], input=job, capture_output=True, text=True, check=True
    )
    return json.loads(done.stdout)[0][0]


def install(version: str, folder: str) -> Path:
    """Returns the Python of a new environment with that TensorFlow."""
    venv.create(folder, with_pip=True)
    python = Path(folder, "bin/python")
    package = "tensorflow-cpu" if platform.machine() == "x86_64" else "tensorflow"
    pip = [str(python), "-I", "-m", "pip", "install", "--quiet", "--no-compile"]
    if subprocess.run([*pip, f"{package}=={version}"], stdout=sys.stderr).returncode:
        raise UserError(f"{package} {version} can't be installed for this Python.")
    return python


def fault(python: Path, folder: str, expected: dict[str, list[Any]]) -> str:
    """Says what is wrong with the export under that Python, or returns ""."""
    try:
        outputs = answers(python, folder)
    except subprocess.CalledProcessError as error:
        return error.stderr.strip()[-600:] or f"It ended with status {error.returncode}."
    differing = [name for name, values in expected.items() if not _same(outputs[name], values)]
    return f"These outputs differ: {', '.join(differing)}." if differing else ""


def _same(one: list[Any], other: list[Any]) -> bool:
    if np.array(other).dtype.kind == "f" and np.shape(one) == np.shape(other):
        return np.allclose(one, other, rtol=0, atol=_TOLERANCE)
    return one == other


def main(flags: Flags) -> None:
    try:
        expected = {folder: answers(sys.executable, folder) for folder in flags.saved_model}
    except subprocess.CalledProcessError as error:
        raise UserError(f"The installed TensorFlow fails too: {error.stderr[-600:]}") from error
    failed = False
    for version in flags.tensorflow:
        with tempfile.TemporaryDirectory() as environment:
            python = install(version, environment)
            for folder, outputs in expected.items():
                found = fault(python, folder, outputs)
                failed |= bool(found)
                about = {"tensorflow": version, "saved_model": folder, "same": not found}
                _command.print_json(about | ({"fault": found} if found else {}))
    sys.exit(int(failed))


if __name__ == "__main__":
    _command.run(main, Flags)
