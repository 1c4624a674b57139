import dataclasses
import json
import os
import shutil
import sys

import pytest

from launch import _command, evaluate, predict
from mcmemnet.core.options import DataOptions
from mcmemnet.data import open_data
from mcmemnet.run_files import manifest


def run(folder, *flags):
    _command.run(predict.main, predict.Flags, [f"--model_dir={folder}", "--nodownload", *flags])


@pytest.mark.parametrize("typed", [["Ivo Kask, Mia"], ["Ivo Kask | Mia|"], ["Ivo Kask", "Mia"]])
def test_candidates_as_they_are_typed(typed):
    flags = predict.Flags(model_dir="m", passage="p", question="q", candidates=typed)
    assert flags.typed_question("").candidates == ("Ivo Kask", "Mia")


def test_one_question(plain_folder, tmp_path, capsys):
    (tmp_path / "terms.txt").write_text("mill\n")
    passage = "--passage=It rained. Then Mia sold the mill."
    run(plain_folder, passage, "--question=What was sold?", f"--terms={tmp_path}/terms.txt")
    assert json.loads(capsys.readouterr().out) == {
        "id": "1",
        "answer": "mill",
        "probabilities": pytest.approx({"Mia": 0.37754, "mill": 0.62246}, abs=1e-5),
        "evidence": "Then Mia sold the mill.",
        "status": "ok",
    }


def test_predict_is_as_accurate_as_evaluate(trained_run, tmp_path, capsys):
    folder, page = trained_run("self_supervised"), tmp_path / "page.html"
    flags = [f"--model_dir={folder}", "--data=demo_news/target", "--nodownload"]
    _command.run(evaluate.main, evaluate.Flags, flags)
    right = round(json.loads(capsys.readouterr().out)["accuracy"] * 3)
    run(folder, "--input=demo_news/target", "--split=test", f"--html={page}")
    ids = [json.loads(line)["id"] for line in capsys.readouterr().out.splitlines()]
    assert len(set(ids)) == 300
    assert f"Right: {right} of the 300" in page.read_text("utf-8")
    assert "questions are synthetic" in page.read_text("utf-8")


def test_the_page_is_whole_when_nobody_reads_the_output(plain_folder, tmp_path, monkeypatch):
    def closed_pipe():
        reading, writing = os.pipe()
        os.close(reading)
        return os.fdopen(writing, "w", buffering=1)

    page = tmp_path / "page.html"
    with closed_pipe() as out, closed_pipe() as err, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", out)
        patch.setattr(sys, "stderr", err)
        run(plain_folder, "--input=demo_news/target", "--split=test", "--limit=5", f"--html={page}")
    assert "of the 5" in page.read_text("utf-8")


def test_a_runs_own_target_is_divided_as_in_training(plain_folder, tmp_path, capsys):
    path, folder = tmp_path / "faq.csv", shutil.copytree(plain_folder, tmp_path / "run")
    path.write_text("passage,question\n" + "".join(f"Then Bo won {n}.,Who?\n" for n in range(30)))
    trained, default = (open_data(str(path), DataOptions(split_seed=seed)) for seed in (7, 0))
    dataclasses.replace(manifest.read(folder), data=[trained.fingerprint]).write(folder)
    trained = trained.divided_by_rank()  # The folder lists no passages, like one of format 1.
    run(folder, f"--input={path}", "--split=test")
    ids = [json.loads(line)["id"] for line in capsys.readouterr().out.splitlines()]
    assert ids == [question.id for question in trained.questions("test")]
    assert ids != [question.id for question in default.questions("test")]


def test_a_row_without_a_passage_or_a_question_gets_a_status(plain_folder, tmp_path, capsys):
    (tmp_path / "q.csv").write_text(
        "passage,question\nThen Bo won.,Who won?\n,Who?\nSo Al left.,\n"
    )
    run(plain_folder, f"--input={tmp_path / 'q.csv'}")
    out, err = capsys.readouterr()
    statuses = [json.loads(line)["status"] for line in out.splitlines()]
    assert statuses == ["ok", "no_candidate", "no_blank"] and "an empty passage" in err


def test_the_page_never_replaces_an_input(plain_folder, tmp_path, capsys):
    terms = tmp_path / "terms.html"
    terms.write_text("zetamol")
    with pytest.raises(SystemExit):
        run(plain_folder, "--passage=a", "--question=b", f"--terms={terms}", f"--html={terms}")
    assert "which --terms reads" in capsys.readouterr().err and terms.read_text() == "zetamol"


def test_text_has_real_names_and_says_that_it_is_synthetic(plain_folder, capsys):
    run(plain_folder, "--input=demo_news/target", "--split=test", "--limit=3", "--format=text")
    out, err = capsys.readouterr()
    assert out.count("\nEvidence: ") == out.count("\nExpected: ") == 3
    assert "@entity" not in out
    assert "synthetic" in err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "Give --input"),
        (["--passage=Text"], "both --passage and --question"),
        (["--input=a.csv", "--question=Who?"], "not both"),
        (["--input=a.csv", "--html=a.csv"], "must end in .html"),
        (["--input=a.csv", "--min_confidence=80"], "at most 1"),
        (["--input=a.csv"], "not a run folder"),
    ],
)
def test_mistakes_exit_with_2(flags, message, tmp_path, capsys):
    with pytest.raises(SystemExit, match="2"):
        run(tmp_path, *flags)
    assert message in capsys.readouterr().err
