"""The JSON fields, files, batch and score keys and exported signature that the manual shows."""

import importlib
import json
from pathlib import Path

import pytest
import tensorflow as tf

import mcmemnet
from launch import _command
from mcmemnet import models
from tests import invented
from tests.released.surface import COMMANDS

STORED_SPAN_RUN = Path(__file__).parents[1] / "stored/format_2/span"
ACCURACY = "accuracy interval"
EVALUATION = f"{ACCURACY} calibration_error"
RUN_FOLDER = (
    "run.flags run.json passages.json vocabulary.json model.keras checkpoint.npz metrics.jsonl "
    "tensorboard outcomes results.json"
)
WORDS = "count row id stem shape rarity"


@pytest.fixture
def printed(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    invented.write(tmp_path / "q.jsonl")

    def run(command, flags):
        module = importlib.import_module(f"launch.{command}")
        _command.run(module.main, getattr(module, COMMANDS[command]), flags.split())
        return json.loads(capsys.readouterr().out.splitlines()[0])

    return run


def has(result, names):
    return set(names.split()) <= set(result)


def test_a_run_from_training_to_export(printed):
    small = "--nodownload --epochs=1 --embedding_size=4"
    result = printed("train", f"{small} --target=q.jsonl --workdir=run")
    assert all(has(result[split], EVALUATION) for split in ("validation", "test"))
    assert has(result, "warnings") and has(
        [path.name for path in Path("run").iterdir()], RUN_FOLDER
    )
    assert has(json.loads(Path("run/metrics.jsonl").read_text()), "in_play loss")

    assert has(printed("evaluate", "--model_dir=run --data=q.jsonl --nodownload"), EVALUATION)
    answer = printed("predict", "--model_dir=run --input=q.jsonl --nodownload")
    assert has(answer, "answer probabilities evidence status")

    exported = printed("export", "--model_dir=run --export_dir=served")
    assert exported["version"] == 1
    served = tf.saved_model.load(exported["saved_model"]).signatures["serving_default"]
    inputs, outputs = (
        {name: (spec.dtype.name, spec.shape.rank) for name, spec in specs.items()}
        for specs in (served.structured_input_signature[1], served.structured_outputs)
    )
    text = ("string", 1)
    assert inputs == {"passage": text, "question": text, "candidates": ("string", 2)}
    texts = dict.fromkeys(("answer", "evidence", "status"), text)
    assert outputs == texts | {"probabilities": ("float32", 2)}


def test_a_baseline(printed):
    assert has(printed("baseline", "--data=q.jsonl --method=sw --nodownload"), ACCURACY)


def test_the_answers_of_a_span_reader_to_a_passage_and_to_a_folder(printed, tmp_path):
    reader = f"--model_dir={STORED_SPAN_RUN} --always_answer --question=Who?"
    answer = printed("predict", f"{reader} --passage=Kask")
    assert has(answer, "answer evidence probabilities start end confidence status")
    Path("mill.txt").write_text("Ivo Kask bought the mill.")
    answer = printed("ask", f"{reader} --documents=mill.txt")
    assert has(answer, "answer evidence confidence status document headings")
    assert has(answer, "sources others nearest")
    assert has(answer["sources"][0], "passage passage_start")


@pytest.mark.parametrize(
    "task, model, axis, entries",
    [
        ("cloze", models.SelfSupervised, "memory", "count row token candidate"),
        ("choice", models.ChoiceReader, "option", f"{WORDS} candidate"),
    ],
)
def test_the_keys_of_a_batch_and_of_its_scores(task, model, axis, entries):
    data, vocabulary = mcmemnet.as_dataset(invented.questions(2), task=task)
    batch, label = next(iter(data))
    axes = {
        "token": f"{WORDS} sentence start end",
        "query": f"{WORDS} start end",
        "candidate": "count row column text",
        axis: entries,
    }
    assert {f"{axis}_{name}" for axis in axes for name in axes[axis].split()} <= set(batch)
    assert has(batch, "blank status passage question") and set(label) == {"candidate_logits"}
    scores = model(len(vocabulary), embedding_size=2)(batch)
    assert has(scores, "candidate_logits memory_logits memory_candidate memory_span")
