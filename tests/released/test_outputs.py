"""The JSON fields, batch and score keys and exported signature that programs may rely on."""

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

ACCURACY = "accuracy questions interval data split"
EVALUATION = f"{ACCURACY} calibration_error confident_half_accuracy"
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
    assert has(result, "questions_per_second epochs weights sources warnings workdir")
    assert all(has(result[split], EVALUATION) for split in ("train", "validation", "test"))
    assert has(result["target"], "name synthetic questions trained_on untrainable")
    assert has(result["target"], "duplicates_dropped")
    epoch = json.loads(Path("run/metrics.jsonl").read_text())
    assert has(epoch, "epoch stage in_play questions_seen loss train_accuracy validation_accuracy")

    assert has(printed("evaluate", "--model_dir=run --data=q.jsonl --nodownload"), EVALUATION)
    answer = printed("predict", "--model_dir=run --input=q.jsonl --nodownload")
    assert has(answer, "id answer probabilities evidence status")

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


def test_the_other_commands(printed, tmp_path):
    assert has(printed("baseline", "--data=q.jsonl --method=sw --nodownload"), ACCURACY)
    small = "--nodownload --epochs=1 --target=q.jsonl --jobs=1"
    swept = printed("sweep", f"{small} --grid=embedding_size=2,3")
    assert has(swept, "points best runs validation test synthetic warnings failed report")
    assert has(swept, "best_against_second")
    report = printed("reproduce", "--target=q.jsonl --mctest= --report_only --nodownload")
    assert has(report, "report claims failed")
    (tmp_path / "mill.txt").write_text(
        "Ivo Kask bought the old mill from Mara Lind. The old mill made Ivo Kask rich. "
        "Mara Lind sold the old mill in the spring."
    )
    made = printed("make_questions", "--input=mill.txt --output=made.jsonl")
    assert has(made, "articles empty_articles articles_without_questions questions")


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
