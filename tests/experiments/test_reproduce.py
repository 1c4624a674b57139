"""One whole report on invented data, interrupted on the way."""

import contextlib
import io
import json
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

from launch import _command
from launch import reproduce as command
from mcmemnet.experiments.jobs import runner
from mcmemnet.experiments.paper import baseline_runs
from mcmemnet.training import checkpoint
from tests import corpus_files
from tests.experiments import studies

pytestmark = pytest.mark.slow
LABEL = "=<img src=x>|*東京*"


def run(*flags):
    """Returns the exit status, stdout and stderr."""
    out, err, status = io.StringIO(), io.StringIO(), 0
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            _command.run(command.main, command.Options, flags)
        except SystemExit as stop:
            status = stop.code
    return status, out.getvalue(), err.getvalue()


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    (folder / "vectors.txt").write_text("2 3\nbells 1 0 0\nhat 0 1 1\n")
    flags = [
        *studies.write_inputs(folder),
        f"--mctest={corpus_files.write_mctest(folder)}/MCTest.zip/mc500",
        f"--word_vectors={folder / 'vectors.txt'}",
        *("--seeds=1", "--skip=MemNN+CIT+Jo-train", "--skip=MemNN untrained"),
        *("--positional_model=", "--match_model=", "--choice_model="),
    ]
    save = checkpoint.save

    def interrupt_the_second_run(place, *more):
        save(place, *more)
        if place.name.startswith("memnn-cit"):
            raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(checkpoint, "save", interrupt_the_second_run)
        calls = {"interrupted": run(*flags)}
    calls["so far"] = run(*flags, "--report_only")
    so_far = (folder / "report" / "report.html").read_text("utf-8")
    calls["resumed"] = run(*flags)
    return {"folder": folder / "report", "flags": flags, "page so far": so_far} | calls


@pytest.fixture
def copy(study, tmp_path):
    """The flags of a copy of the finished study."""
    shutil.copytree(study["folder"], tmp_path / "report")
    return [*study["flags"], f"--workdir={tmp_path / 'report'}"]


def test_an_interrupted_report_goes_on_where_it_stopped(study):
    assert study["interrupted"][0] == 130 and "Runs to train: 8." in study["interrupted"][2]
    assert study["so far"][0] == 0 and "runs that have not finished" in study["page so far"]
    status, printed, log = study["resumed"]
    assert (status, json.loads(printed)["failed"]) == (0, {})
    assert "Runs to train: 7." in log
    assert re.search(r"Going on with the run.*?Epoch (\d)", log, re.S)[1] == "2"


def test_nothing_is_done_twice(study, copy, tmp_path, monkeypatch):
    for module, name in [(runner, "_train"), (baseline_runs, "_score")]:
        monkeypatch.setattr(module, name, lambda *_: pytest.fail("A run was repeated."))
    assert run(*copy)[0] == 0
    for name in ("report.html", "report.md", "table2.csv"):
        assert (tmp_path / "report" / name).read_text() == (study["folder"] / name).read_text()
    assert "\n0 of " in run(*copy, "--dry_run")[1]


def test_a_failed_run_is_reported_with_the_rows_that_need_it(copy, tmp_path, monkeypatch):
    [needed] = tmp_path.glob("report/runs/memnn-srconly-*")
    shutil.rmtree(needed)
    monkeypatch.setattr(runner, "_train", lambda *_: 1 / 0)
    status, printed, _ = run(*copy)
    assert status == 1 and len(json.loads(printed)["failed"]) == 2
    page = (tmp_path / "report" / "report.html").read_text("utf-8")
    assert f"{needed.name} failed. ZeroDivisionError" in page
    assert f"It needs the vectors of {needed.name}" in page
    rows = set(pd.read_csv(tmp_path / "report" / "table2.csv")["row"])
    assert "MemNN" in rows and not rows & {"MemNN+SrcOnly", "SW+Source"}


