"""`launch.train` and `launch.evaluate`."""

import json
import subprocess
import sys

import numpy as np
import pytest

from launch import _command, _flags, evaluate, train
from mcmemnet import Config
from mcmemnet.runs.trained import Trained
from mcmemnet.text.vocabulary import FIRST_WORD
from mcmemnet.training.steps import Losses
from tests import invented

SMALL = "--target=q.jsonl --workdir=run --epochs=2 --embedding_size=4 --min_count=1"
SOURCE = "--source=source.jsonl --transfer"


@pytest.fixture(autouse=True)
def _in_a_folder_of_questions(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    invented.write(tmp_path / "q.jsonl")
    invented.source(tmp_path / "source.jsonl")


@pytest.fixture
def command(capsys):
    def run(module, flags):
        options = Config if module is train else module.Flags
        _command.run(module.main, options, ["--nodownload", *flags.split()])
        return json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def refusal(command, capsys):
    def run(module, flags):
        with pytest.raises(SystemExit) as stopped:
            command(module, flags)
        printed = capsys.readouterr()
        assert (stopped.value.code, printed.out) == (2, "")
        return printed.err

    return run


# For each epoch: (target questions, their weight, source questions, their weight).
TABLE_2 = {
    "MemNN": ("", [(40, 1, 0, 0)] * 2),
    "CIT": ("--chapters=2", [(20, 1, 0, 0), (40, 1, 0, 0)]),
    "SrcOnly": (f"{SOURCE}=source_only", [(0, 0, 80, 2)] * 2),
    "Pre-train": (f"{SOURCE}=pretrain", [(0, 0, 80, 1)] * 2 + [(40, 1, 0, 0)] * 2),
    "Jo-train": (f"{SOURCE}=joint", [(40, 1, 80, 1)] * 2),
    "CIT+Jo-train": (f"{SOURCE}=joint --chapters=2", [(20, 1, 40, 1), (40, 1, 80, 1)]),
    "W+Jo-train": (f"{SOURCE}=weighted --gamma=0.75", [(40, 1.5, 80, 0.25)] * 2),
    "W+CIT+Jo-train": (f"{SOURCE}=weighted --chapters=2", [(20, 1, 40, 0.5), (40, 1, 80, 0.5)]),
}


@pytest.mark.parametrize(("flags", "expected"), TABLE_2.values(), ids=TABLE_2)
def test_each_regime_of_table_2(command, monkeypatch, flags, expected):
    epochs, chunk = [], Losses.chunk

    def recorded(losses, rows, weights):
        target, source = weights[rows < 40], weights[rows >= 40]
        if len(rows):  # An empty chunk warms the graph up.
            epochs.append((len(target), target.max(initial=0), len(source), source.max(initial=0)))
        return chunk(losses, rows, weights)

    monkeypatch.setattr(Losses, "chunk", recorded)
    results = command(train, f"{SMALL} {flags}")
    assert epochs == expected
    assert [results[split]["questions"] for split in ("train", "validation", "test")] == [
        40,
        12,
        10,
    ]
    given = _flags.parse(Config, f"{SMALL} {flags}".split())
    again = _flags.parse(Config, ["--flagfile=run/run.flags"])
    assert again.flags == given.flags and again.given.isdisjoint(again.without_effect())


def test_the_word2vec_regime_starts_from_the_vectors(command, refusal, tmp_path):
    (tmp_path / "v.txt").write_text("2 3\nbells 1 2 3\nfigs 4 5 6\n")
    flags = f"{SMALL} --word_vectors=v.txt --learning_rate=1e-12"
    assert "vectors of 3 numbers, but --embedding_size is 4" in refusal(train, flags)
    command(train, flags.replace("--embedding_size=4", ""))
    run = Trained.load("run")
    rows = dict(zip(run.vocabulary.words, run.model.a.by_slot()[0, FIRST_WORD:], strict=True))
    np.testing.assert_allclose([rows["bells"], rows["figs"]], [[1, 2, 3], [4, 5, 6]], rtol=1e-5)
    assert 1 <= rows["goats"].min() < rows["goats"].max() <= 6


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--target=", "--target is required"),
        ("--epoch=3", "Did you mean: epochs"),
        ("--epochs=many", "--epochs=many"),
        ("extra", "'extra' is not a flag"),
        ("--model=lstm", "--model must be one of"),
        ("--batch_size=0", "--batch_size must be at least 1"),
        (f"{SOURCE}=joint --gamma=nan", "--gamma must be at least 0 and at most 1"),
        ("--max_norm=inf", "--max_norm must be a finite number"),
        ("--gamma=0.3", "--gamma has no effect with --transfer=none"),
        ("--source=source.jsonl", "--source has no effect"),
        ("--transfer=joint", "needs --source"),
        ("--hops=2", "--hops has no effect with --model=self_supervised"),
        ("--chapters=3", "at least one epoch a chapter"),
        ("--flagfile=missing.flags", "demo.flags"),
        ("--init_from=missing", "missing is not a run folder"),
        ("--target=missing.csv", "no file, folder or dataset named 'missing.csv'"),
        ("--target_size=41", "41 were asked for"),
        ("--workdir=q.jsonl", "is a file"),
        ("--word_vectors=missing.txt", "missing.txt"),
    ],
)
def test_a_mistake_exits_with_status_2_and_leaves_no_run(refusal, tmp_path, flags, message):
    assert message in refusal(train, f"{SMALL} {flags}")
    assert not (tmp_path / "run").exists()


