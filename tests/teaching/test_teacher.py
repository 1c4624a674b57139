"""Labels, teaching and switching from Python, with no server."""

import json
import shutil
import sys

import pytest

from mcmemnet import Question, UserError
from mcmemnet.core import progress
from mcmemnet.teaching import training
from mcmemnet.teaching.labels.store import Labels
from tests.server import fakes
from tests.server.fakes import TRAIN, until


def with_labels(teacher):
    for number in range(20):
        teacher.labels.add(f"Mill {number} opened in 1987.", "When?", "in 1987")
    return teacher


def answer(teacher):
    return next(teacher.reader.answer_all([Question(passage="in 2001", question="?")])).answer


def test_labels_are_given_as_words(tmp_path):
    labels, passage = Labels(str(tmp_path / "a.jsonl")), "In 2019 Ann  Berg sold 20 of 20 goats."
    assert labels.add(passage, "How many?", "20").spans == [(23, 25)]
    assert labels.add(passage, "Of how many?", "20", start=29).spans == [(29, 31)]
    assert labels.add(passage, "Who?", "ann berg").question.answer == "Ann  Berg"
    none = labels.add(passage, "Why?", None)
    with pytest.raises(UserError, match="doesn't have the words 'goat'"):
        labels.add(passage, "What?", "goat")
    with pytest.raises(UserError, match="already has another label here: “20”"):
        labels.add(passage, "How many?", "2019")
    labels.add(passage, "How many?", "2019", replace=True)
    labels.remove(none)
    assert [label.question.answer for label in Labels(labels.path)] == ["2019", "20", "Ann  Berg"]


def test_teach_switch_and_go_back(tmp_path):
    teacher = fakes.teacher(tmp_path)
    with pytest.raises(UserError, match="at least 8"):
        teacher.teach()
    run = with_labels(teacher).teach()
    assert (run.id, run.labels, run.comparison["verdict"]) == ("run-1", 20, "too_few")
    assert teacher.runs() == [run] and answer(teacher) == "2001"
    teacher.switch(run)
    assert answer(teacher) == answer(fakes.teacher(tmp_path)) == "in 2001"
    shutil.rmtree(run.folder)
    teacher.switch("base")
    assert answer(teacher) == "2001"


def test_runs_are_for_those_who_may_read_the_labels(tmp_path):
    teacher = with_labels(fakes.teacher(tmp_path))
    for labels_mode, folder_mode in [(0o600, 0o700), (0o640, 0o750)]:
        teacher.labels.path.chmod(labels_mode)
        folder = teacher.teach().folder
        made = folder, folder / "teaching.json", folder.with_suffix(".jsonl")
        assert [each.stat().st_mode & 0o777 for each in made] == [folder_mode, *[labels_mode] * 2]


def test_one_teaching_at_a_time_and_an_interrupted_one_is_remembered(tmp_path):
    (hold := tmp_path / "hold").touch()
    first = with_labels(fakes.teacher(tmp_path, train=[*TRAIN, f"--hold={hold}"]))
    job, second = first.start(), fakes.teacher(tmp_path)
    until(lambda: job.to_dict()["fraction"])
    with pytest.raises(UserError, match="Another program is teaching"):
        second.teach()
    assert second.interrupted is None
    first.close()
    assert second.interrupted == 20
    assert second.teach().id == "run-1" and fakes.teacher(tmp_path).interrupted is None


def test_progress_becomes_stages_and_scoring_between_epochs_is_not_one():
    steps, stages = [], []
    with progress.reported_to(steps.append):
        list(progress.progress(range(2), "Features"))
        with progress.progress(None, "Training", total=8, initial=2):  # It stops early.
            list(progress.progress(range(5), "Scoring"))
        list(progress.progress(range(5), "Scoring"))
    lines = "\n".join(json.dumps({"progress": step._asdict()}) for step in steps)
    training.Training([sys.executable, "-Sc", f"print({lines!r})"]).wait(
        lambda *s: stages.append(s)
    )
    assert [stage for stage in dict.fromkeys(stages) if stage[1] in (0, 0.25, 1)] == [
        ("Reading the labels", 0),
        ("Reading the labels", 1),
        ("Training", 0.25),
        ("Training", 1),
        ("Checking on held-out labels", 0),
        ("Checking on held-out labels", 1),
    ]


def test_the_real_program_reports_its_failure(tmp_path):
    teacher = with_labels(fakes.teacher(tmp_path, train=[*training.PROGRAM, "--epochs=0"]))
    with pytest.raises(UserError, match=r"^--epochs must be at least 1, not 0\.$"):
        teacher.teach()
