"""What docs/extending.md promises of the code's layout, beyond what import-linter checks."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import tensorflow as tf

import mcmemnet
from mcmemnet.models.registry import SPECS
from mcmemnet.tasks import TASKS
from tests import invented

PACKAGE = Path(mcmemnet.__file__).parent
THREE_COMMANDS = """
import runpy, sys
for line in (
    "train --model=toy --reach=2 --target=q.jsonl --workdir=run --nodownload",
    "predict --model_dir=run --input=q.jsonl --split=test --nodownload",
    "export --model_dir=run --export_dir=served",
):
    sys.argv = line.split()
    runpy.run_module(f"launch.{sys.argv[0]}", run_name="__main__")
"""
ONE_QUESTION = """
import gc, json, sys
from launch import _command, predict
before = list(sys.modules)
_command.run(predict.main, predict.Flags)
print(json.dumps(before), json.dumps(list(sys.modules)), sep="\\n")
import matplotlib, scipy.signal  # They were hidden only from Keras.
assert gc.isenabled()
"""


@pytest.mark.slow
def test_a_folder_and_one_line_add_a_model_with_its_own_flag_and_optimiser(tmp_path):
    readers = shutil.copytree(PACKAGE, tmp_path / "mcmemnet") / "models"
    shutil.copytree(Path(__file__).with_name("toy"), readers / "toy")
    registry = readers / "registry.py"
    registry.write_text(re.sub(r"(_FOLDERS = .*)\)", r'\1, "toy")', registry.read_text()))
    invented.write(tmp_path / "q.jsonl")
    done = subprocess.run(
        [sys.executable, "-c", THREE_COMMANDS], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-2000:]

    optimiser, *lines = done.stdout.splitlines()
    results, *answers, exported = map(json.loads, lines)
    assert optimiser == "Adagrad at 2.0 for 4 steps"
    assert (results["weights"], results["test"]["accuracy"]) == (5, 100)
    asked = invented.questions(10, "test")
    assert [line["answer"] for line in answers] == [question.answer for question in asked]
    served = tf.saved_model.load(tmp_path / exported["saved_model"]).signatures["serving_default"]
    request = {name: [getattr(asked[0], name)] for name in ("passage", "question", "candidates")}
    answer = served(**{name: tf.constant(texts) for name, texts in request.items()})["answer"]
    assert answer.numpy().tolist() == [asked[0].answer.encode()]


@pytest.mark.slow
def test_answering_imports_nothing_of_training(trained_run):
    program = (
        "import sys, mcmemnet; mcmemnet.Reader.load(sys.argv[1]).answer('Ann met Bo.', 'Who?');"
        "print([name for name in sys.modules if name.startswith('mcmemnet.training')])"
    )
    command = [sys.executable, "-c", program, trained_run("self_supervised")]
    assert subprocess.check_output(command, text=True) == "[]\n"


@pytest.mark.slow
def test_one_question_is_answered_without_what_it_does_not_need(trained_run):
    asked = "--passage=Ann met Bo.", "--question=Who met Bo?"
    command = [sys.executable, "-c", ONE_QUESTION, f"--model_dir={trained_run('match')}", *asked]
    answer, before, after = map(json.loads, subprocess.check_output(command).splitlines())
    assert answer["answer"] in ("Ann", "Bo")
    assert not {"keras", "scipy.special", "tensorflow"} & set(before)
    unneeded = "jinja2 matplotlib mcmemnet.training scipy.signal scipy.stats tensorflow_datasets"
    assert not set(unneeded.split()) & set(after)


@pytest.mark.parametrize("home, names", [("tasks", TASKS), ("models", SPECS)])
def test_nothing_outside_their_folder_compares_with_the_name_of_a_task_or_a_model(home, names):
    name = f'"(?:{"|".join(names)})"'
    comparison = re.compile(rf"(?:[=!]=|\bin) \(?{name}|{name} (?:[=!]=|in\b)")
    homonym = re.compile(r"\b(kind|tag) (==|in) ")  # A column may be a choice, and HTML has spans.
    found = [
        f"{path.relative_to(PACKAGE.parent)}: {line.strip()}"
        for folder in (PACKAGE, PACKAGE.parent / "launch")
        for path in folder.rglob("*.py")
        if PACKAGE / home not in path.parents
        for line in path.read_text("utf-8").splitlines()
        if comparison.search(line) and not homonym.search(line)
    ]
    assert found == []
