import io
import json
import re
from pathlib import Path

import pytest

from launch import _command, ask, evaluate
from mcmemnet import Reader
from tests import tiny_encoder
from tests.library import fake

_WHO, _WHEN = "Who bought the mill?", "When was the weir built?"
_CLOZE_RUN = Path(__file__).parents[1] / "stored" / "format_1" / "match"


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    tiny_encoder.write(folder, "roberta", answer_head=True, layers=1, length=512)
    return folder


@pytest.fixture
def run(folder, encoder, capsys):
    (folder / "mill.txt").write_text("«Ivo» bought the mill.", "utf-8")
    (folder / "weir.md").write_text("# Weir\n\nThe weir was built in «1907».", "utf-8")

    def printed(command, *flags):
        given = [f"--documents={folder}", f"--encoder={encoder}", "--nodownload", *flags]
        _command.run(command.main, command.Flags, given)
        return capsys.readouterr()

    return printed


@pytest.fixture
def faked(monkeypatch):
    monkeypatch.setattr(Reader, "pretrained", lambda *_, **__: fake.Reader())


def lines(printed):
    return [json.loads(line) for line in printed.out.splitlines()]


def test_a_real_reader_quotes_a_page_of_a_pdf(run, folder):
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(str(folder / "kiln.pdf"))
    for text in ("A barn holds hay.", "Mara lit the kiln in May."):
        canvas.drawString(70, 500, text)
        canvas.showPage()
    canvas.save()
    (line,) = lines(run(ask, "--question=Who lit the kiln?", "--always_answer"))
    assert (line["status"], line["document"], line["page"]) == ("ok", "kiln.pdf", 2)
    assert line["answer"] == "Mara lit the kiln in May."[line["start"] : line["end"]] != ""


def test_questions_come_from_flags_or_a_file(run, faked, tmp_path):
    flagged = lines(run(ask, f"--question={_WHO}", f"--question={_WHEN}"))
    assert [line["answer"] for line in flagged] == ["Ivo", "1907"]
    (tmp_path / "asked.txt").write_bytes(f"\ufeff{_WHO}\r\n\r\n{_WHEN}\r\n".encode())
    listed = lines(run(ask, f"--input={tmp_path / 'asked.txt'}"))
    assert [line | {"id": 0} for line in listed] == [line | {"id": 0} for line in flagged]


def test_the_loop_answers_each_line_from_the_folder_as_it_is_then(run, faked, folder, monkeypatch):
    class Typed(io.StringIO):
        def isatty(self):
            return True

        def readline(self):
            if self.tell():
                (folder / "mill.txt").write_text("«Mara» bought the mill.", "utf-8")
            return super().readline()

    monkeypatch.setattr("sys.stdin", Typed(f"{_WHO}\n\n{_WHO}\n"))
    printed = run(ask, "--format=text")
    assert re.findall(r"Answer: +(\w+)", printed.out) == ["Ivo", "Mara"]
    assert "Ask about 2 documents" in printed.err


def test_files_without_text_are_named_on_every_use(run, faked, folder):
    (folder / "empty.txt").touch()
    (line,) = lines(run(ask, "--unread"))
    assert line["document"] == "empty.txt"
    assert f"empty.txt ({line['reason']})" in run(ask, f"--question={_WHO}").err


def test_the_text_that_was_read_is_shown(run, faked, folder):
    (folder / "note.html").write_text("<p>It is <s>900</s> 1200.")
    (line,) = lines(run(ask, "--show_text", "--document=note"))
    assert line == {"document": "note.html", "text": "It is 1200.", "by_ocr": False}
    assert "== note.html\n\nIt is 1200.\n" in run(ask, "--show_text", "--format=text").out


def test_evaluate_searches_and_ignores_the_passages(run, faked, tmp_path):
    rows = [
        {"passage": "It was Ivo Kask.", "question": _WHO, "answer": "Ivo Kask"},
        {"passage": "In 1907.", "question": _WHEN, "answer": "1907"},
        {"passage": "Saturn is far.", "question": "Where is Saturn?", "answer": "far"},
        {"passage": "Saturn is far.", "question": "Who owns Saturn?", "no_answer": True},
    ]
    (data := tmp_path / "asked.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (summary,) = lines(run(evaluate, f"--data={data}", "--split=all"))
    assert summary["f1"] == pytest.approx(100 * (2 / 3 + 1 + 0 + 1) / 4, abs=0.01)
    assert (summary["exact_match"], summary["questions"], summary["documents"]) == (50, 4, 2)


def test_evaluate_needs_no_passages(run, faked, tmp_path):
    (data := tmp_path / "asked.csv").write_text(f"question,answer\n{_WHO},Ivo\n{_WHEN},1911\n")
    assert lines(run(evaluate, f"--data={data}"))[0]["f1"] == 50


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--question= "], "--question is empty"),
        (["--question=Who?", "--input=a.txt"], "not both"),
        (["--question=Who?", "--unread"], "answers no questions"),
        (["--question=Who?", "--documents={tmp}/missing"], "no file or folder"),
        (["--question=Who?", "--documents={tmp}/empty"], "holds no text"),
        (["--question=Who?", "--encoder=", "--model_dir={cloze}"], "cloze reader can't answer"),
    ],
)
def test_mistakes_end_with_status_2(run, capsys, tmp_path, flags, message):
    (tmp_path / "empty").mkdir()
    with pytest.raises(SystemExit, match="2"):
        run(ask, *(flag.format(tmp=tmp_path, cloze=_CLOZE_RUN) for flag in flags))
    assert message in capsys.readouterr().err
