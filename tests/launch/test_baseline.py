import json

import numpy as np
import pytest

from launch import _command, baseline
from mcmemnet.baselines.settings import METHODS
from mcmemnet.baselines.vectors import UnitVectors


@pytest.fixture
def command(tmp_path, capsys):
    rows = [
        {
            "passage": f"Bo Tarn slept for {n} hours that day. Ada Quill built the bridge. "
            "Everyone thanked Ada Quill.",
            "question": "___ built the bridge.",
            "answer": "Ada Quill",
        }
        for n in range(30)
    ]
    path = tmp_path / "questions.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)))

    def run(*flags):
        _command.run(baseline.main, baseline.Options, [f"--data={path}", "--nodownload", *flags])
        return json.loads(capsys.readouterr().out)

    return run


@pytest.mark.parametrize("method", METHODS)
def test_each_method_scores_a_file_without_candidates(command, method, tmp_path):
    result = command(f"--method={method}", "--split=all")
    assert result.pop("interval")[1] == 100
    assert "validation split" in result.pop("warnings")[0]
    data = str(tmp_path / "questions.jsonl")
    assert result == {"accuracy": 100, "questions": 30, "data": data, "split": "all"}


def test_synthetic_data_is_labelled(command):
    assert command("--method=max_frequency", "--data=demo_news/target")["synthetic"]


def test_tune_reports_what_it_chose(command):
    result = command("--method=sw", "--word_vectors=random", "--word_vectors=random:1", "--tune")
    assert list(result["tuned"]) == ["vector_window", "vector_weight"]


def test_a_mistake_exits_with_status_2(command, capsys, tmp_path):
    with pytest.raises(SystemExit, match="2"):
        command(f"--word_vectors={tmp_path}/missing.txt")
    assert "no file of word vectors" in capsys.readouterr().err


@pytest.mark.slow
def test_a_run_folder_lends_its_matrix_a(command, trained_run):
    from mcmemnet.runs.trained import read_matrix_a

    folder = trained_run("self_supervised")
    words, matrix = read_matrix_a(folder)
    row = matrix[words.index("the")]
    assert UnitVectors(str(folder))(["the"])[0] == pytest.approx(row / np.linalg.norm(row))
    assert command(f"--word_vectors={folder}", "--split=all")["questions"] == 30


def test_a_folder_that_is_no_run_is_refused(command, tmp_path):
    with pytest.raises(SystemExit, match="2"):
        command(f"--word_vectors={tmp_path}")
