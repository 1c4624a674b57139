"""Runs the manual's own commands and code, on invented documents."""

import csv
import importlib
import json
import random
import re
import shlex
import typing
from pathlib import Path

import pytest

import mcmemnet
from launch import _command, _flags
from mcmemnet.readers.registry import UNTRAINED
from mcmemnet.serving.table import filling
from tests import tiny_encoder

DOCS = Path(__file__).parents[2] / "docs"
FERRY = "Who repaired the ferry?"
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


@pytest.fixture
def follow(tmp_path, monkeypatch, capsys):
    """Returns a function from a text of the manual to what each of its blocks of code printed."""
    write_inputs(tmp_path)
    monkeypatch.chdir(tmp_path)

    def run(language, code):
        if language == "python":
            return exec(code, {})
        python, dash_m, module, *flags = shlex.split(code.replace("\\\n", ""))
        assert (python, dash_m) == ("python", "-m")
        main = importlib.import_module(module).main
        options = next(iter(typing.get_type_hints(main).values()))
        flags += ["--nodownload"] * hasattr(options, "download")
        if module == "launch.serve":  # It never returns, and has tests of its own.
            return _flags.parse(options, flags)
        return _command.run(main, options, flags)

    def printed(text):
        for block in re.findall(r"```(sh|python)\n(.*?)```", text, re.S):
            run(*block)
            yield capsys.readouterr().out

    return printed


@pytest.mark.slow
def test_the_tutorial_goes_from_documents_to_an_export(follow, tmp_path, monkeypatch):
    encoder = tiny_encoder.write(tmp_path / "encoder", "roberta", answer_head=True, length=512)
    monkeypatch.setitem(UNTRAINED.defaults, "encoder", str(encoder))
    monkeypatch.setattr(filling, "_loaded", {})
    text = (DOCS / "tutorial.md").read_text()
    asked, table, _, trained, answers, exported, served = follow(text)
    asked = json.loads(asked)
    assert "ferry" in (asked["sources"] or asked["nearest"])[0]["passage"]
    assert json.loads(table)["documents"] == len(Path("answers.csv").read_text().splitlines()) - 1
    assert json.loads(trained)["test"]["questions"] == 9
    assert len(answers.splitlines()) == Path("answers.html").read_text().count("<article") == 12
    assert json.loads(exported)["saved_model"] == "serving/reader/1"
    passage = "In May, Ivo Kask bought the mill. Later Mara Lind repaired the ferry."
    assert served == mcmemnet.Reader.load("runs/mine").answer(passage, FERRY).answer + "\n"


@pytest.mark.slow
def test_the_match_reader_learns_from_documents_alone(follow):
    section = (DOCS / "match.md").read_text().split("## From documents alone")[1].split("\n## ")[0]
    made, _, asked = follow(section)
    assert json.loads(made)["articles"] == 30
    assert "Answer:   Mara Lind" in asked