def test_the_tables_and_the_figure_hold_what_the_runs_measured(study):
    folder = study["folder"]
    tables = {n: pd.read_csv(folder / f"table{n}.csv") for n in (1, 2, 3, 4)}
    assert tables[1]["value"].tolist()[:3] == [40, 12, 40]
    [cit] = folder.glob("runs/memnn-cit-*")
    results = json.loads((cit / "results.json").read_text())
    cells = tables[2].query("row == 'MemNN+CIT'")
    assert cells["value"].tolist() == pytest.approx(
        [results[split]["accuracy"] for split in ("train", "validation", "test")], abs=0.01
    )
    assert cells["paper"].tolist() == [96.44, 47.17, 49.04] and not cells["same_corpus"].any()
    assert tables[3]["column"].str.startswith("rule-made").all()
    whole = tables[4].query("column == 'All'").set_index("row")
    assert whole["control"].dropna().to_dict() == {
        "SW+D+W2V": whole["value"]["SW+D+random"],
        "SW+D+A(all)": whole["value"]["SW+D+random"],
        "SW+D+A(all)+W2V": whole["value"]["SW+D+random+W2V"],
    }
    curve = pd.read_csv(folder / "figure1.csv").query("row == 'MemNN+CIT'")
    epochs = pd.read_json(cit / "metrics.jsonl", lines=True)
    assert curve["updates"].tolist() == epochs["in_play"].cumsum().tolist()
    assert curve["training_error"].tolist() == pytest.approx(list(100 - epochs["train_accuracy"]))
    assert (folder / "figure1.png").read_bytes().startswith(b"\x89PNG")
    test = cells.iloc[-1]
    line = f"| {test.value:.1f} ({test.low:.1f}–{test.high:.1f}) *49.04*† |\n"
    assert line in (folder / "report.md").read_text("utf-8")


def test_the_page_is_whole_and_a_users_label_stays_text(copy, tmp_path, open_in_browser):
    labels = tmp_path / "labels.jsonl"
    labels.write_text(json.dumps({"id": "test000", "category": LABEL}))
    assert run(*copy, f"--categories={labels}", "--report_only")[0] == 0
    tab = open_in_browser(tmp_path / "report" / "report.html")
    assert [text.split(".")[0] for text in tab.locator("h2").all_text_contents()] == [
        *("Left out", "What holds", "Table 1", "Table 2", "Table 3", "Table 4", "Figure 1"),
        *("Data", "Settings", "Departures from the paper", "Versions"),
    ]
    corpus, validation = tab.locator(".warning").all_text_contents()
    assert "not the paper's CNN" in corpus and "target.jsonl has only 12" in validation
    assert "paper 46.08†" in tab.locator("#table2").text_content()
    assert f"{LABEL} (1)" in tab.locator("#table3 th").all_text_contents()
    assert tab.locator("img").evaluate("image => image.naturalWidth") > 0
    assert tab.requested == [tab.url]
    assert r"=\<img src=x\>\|\*東京\*" in (tmp_path / "report" / "report.md").read_text("utf-8")
    assert f"'{LABEL} (1)" in set(pd.read_csv(tmp_path / "report" / "table3.csv")["column"])


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--word_vectors=nowhere.txt", "no file of word vectors"),
        ("--mctest=nowhere", "no file, folder or dataset"),
        ("--paper_model=--epoch=2", "Unknown command line flag 'epoch'"),
    ],
)
def test_a_mistake_shows_before_any_training(flag, message, tmp_path):
    status, _, log = run(*studies.write_inputs(tmp_path), "--mctest=", "--seeds=1", flag)
    assert status == 2 and message in log
    assert not (tmp_path / "report" / "runs").exists()


def test_each_file_of_the_report_is_checked_before_any_training(study, tmp_path):
    flags = [*studies.write_inputs(tmp_path), "--mctest="]
    (tmp_path / "report").mkdir()
    for written in filter(Path.is_file, study["folder"].glob("[!.]*")):
        mine = tmp_path / "report" / written.name
        mine.write_text("Mine.")
        status, _, log = run(*flags)
        assert status == 2 and f"{mine} is not ours" in log
        assert list((tmp_path / "report").iterdir()) == [mine]
        mine.unlink()