def test_later_flags_win_and_may_leave_a_flag_files_values_unused():
    later = ["--model=match", "--transfer=none", "--chapters=1"]
    config = _flags.parse(Config, ["--flagfile=demo.flags", *later])
    assert (config.model, config.source, config.chapters) == ("match", (), 1)
    assert config.target == "demo_news/target"


@pytest.mark.parametrize(
    "flag, warning",
    [
        ("--self_questions=2", "--self_questions has no effect without --source=self."),
        ("--order=random", "--order has no effect with one chapter. Set --chapters."),
        ("--gamma=0.5", "--gamma has no effect with --transfer=none."),
        ("--hops=1", "--hops has no effect with --model=self_supervised."),
        ("--self_questions=2 --source=self --transfer=joint", ""),
    ],
)
def test_a_flag_that_is_given_in_vain_gets_a_warning(caplog, flag, warning):
    _flags.parse(Config, f"{SMALL} {flag}".split()).warn_of_ignored()
    assert "".join(caplog.messages) == warning


def test_a_flag_file_here_wins_over_one_that_ships(tmp_path):
    (tmp_path / "demo.flags").write_bytes(b"\xef\xbb\xbf# Mine\r\n\r\n --target=my data.csv \r\n")
    assert _flags.parse(Config, ["--flagfile=demo.flags"]).target == "my data.csv"


def test_the_default_folder_follows_the_flags_that_bear_on_results():
    def folder(**settings):
        return Config(target="../data/q.csv", **settings).folder

    assert folder().parent.name == "runs"
    assert folder() == folder(overwrite=True, data_dir="elsewhere") != folder(seed=1)


@pytest.mark.slow
def test_a_flag_error_does_not_wait_for_tensorflow(pytestconfig):
    command = [sys.executable, "-X", "importtime", "-m", "launch.train", "--target=x", "--hops=2"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=pytestconfig.rootpath)
    assert done.returncode == 2 and "Error: --hops has no effect" in done.stderr
    assert "tensorflow" not in done.stderr and "Traceback" not in done.stderr


def test_evaluate_repeats_the_runs_results(command, trained_run):
    folder = trained_run("self_supervised")
    results = json.loads((folder / "results.json").read_text())
    assert command(evaluate, f"--model_dir={folder} --data=demo_news/target") == results["test"]
    assert results["test"]["synthetic"]
    assert command(evaluate, f"--model_dir={folder} --data=q.jsonl --split=all")["questions"] == 62


def test_evaluate_divides_a_file_as_training_did(command):
    results = command(train, f"{SMALL} --target=source.jsonl --split_seed=7")
    assert command(evaluate, "--model_dir=run --data=source.jsonl") == results["test"]


def test_mistakes_in_evaluate(refusal, trained_run, tmp_path):
    unanswered = [invented.changed(question, answer="") for question in invented.questions(12)]
    invented.source(tmp_path / "unanswered.jsonl", unanswered)
    (tmp_path / "broken.jsonl").write_text((tmp_path / "q.jsonl").read_text() + "{\n")
    for flags, message in [
        ("", "--data is required"),
        ("--data=q.jsonl --split=dev", "--split must be one of"),
        ("--data=q.jsonl --model_dir=.", "is not a run folder"),
        ("--data=unanswered.jsonl", "Use launch.predict"),
        ("--data=broken.jsonl", "broken.jsonl, line 63"),
    ]:
        assert message in refusal(evaluate, f"--model_dir={trained_run('self_supervised')} {flags}")
