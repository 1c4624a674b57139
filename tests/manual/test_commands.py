"""Runs every command and example of the manual in this process, on tiny invented data.

The commands behind measured figures take hours and need real corpora, so only their flags are
parsed. A command that `Shell` doesn't know fails its page.
"""

import contextlib
import csv
import importlib
import io
import json
import os
import random
import re
import runpy
import shutil
import typing
from pathlib import Path

import pytest

from launch import _command, _flags, serve
from mcmemnet import Reader
from mcmemnet.models.registry import UNTRAINED
from mcmemnet.runs.trained import Trained
from tests import corpus_files, invented, tiny_encoder
from tests.manual.pages import PAGES, ROOT, blocks, commands
from tests.server.fakes import TRAIN, running

MEASUREMENTS = ("results.md", "findings.md")
_TRAINING = "--target=target.jsonl --source=source.jsonl --embedding_size=8 --epochs=3"
_REPORT = (
    "--target=target.jsonl --target_size=40 --source=source.jsonl --source_size=40 --mctest= "
    "--seeds=1 --chapters=2 --jobs=1 --workdir=runs/report --paper_model=--embedding_size=8 "
    "--paper_model=--epochs=2 --positional_model= --match_model= --choice_model= "
    "--skip=SW+Source --skip=MemNN+SrcOnly --skip=MemNN+Pre-train --skip=MemNN+CIT "
    "--skip=MemNN+Jo-train --skip=MemNN+CIT+Jo-train --skip=MemNN+W+Jo-train"
)
SMALLER = {
    "--flagfile=demo.flags": f"--flagfile=demo.flags {_TRAINING}",
    "--flagfile=cnn55k.flags": f"--flagfile=cnn55k.flags {_TRAINING}",
    "--seeds=2": "--seeds=1 --sample=1 --jobs=1",
    "--flagfile=reproduce_demo.flags": f"--flagfile=reproduce_demo.flags {_REPORT}",
    "--flagfile=reproduce.flags": f"--flagfile=reproduce.flags {_REPORT}",
    "--word_vectors=FILE": "",
    "--input=demo_news/target": "--input=target.jsonl",
    "--data=mctest/mc160": "--data=MCTest.zip/mc160",
}
"""What is run in place of a word of a command."""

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
    invented.write(folder / "target.jsonl")
    invented.source(folder / "source.jsonl")
    corpus_files.write_mctest(folder)
    shutil.copytree(ROOT / "docs", folder / "docs")
    shutil.copytree(ROOT / "examples", folder / "examples")


def program(module):
    """Returns a command's `main` and the class of its flags."""
    main = importlib.import_module(module).main
    return main, next(iter(typing.get_type_hints(main).values()))


class Shell(contextlib.ExitStack):
    """Has a method for each program that the manual calls. A server runs until it is closed."""

    def __init__(self):
        super().__init__()
        self._printed, self._client = [], None

    def follow(self, page):
        """Returns what each command or block of Python printed."""
        for language, code in blocks(page):
            if language == "python":
                self._call(exec, code, {})
            elif language == "sh":
                self._run(code)
        return self._printed

    def _run(self, script):
        for name, *words in commands(script):
            self._call(getattr(self, name), *words)

    def _call(self, function, *arguments):
        with contextlib.redirect_stdout(io.StringIO()) as out:
            function(*arguments)
        if out.getvalue():
            self._printed.append(out.getvalue())

    def python(self, dash_m, module, *words):
        assert dash_m == "-m"
        main, options = program(module)
        flags = [
            flag
            for word in words
            for flag in (SMALLER[word].split() if word in SMALLER else [word])
        ]
        flags += ["--nodownload"] * hasattr(options, "download")
        if main is serve.main:  # It never returns, and its port may be taken.
            service = serve.service_of(_flags.parse(options, flags))
            self._client = self.enter_context(running(service))
            print(self._client.get("/api/status").raise_for_status().text)
        else:
            _command.run(main, options, flags)

    def mcmemnet(self, command, *words):
        self.python("-m", f"launch.{command}", *words)

    def curl(self, url, option, body, *token):
        """`tests/server` runs it with the real curl, and the token's file."""
        assert option == "--json" and token[0] == "--oauth2-bearer"
        path = url.removeprefix(f"http://{serve.Flags.host}:{serve.Flags.port}")
        assert path.startswith("/api/")
        print(self._client.post(path, json=json.loads(body)).raise_for_status().text)

    def make(self, target):
        recipe = re.search(rf"^{target}:.*\n((?:\t.*\n)+)", (ROOT / "Makefile").read_text(), re.M)[
            1
        ]
        if target != "test":  # That is what runs this.
            self._run(re.sub(r"\$\(BIN\)/|\|\|.*", "", recipe))

    def pip(self, *words):
        """`make test` has installed the package in this way, with these extras among others."""
        assert words[:2] == ("install", "-e")
        installed = re.findall(r"--editable '\.\[(.*)\]'", (ROOT / "Makefile").read_text())[-1]
        assert set(words[2].strip(".[]").split(",")) <= set(installed.split(","))


@pytest.fixture(scope="module")
def tiny_pretrained_reader(tmp_path_factory):
    """Makes a tiny encoder the default."""
    folder = tmp_path_factory.mktemp("encoder")
    encoder = tiny_encoder.write(folder, "roberta", answer_head=True, length=512)
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(UNTRAINED.defaults, "encoder", str(encoder))
        for module in ("mcmemnet.reading.reader", "mcmemnet.teaching.teacher", "launch.serve"):
            patch.setattr(f"{module}.DEFAULT_READER", str(encoder))
        yield


