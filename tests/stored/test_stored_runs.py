"""Run folders that releases wrote. Every later release must open them, whole."""

import json
import shutil
from pathlib import Path

import pytest

import mcmemnet
from mcmemnet.core.options import DataOptions
from mcmemnet.run_files import manifest
from mcmemnet.runs.config import Config
from mcmemnet.runs.evaluate import evaluate
from mcmemnet.runs.graph_reader import GraphReader
from mcmemnet.runs.trained import Trained
from tests import invented, tiny_encoder

HERE = Path(__file__).parent
RUNS = sorted(path.parent for path in HERE.glob("format_*/*/run.json"))
FORMATS = sorted({folder.parent for folder in RUNS})


def test_each_model_and_each_format_has_a_stored_run():
    models = Config.__dataclass_fields__["model"].metadata["choices"]
    assert set(models) <= {folder.name for folder in RUNS}
    assert len(FORMATS) == manifest.FORMAT


def test_a_stored_run_keeps_what_its_labels_taught_the_search():
    lesson = ("Who rang the bells?", "tower.txt", "Ivo rang them.")
    assert mcmemnet.Reader.load(HERE / "format_3" / "span").lessons == (lesson,)


@pytest.mark.parametrize("folder", RUNS, ids=lambda folder: str(folder.relative_to(HERE)))
@pytest.mark.parametrize("trace", [True, False], ids=["traced", "op by op"])
def test_a_stored_run_answers_as_it_did(folder, trace):
    stored = json.loads((folder.parent / "answers.json").read_text())[folder.name]
    reader = GraphReader(Trained.load(folder), trace=trace)
    answers = reader.answer_all(invented.questions(3, "test"))
    for answer, probabilities in zip(answers, stored, strict=True):
        assert answer.probabilities == pytest.approx(probabilities, rel=1e-3, abs=1e-7)


@pytest.mark.parametrize("stored", ["format_1", "format_2"])
def test_a_stored_run_is_compared_resumed_and_fine_tuned(stored, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(HERE / stored, tmp_path / "copy"))
    folder = Path("self_supervised")
    results, before = json.loads((folder / "results.json").read_text()), Trained.load(folder)
    summary, outcomes = evaluate(before, "questions.jsonl", "test", DataOptions(download=False))
    assert summary["accuracy"] == results["test"]["accuracy"]
    assert mcmemnet.compare(folder, outcomes).difference == 0

    (folder / "results.json").unlink()
    resumed = mcmemnet.train(Config(**before.manifest.flags, workdir=folder, download=False))
    assert invented.same_weights(resumed.model, before.model)
    tuned = Config(target="questions.jsonl", init_from=folder, epochs=1, download=False)
    assert not invented.same_weights(mcmemnet.train(tuned).model, before.model)


def test_a_span_run_of_format_2_goes_on_with_its_own_gate(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(HERE / "format_2", tmp_path / "copy"))
    folder = Path("span")
    tiny_encoder.write(Path("span_encoder"), "roberta", answer_head=True, layers=2)
    before = Trained.load(folder)
    (folder / "results.json").unlink()
    resumed = mcmemnet.train(Config(**before.manifest.flags, workdir=folder, download=False))
    assert invented.same_weights(resumed.model, before.model)
    assert resumed.model.familiarity.length_power == before.model.familiarity.length_power == 0
