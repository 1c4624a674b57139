"""Questions as datasets, annotation tools, spreadsheets, pandas and R write them."""

import csv
import io
import json

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcmemnet.core.errors import UserError
from mcmemnet.core.options import DataOptions
from mcmemnet.core.question import Question, distinct_candidates
from mcmemnet.data import open_data
from mcmemnet.questions import own

TEXT = "Zoë Brandt mends nets in Skarvik. Oren Dahl left Skarvik in 1993."
ASKED = "Who mends nets?"
SPAN = {"text": "Zoë Brandt", "answer_start": 0}
ROW = {"id": "n1", "context": TEXT, "question": ASKED}
HUGGING_FACE = ROW | {"answers": {"text": ["Zoë Brandt"], "answer_start": [0]}}
STUDIO_SPAN = {"start": 0, "end": 10, "text": "Zoë Brandt", "labels": ["Answer"]}


def squad(*questions, context=TEXT):
    questions = [{"id": "n1", "question": ASKED} | question for question in questions]
    paragraphs = [{"context": context, "qas": questions}, {"context": "Unasked.", "qas": []}]
    return {"version": "v2.0", "data": [{"title": "Nets", "paragraphs": paragraphs}]}


def table(*rows):
    text = io.StringIO()
    csv.writer(text).writerows([list(rows[0]), *(row.values() for row in rows)])
    return text.getvalue()


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    folder = tmp_path_factory.mktemp("layouts")

    def open_file(name, content, **options):
        content = content if isinstance(content, str | bytes) else json.dumps(content)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return open_data(str(folder / name), DataOptions(download=False, **options))

    return open_file


