"""The `mcmemnet` command."""

import subprocess
import sys
from pathlib import Path

import pytest

from launch import __main__ as program

INSTALLED = Path(sys.executable).with_name("mcmemnet")


@pytest.fixture
def call(monkeypatch, capsys):
    def called(*words):
        monkeypatch.setattr(sys, "argv", ["mcmemnet", *words])
        program.main()
        return capsys.readouterr().out

    return called


def test_alone_it_lists_every_program_with_the_everyday_ones_first(call):
    listed = [line.split()[0] for line in call().splitlines() if line.startswith("  ")]
    assert set(listed) == {path.stem for path in Path(program.__file__).parent.glob("[a-z]*.py")}
    assert listed[:2] == ["ask", "serve"]
    assert call("--version").startswith("mcmemnet 0.")


@pytest.mark.parametrize("word, advice", [("tarin", "Did you mean train?"), ("--each", "ask, ")])
def test_an_unknown_command_is_a_users_mistake(call, capsys, word, advice):
    with pytest.raises(SystemExit, match="2"):
        call(word)
    assert advice in capsys.readouterr().err


@pytest.mark.slow
def test_the_installed_command_is_the_program_of_that_name(tmp_path):
    for flags, status in [(["--help"], 0), ([f"--documents={tmp_path}/absent", "--unread"], 2)]:
        ours, theirs = (
            subprocess.run([*start, *flags], capture_output=True, text=True)
            for start in ([INSTALLED, "ask"], [sys.executable, "-m", "launch.ask"])
        )
        assert (ours.returncode, ours.stdout, ours.stderr) == (status, theirs.stdout, theirs.stderr)
        assert "--documents" in ours.stdout or "absent" in ours.stderr
