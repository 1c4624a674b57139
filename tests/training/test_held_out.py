"""A passage keeps its split for good, and a score on training passages says so."""

import json
import shutil

import pytest

import mcmemnet
from mcmemnet.core.options import DataOptions
from mcmemnet.data import open_data
from mcmemnet.data.making import from_articles
from mcmemnet.run_files.manifest import Manifest
from mcmemnet.run_files.passages import Passages
from mcmemnet.runs.evaluate import evaluate
from mcmemnet.runs.history import History
from mcmemnet.runs.trained import Trained
from mcmemnet.training.inputs import Inputs
from tests import invented

OPTIONS = DataOptions(download=False)
FIRST, ADDED, OTHER = (invented.questions(40, name) for name in ("first", "added", "other"))


def config(folder, **settings):
    return invented.config(folder, **{"target": folder / "first.jsonl", "epochs": 1} | settings)


def ids(dataset):
    return {
        split: {question.id for question in dataset.questions(split)} for split in dataset.splits
    }


def domains(config):
    return Inputs(config).domains


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Holds a run on first.jsonl with --split_seed=3, and that file grown and turned around."""
    folder = tmp_path_factory.mktemp("held_out")
    for name, questions in {"first": FIRST, "grown": ADDED + FIRST[::-1], "other": OTHER}.items():
        invented.source(folder / f"{name}.jsonl", questions)
    source = {"source": folder / "other.jsonl", "transfer": "joint"}
    mcmemnet.train(config(folder, split_seed=3, **source))
    return folder


def as_format_1(folder, copy, finished):
    """Copies the run without the record of passages, which format 1 lacked."""
    lacking = ["passages.json"] + ([] if finished else ["results.json", "outcomes"])
    return shutil.copytree(folder / "run", copy, ignore=shutil.ignore_patterns(*lacking))


@pytest.mark.parametrize("format_1", [False, True])
def test_a_renamed_and_grown_copy_keeps_the_splits(folder, tmp_path, format_1):
    run = Trained.load(as_format_1(folder, tmp_path / "run", True) if format_1 else folder / "run")
    first = ids(open_data(str(folder / "first.jsonl"), DataOptions(split_seed=3)))
    grown = ids(run.history.open(str(folder / "grown.jsonl"), OPTIONS))
    assert all(first[split] <= grown[split] for split in first)
    assert ids(open_data(str(folder / "grown.jsonl"), OPTIONS))["test"] & first["train"]


def test_a_score_on_training_passages_says_how_many(folder, caplog):
    run, results = (
        Trained.load(folder / "run"),
        json.loads((folder / "run/results.json").read_text()),
    )
    assert "seen_in_training" not in results["test"]
    summary, _ = evaluate(run, str(folder / "grown.jsonl"), "all", OPTIONS)
    trained_on = results["target"]["trained_on"]
    assert summary["seen_in_training"] == trained_on
    assert summary["warnings"][-1].startswith(f"{trained_on} of the 80 questions")
    assert summary["warnings"][-1] in caplog.text


def test_fine_tuning_keeps_the_splits_and_remembers_what_was_trained_on(folder, tmp_path):
    tuning = {"init_from": folder / "run", "workdir": tmp_path / "tuned"}
    before = Trained.load(folder / "run").history.passages
    after = domains(config(folder, target=folder / "grown.jsonl", **tuning))
    assert before.splits.items() < after.passages.splits.items() and after.passages.seed == 3
    assert before.trained_on < after.passages.trained_on
    assert not any("was trained on" in warning for warning in after.warnings)

    on_the_source = domains(config(folder, target=folder / "other.jsonl", **tuning))
    tested = len(on_the_source.held_out["test"])
    assert on_the_source.warnings[-1].startswith(f"{tested} of the {tested} questions")


def test_fine_tuning_on_training_passages_alone_is_validated_with_a_warning(folder, tmp_path):
    first = open_data(str(folder / "first.jsonl"), DataOptions(split_seed=3))
    target = invented.source(tmp_path / "part.jsonl", list(first.questions("train")))
    tuned = domains(config(folder, target=target, init_from=folder / "run", workdir=tmp_path / "t"))
    assert "was trained on" in tuned.warnings[-1]


def test_an_interrupted_run_of_format_1_goes_on_with_its_own_splits(folder, tmp_path):
    workdir = as_format_1(folder, tmp_path / "run", finished=False)
    resumed = domains(config(folder, split_seed=3, workdir=workdir))
    first = open_data(str(folder / "first.jsonl"), DataOptions(split_seed=3))
    assert set(resumed.held_out["test"].ids) == ids(first.divided_by_rank())["test"]
    assert set(resumed.held_out["test"].ids) != ids(first)["test"]
    assert resumed.fingerprints == [first.fingerprint]


def test_an_interrupted_run_keeps_the_questions_that_its_release_made(tmp_path, monkeypatch):
    text = "Oren Dahl built the long pier. Zoë Brandt likes the long pier. Oren Dahl sold the pier."
    (tmp_path / "pier.txt").write_text(text)
    then = open_data(str(tmp_path / "pier.txt"), OPTIONS)
    monkeypatch.setattr(from_articles, "code_version", lambda: "later")
    monkeypatch.setattr(from_articles, "passage_key", lambda text: "another")
    now = open_data(str(tmp_path / "pier.txt"), OPTIONS)
    described = Manifest(
        task="cloze", flags={"split_seed": 0}, data=[then.fingerprint], terms=[], environment={}
    )
    restored = History(described, Passages()).restore(now)
    assert restored.fingerprint == then.fingerprint != now.fingerprint


def test_a_flag_about_files_that_has_no_effect_is_warned_of(folder, tmp_path, caplog):
    domains(invented.config(tmp_path, split_seed=2))
    assert "--split_seed has no effect" in caplog.text