@pytest.fixture
def follow(tiny_pretrained_reader, tmp_path, monkeypatch):
    write_inputs(tmp_path)
    monkeypatch.chdir(tmp_path)
    with Shell() as shell:
        yield shell.follow


def found_the_ferry(printed):
    answer = json.loads(printed)
    return "ferry" in (answer["sources"] or answer["nearest"])[0]["passage"]


def test_every_page_with_code_has_a_test():
    with_code = {page for page in PAGES if {"sh", "python"} & dict(blocks(page)).keys()}
    tested = {page for page in PAGES if f"test_{Path(page).stem.lower()}" in globals()}
    assert with_code <= {*tested, *MEASUREMENTS}


def test_readme(follow):
    demo, trained, answers, filled, asked, status, _, exported = follow("README.md")
    assert "Monthly rent" in demo and json.loads(filled)["documents"] == 14
    assert json.loads(exported)["version"] == 1
    assert json.loads(trained)["test"]["questions"] == 10
    assert answers.count("Question:") == 3
    assert found_the_ferry(asked) and json.loads(status)["task"] == "span"


@pytest.mark.slow
def test_tutorial(follow):
    asked, table, _, trained, answers, exported, served = follow("tutorial.md")
    assert found_the_ferry(asked)
    assert json.loads(table)["documents"] == 14 and Path("filled.xlsx").exists()
    assert json.loads(trained)["test"]["questions"] == 9
    assert len(answers.splitlines()) == Path("answers.html").read_text().count("<article") == 12
    assert json.loads(exported)["saved_model"] == "serving/reader/1"
    passage = "In May, Ivo Kask bought the mill. Later Mara Lind repaired the ferry."
    assert served == Reader.load("runs/mine").answer(passage, FERRY).answer + "\n"


def test_asking(follow):
    asked, scores, answer, from_python = follow("asking.md")
    assert asked.startswith("Question: Who wrote Wget?")
    assert json.loads(scores)["documents"] == 30
    answer = json.loads(answer)
    assert from_python.startswith("{status} {answer} {start} {end}\n".format(**answer))


def test_reviewing(follow):
    status, rent, filled = follow("reviewing.md")
    assert json.loads(status)["table"] and float(rent) == 1450
    assert json.loads(filled)["columns"]["Monthly rent"]["examples"] == 1


def test_tables(follow):
    filled, scores, asked, total = follow("tables.md")
    assert json.loads(filled)["documents"] == json.loads(asked)["documents"] == 14
    assert json.loads(scores)["columns"]["Monthly rent"]["cells"] == 8
    assert float(total) > 9490.5 and Path("filled.csv").exists()  # The sum of the examples.


@pytest.mark.slow
def test_teaching(follow, monkeypatch):
    """Fine-tuning is slow, so a copy of a stored run stands in for the taught one."""
    stored = ROOT / "tests/stored/format_2/span"
    monkeypatch.setattr("mcmemnet.teaching.training.PROGRAM", [*TRAIN, f"--init_from={stored}"])
    taught, made, _, asked = follow("teaching.md")
    assert "held" in taught and Path("labels-runs/run-1/teaching.json").exists()
    assert json.loads(made)["articles"] == 30
    assert "Answer:   Mara Lind" in asked


def test_serving(follow):
    _, asked = follow("serving.md")
    assert found_the_ferry(asked)


@pytest.mark.slow
def test_reproducing(follow):
    for name in ("a-0", "a-1", "b-0", "b-1"):
        shutil.copytree(ROOT / "tests/stored/format_2/self_supervised", f"runs/{name}")
    trained, *_, baseline, verdict = follow("reproducing.md")
    assert json.loads(trained)["test"]["questions"] == 10
    assert Path("runs/report/report.html").exists() and Path("runs/sweep/best.flags").exists()
    assert json.loads(baseline)["questions"] == 4 and "0.0" in verdict


def test_extending(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    languages, examples = zip(*blocks("extending.md"), strict=True)
    assert set(languages) == {"python"}
    Path("example.py").write_text("\n".join(examples))  # AutoGraph reads the source.
    made = runpy.run_path(tmp_path / "example.py")

    accuracy, answer, in_play = capsys.readouterr().out.splitlines()
    assert float(accuracy) > 25  # Chance is about 11.
    assert answer in ("Ann", "Bo", "Oslo")
    assert in_play == "[750, 1500]"
    loaded = Trained.load("runs/wide").model
    assert loaded.reach == 3 and invented.same_weights(loaded, made["run"].model)
    losses = made["history"].history["loss"]
    assert losses[-1] < losses[0]


@pytest.mark.parametrize("page", MEASUREMENTS)
def test_measurements_name_programs_and_flags_that_exist(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("FILE").touch()
    shutil.copytree(ROOT / "tests/stored/format_1/match", "runs/match")
    scripts = [code for language, code in blocks(page) if language == "sh"]
    for name, *words in commands("".join(scripts)):
        if name != "python":
            assert name.startswith("benchmarks/") and os.access(ROOT / name, os.X_OK)
        elif words[0] == "-m":
            _flags.parse(program(words[1])[1], words[2:])
        else:  # A peer, which can't be imported without PyTorch.
            known = re.findall(r'"(--\w+)"', (ROOT / words[0]).read_text())
            assert set(re.findall(r"--\w+", " ".join(words))) <= set(known)