@pytest.fixture(scope="module")
def read(opened):
    return lambda *file, **options: list(opened(*file, **options).questions("all"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("q.json", squad({"answers": [SPAN, SPAN], "is_impossible": False})),
        ("q.json", json.dumps(squad({"answers": [SPAN]}), indent=2).replace("\n", "\r\n")),
        ("q.json", squad({"answers": [SPAN]})["data"]),
        ("q.json", HUGGING_FACE),
        ("q.jsonl", HUGGING_FACE),
        ("q.txt", HUGGING_FACE),
        ("q.jsonl", json.dumps([HUGGING_FACE], indent=1)),
        ("q.json", {"data": [HUGGING_FACE]}),
        ("q.json", {"rows": [{"row_idx": 0, "row": HUGGING_FACE}], "features": [{"name": "id"}]}),
        ("q.json", {name: {"0": value} for name, value in HUGGING_FACE.items()}),
        ("q.json", {name: [value] for name, value in HUGGING_FACE.items()}),
        ("q.json", [{"id": 5, "data": ROW, "annotations": [{"result": [{"value": STUDIO_SPAN}]}]}]),
        ("q.jsonl", ROW | {"answer": [[0, 10, "ANSWER"]]}),
        ("q.jsonl", ROW | {"answer": [{"label": "A", "start_offset": 0, "end_offset": 10}]}),
        ("q.csv", table(ROW | {"answer": json.dumps([STUDIO_SPAN])})),
        ("q.csv", table(ROW | {"answer": "Zoë Brandt", "answer_start": "0E+00", "no_answer": ""})),
        ("q.csv", table(HUGGING_FACE)),
        ("q.csv", table(ROW | {"answers": "{'text': array(['Zoë Brandt'], dtype=object), "
                               "'answer_start': array([0], dtype=int32)}"})),
        ("q.csv", table({name: value.encode() for name, value in ROW.items()}
                        | {"answers/text": ["Zoë Brandt".encode()], "answers/answer_start": [0]})),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 9 else "",
)  # fmt: skip
def test_every_layout_gives_the_same_question(read, name, content):
    expected = {"passage": TEXT, "question": ASKED, "answer": "Zoë Brandt", "answer_starts": (0,)}
    assert read(name, content) == [Question(id="n1", **expected)]


def test_columns_name_an_annotation_tools_fields(read):
    row = {"id": 1, "text": TEXT, "question": ASKED, "label": ["Zoë Brandt"], "Comments": []}
    for columns in ("answer=label", "passage=text,answer=label"):
        assert read("q.jsonl", row, columns=columns)[0].answers == ("Zoë Brandt",)
    source = read("q.json", squad({"answers": [SPAN]}), columns=columns)
    assert source[0].answers == ("Zoë Brandt",)


def test_squad_on_one_line_may_be_longer_than_other_lines(read):
    questions = read("q.json", squad(*[{"answers": [SPAN]}] * 3, context=TEXT * 70_000))
    assert len({id(question.passage) for question in questions}) == 1 < len(questions)


@pytest.mark.parametrize(
    ("label", "no_answer"),
    [
        ({"answers": [], "is_impossible": True, "plausible_answers": [SPAN]}, True),
        ({"answers": {"text": [], "answer_start": []}}, True),
        ({"answers": []}, True),
        ({"answer": "NA", "no_answer": "TRUE"}, True),
        ({"answers": [], "is_impossible": False}, False),
        ({"answer": []}, False),
        ({"answer": None, "no_answer": "no"}, False),
        ({}, False),
    ],
)
def test_having_no_answer_is_not_being_unlabelled(read, label, no_answer):
    (question,) = read("q.jsonl", ROW | label)
    assert (question.answers, question.no_answer, question.labelled) == ((), no_answer, no_answer)


@pytest.mark.parametrize(
    ("passage", "text", "start", "placed", "warning"),
    [
        (TEXT, " Skarvik ", 24, ("Skarvik", 25), ""),
        (TEXT, "Skarvik", 30, ("Skarvik", 25), "was moved"),
        (TEXT, "Skarvik", 45, ("Skarvik", 49), "was moved"),
        (TEXT, "Skarvik", 900, ("Skarvik", 49), "was moved"),
        (TEXT, "Bodø", 3, ("Bodø", None), "nowhere in the passage"),
        ("  😀 Zoe\u0308\xa0 Brandt ", "Zoë Brandt", 5, ("Zoe\u0308\xa0 Brandt", 4), "was moved"),
        (" Oren  Dahl\r\nleft", "Oren  Dahl\r\nleft", 1, ("Oren  Dahl\r\nleft", 1), ""),
        ("Oren  Dahl left", "Oren Dahl", "", ("Oren  Dahl", None), ""),
    ],
)
@pytest.mark.parametrize("name", ["q.csv", "q.jsonl"])
def test_offsets_hold_in_the_passage_as_given(opened, name, passage, text, start, placed, warning):
    row = {"question": ASKED, "passage": passage, "answer": text, "answer_start": start}
    data = opened(name, table(row) if name == "q.csv" else row)
    (question,) = data.questions("all")
    assert question.passage == passage
    assert (question.answer, next(iter(question.answer_starts), None)) == placed
    assert [warning in line and "1 of 1" in line for line in data.warnings] == [True] * bool(
        warning
    )


def test_offsets_alone_that_cut_a_word_are_warned_of(opened):
    assert not opened("q.jsonl", ROW | {"answer": [[0, 10, "A"]]}).warnings
    assert "inside a word" in opened("q.jsonl", ROW | {"answer": [[0, 9, "A"]]}).warnings[0]


@given(st.text("ab é\u0301\r\n\xa0😀", min_size=1), st.data())
def test_questions_survive_writing_and_subsets(opened, passage, data):
    starts = st.integers(0, len(passage) - 1).filter(lambda at: not passage[at].isspace())
    places = data.draw(st.lists(starts, max_size=3, unique=True)) if passage.strip() else []
    answers = [passage[at:].rstrip() for at in places]
    question = Question(
        id="a",
        passage=passage,
        question=ASKED,
        answer=answers[0] if answers else "",
        other_answers=tuple(answers[1:]),
        answer_starts=tuple(places),
        no_answer=not answers,
    )
    assert list(opened("q.jsonl", own.to_line(question)).questions("all", 1)) == [question]


@pytest.mark.parametrize(
    "cell",
    [
        '["Oren Dahl", "Skarvik"]',
        "['Oren Dahl', 'Skarvik', None]",
        "['Oren Dahl'\n 'Skarvik']",
        "[np.str_('Oren Dahl'), np.str_('Skarvik')]",
        "('Oren Dahl', 'Skarvik')",
        'c("Oren Dahl", "Skarvik")',
        "Oren Dahl\r\nSkarvik\r\n",
        "Oren\nDahl | Skarvik",
    ],
)
def test_lists_in_a_cell(read, cell):
    (question,) = read("q.csv", table(ROW | {"answer": "", "candidates": cell}))
    assert question.candidates == ("Oren Dahl", "Skarvik")


@pytest.mark.parametrize("cell", ["[]", "NA", "nan", "None", "NULL", "character(0)", "#N/A"])
def test_empty_values_in_a_cell(read, cell):
    (question,) = read("q.csv", table(ROW | {"answer": "NA", "candidates": cell, "split": "NA"}))
    assert (question.candidates, question.answer) == ((), "NA")


@pytest.mark.parametrize(
    ("passage", "answer", "candidates", "expected"),
    [
        (TEXT, "1993.0", "[1993 2001]", "1993"),
        (TEXT, "1993.0", "", "1993"),
        ("It runs 3.0, not 3.", "3.0", "", "3.0"),
        ("As shown in [1], and not in [2].", "[1]", "[1]|[2]", "[1]"),
    ],
)
def test_answers_that_look_like_numbers_or_lists(read, passage, answer, candidates, expected):
    row = ROW | {"context": passage, "answer": answer, "candidates": candidates}
    assert read("q.csv", table(row))[0].answers == (expected,)


@pytest.mark.parametrize("answer", [0, "2", "B"])
def test_a_position_is_no_answer(opened, answer):
    data = opened("q.jsonl", ROW | {"answer": answer, "candidates": ["Oren Dahl", "Skarvik"]})
    with pytest.raises(UserError, match="must be the candidate's text.*line 1"):
        data.check_answers()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("q.json", '[\n{"passage": "a",\n "question": b}]', "line 3, column 14 is not valid JSON"),
        ("q.json", squad({"answers": [SPAN], "is_impossible": True}), "qas 1 is marked as"),
        ("q.json", [ROW, {"context": TEXT, "candidates": []}], "item 2 has no 'question'"),
        ("q.jsonl", ROW | {"no_answer": "maybe"}, "must be true or false"),
        ("q.jsonl", ROW | {"answer": "Zoë", "answer_start": "first"}, "must be a whole number"),
        ("q.jsonl", ROW | {"answer": [[60, 99, "A"]]}, "runs from 60 to 99"),
        ("q.jsonl", ROW | {"candidates": "[Oren Dahl Skarvik]"}, "candidates are one text"),
        ("q.csv", "passage,question,answer\nIn May, Zoë left.,Who left?,\n", "has 4 values"),
        ("q.xlsx", b"PK", "not an Excel workbook"),
        ("q.parquet", b"PAR1", "Save it as JSON Lines"),
    ],
)
def test_faults_are_named(read, name, content, message):
    with pytest.raises(UserError, match=message):
        read(name, content)


