"""Runs the examples of docs/extending.md."""

import re
import runpy

from mcmemnet.runs.trained import Trained
from tests import invented


def test_the_examples_work(pytestconfig, tmp_path, monkeypatch, capsys):
    page = (pytestconfig.rootpath / "docs" / "extending.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    program = tmp_path / "example.py"  # AutoGraph reads the source.
    program.write_text("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)))
    made = runpy.run_path(program)

    accuracy, answer, in_play = capsys.readouterr().out.splitlines()
    assert float(accuracy) > 25  # Chance is about 11.
    assert answer in ("Ann", "Bo", "Oslo")
    assert in_play == "[750, 1500]"
    loaded = Trained.load("runs/wide").model
    assert loaded.reach == 3 and invented.same_weights(loaded, made["run"].model)
    losses = made["history"].history["loss"]
    assert losses[-1] < losses[0]
