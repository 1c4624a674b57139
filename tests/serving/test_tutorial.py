"""Runs the tutorial's own commands and code, on invented documents."""

import csv
import importlib
import json
import random
import re
import shlex
import typing
from pathlib import Path

import pytest

from launch import _command

TUTORIAL = Path(__file__).parents[2] / "docs" / "tutorial.md"
PEOPLE = ("Ivo Kask", "Mara Lind", "Anne Roy", "Piet Dorn", "Lena Voss", "Omar Tell", "Ada Finch")
DEEDS = ("bought", "repaired", "painted", "closed", "opened", "rented", "guarded")
THINGS = ("mill", "ferry", "chapel", "school", "tower", "market", "library", "pier")


def story(draw):
    """Returns a text that tells each of three deeds twice, and the deeds."""
    facts = list(zip(*(draw.sample(words, 3) for words in (PEOPLE, DEEDS, THINGS)), strict=True))
    sentences = [
        pattern.format(*fact)
        for fact in facts
        for pattern in ("Last week {} {} the old {}.", "It is known that {} {} the {} in spring.")
    ]
    draw.shuffle(sentences)
    return " ".join(sentences), facts


def write_inputs(folder):
    draw = random.Random(0)
    (folder / "documents").mkdir()
    for number in range(30):
        (folder / "documents" / f"{number}.txt").write_text(story(draw)[0])
    with (folder / "questions.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["passage", "question", "answer"])
        for text, facts in (story(draw) for _ in range(30)):
            table.writerows([text, f"Who {deed} the {thing}?", who] for who, deed, thing in facts)


@pytest.mark.slow
def test_the_tutorial_goes_from_documents_to_an_export(tmp_path, monkeypatch, capsys):
    write_inputs(tmp_path)
    monkeypatch.chdir(tmp_path)
    printed = []
    for language, code in re.findall(r"```(sh|python)\n(.*?)```", TUTORIAL.read_text(), re.S):
        if language == "python":
            exec(code, {})
        else:
            python, dash_m, module, *flags = shlex.split(code.replace("\\\n", ""))
            assert (python, dash_m) == ("python", "-m")
            main = importlib.import_module(module).main
            options = next(iter(typing.get_type_hints(main).values()))
            _command.run(main, options, flags + ["--nodownload"] * hasattr(options, "download"))
        printed.append(capsys.readouterr().out)

    made, _, asked, before, after, answers, exported, served = printed
    assert json.loads(made)["articles"] == 30
    assert "Answer:   Mara Lind" in asked
    before, after = json.loads(before), json.loads(after)["test"]
    assert before["questions"] == after["questions"] == 9
    assert after["accuracy"] > 75  # Chance is 33.
    assert len(answers.splitlines()) == Path("answers.html").read_text().count("<article") == 12
    assert json.loads(exported)["saved_model"] == "serving/reader/1"
    assert served == "Mara Lind\n"