def test_padding_joined_files_and_empty_rows(opened):
    content = 'passage,question\nA.,Who?,,\n\ufeff"Question",Passage\nWhy?,B.\nHow?,\n,C.\n'
    data = opened("q.csv", content)
    pairs = [(question.passage, question.question) for question in data.questions("all")]
    assert pairs == [("A.", "Who?"), ("B.", "Why?"), ("", "How?"), ("C.", "")]
    assert "an empty passage" in data.warnings[-2] and data.warnings[-2].endswith("line 5.")
    assert "an empty question" in data.warnings[-1]


@pytest.mark.parametrize(
    ("name", "separator", "encoding"), [("q.csv", ",", "cp1252"), ("q.txt", "\t", "utf-16")]
)
def test_windows_encodings_are_read_and_the_flag_overrides(read, name, separator, encoding):
    content = f"passage{separator}question\r\n{TEXT}{separator}{ASKED}\r\n".encode(encoding)
    assert read(name, content)[0].passage == TEXT
    with pytest.raises(UserError, match="is not UTF-8 text"):
        read(name, content, text_encoding="utf-8")
    assert read(name, content, text_encoding=encoding)[0].passage == TEXT
    with pytest.raises(UserError, match="names no encoding"):
        read(name, content, text_encoding="excel")


def test_a_workbook(opened):
    book = openpyxl.Workbook()
    book.active.append(["Ask Oren before changing this."])
    for split in ("Train", "Test"):
        sheet = book.create_sheet(split)
        sheet.append(["Our questions"])
        sheet.append([None, "Passage", "Question", "Answer", "No answer"])
        sheet.append([None, f"{TEXT}_x000D_\n", "When?", 1993, False])
        sheet.append([None, None, "Why?", None, True])
        sheet.merge_cells("B3:B4")
    content = io.BytesIO()
    book.save(content)
    data = opened("q.xlsx", content.getvalue())
    first, second = data.questions("test")
    assert (first.passage, second.passage) == (f"{TEXT}\r\n",) * 2
    assert (first.answer, first.no_answer, second.no_answer) == ("1993", False, True)
    assert second.origin.endswith("sheet 'Test', row 4")
    assert "A sheet is not read" in data.warnings[0]


def test_the_first_spelling_of_a_candidate_wins():
    assert distinct_candidates([" Straße ", "", "STRASSE", "bo", "BO"]) == ("Straße", "bo")
