import contextlib
import csv
import functools
import gzip
import io
import json
import lzma

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcmemnet.core import limits
from mcmemnet.core.errors import UserError
from mcmemnet.core.question import Question
from mcmemnet.questions import own
from mcmemnet.questions.own_files import OwnFiles
from mcmemnet.records import articles
from mcmemnet.records.columns import Columns

# A timestamp would end up in test ids, which parallel workers must agree on.
packed = functools.partial(gzip.compress, mtime=0)

HEADER = "id,passage,question,answer,candidates\n"
ROW = '7,"Zoë met Ivo, twice.",___ met Ivo,zoë,Zoë | Ivo|ZOË|\n'
EXPECTED = Question(
    id="7",
    passage="Zoë met Ivo, twice.",
    question="___ met Ivo",
    answer="Zoë",
    candidates=("Zoë", "Ivo"),
)
LINE = own.to_line(EXPECTED)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")

    def write(name, content, columns=None):
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return OwnFiles(folder / name, Columns(columns))

    return write


def questions(files):
    return [own.parse(found.record, found.default_id) for found in files.questions()]


def texts(files):
    return [articles.parse(found.record, found.default_id) for found in files.articles()]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("q.csv", HEADER + ROW),
        ("q.CSV", "\ufeff" + (HEADER.title() + ROW).replace("\n", "\r\n")),
        ("q.csv", (HEADER + ROW).replace("\n", "\r").replace(",Zoë |", ",Zoe\u0308 |")),
        ("q.csv", "sep=,\nMy questions,,\n\n" + HEADER + "\n" + ROW + ",,,,\n  \n" + HEADER),
        ("q.csv", HEADER.replace(",", "; ") + "7; Zoë met Ivo, twice.; ___ met Ivo; Zoë; Zoë|Ivo"),
        ("q.txt", HEADER.replace(",", "\t") + "7\tZoë met Ivo, twice.\t___ met Ivo\tZoë\tZoë|Ivo"),
        ("q.csv.gz", packed((HEADER + ROW).encode())),
        ("q.jsonl", "\ufeff// Mine\n\n" + LINE.replace('"7"', "7").replace("passage", "Passage")),
        ("q.jsonl.xz", lzma.compress(LINE.encode())),
    ],
)
def test_files_as_people_save_them(files, name, content):
    assert questions(files(name, content)) == [EXPECTED]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("q.csv", "body,question\na,b", "line 1: the header has no 'passage', only 'body'"),
        ("q.csv", "passage,question,Question\na,b,c", "two columns named 'question'"),
        ("q.csv", HEADER + ROW + "8,a, b,c,d,e\n", "line 3 has 6 values"),
        ("q.csv", HEADER + '8,"a,b,c,d\n' + ROW, "line 2: a quotation mark"),
        ("q.csv", HEADER + '8,a,b,c,"c, d"\n', r"Join them with \|"),
        ("q.csv", "passage,question,split\na,b,other", "line 2: split must be"),
        ("q.jsonl", LINE + LINE[:20], "line 2, column .* is not valid JSON"),
        ("q.jsonl", '{"a":' * 5000, "must be a JSON object"),
        ("q.jsonl", '{"passage": ["a"], "question": "b"}', "passage must be one text"),
        ("q.jsonl", r'{"passage": "\ud83d", "question": "b"}', "half of a character"),
        ("q.jsonl.gz", packed(LINE.encode())[:-9], "truncated or damaged"),
        ("q.jsonl.gz", packed(b"a" * (limits.LINE_BYTES + 1)), "line 1 is over the limit"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_faults_are_named(files, name, content, message):
    with pytest.raises(UserError, match=message):
        questions(files(name, content))


def test_origins_count_the_lines_of_the_file(files):
    first, second = questions(files("q.csv", 'Title\npassage,question\n"a\nb",c\n\nd,e\n'))
    assert (first.origin[-13:], second.origin[-13:]) == ("q.csv, line 3", "q.csv, line 6")
    assert (first.id, second.id, first.answer) == ("q.csv:000001", "q.csv:000002", "")


def test_columns(files):
    content = 'Text,"Ask, please",answer,Label\na,b,c,d\n'
    (question,) = questions(
        files("q.csv", content, "passage=text,question=Ask, please,answer=Label")
    )
    assert (question.passage, question.question, question.answer) == ("a", "b", "d")
    with pytest.raises(UserError, match="'lable', but .* has no such column"):
        questions(files("q.csv", HEADER + ROW, "answer=Lable"))
    with pytest.raises(UserError, match="one of our names first"):
        Columns("Text=passage")


def test_a_file_in_our_format_is_read_beside_one_that_needs_columns(files):
    for name, content in (("q.csv", HEADER + ROW), ("q.jsonl", LINE)):
        mapped = questions(files(name, content, "passage=Text,answer=Label"))
        assert mapped == questions(files(name, content)) != []


def test_a_tokenised_story(files):
    story = "-LRB- Wire -RRB- `` Ivo is n't here , '' Zoë 's aide said .\n\nIt cost $ 5 .\n\n"
    (article,) = texts(files("abc.story", story + "@highlight\n\nNEW : Ivo left\n\n@highlight\n"))
    text = "(Wire) \"Ivo isn't here,\" Zoë's aide said.\n\nIt cost $5."
    assert article == articles.Article(id="abc", text=text, highlights=("Ivo left",))


def test_wrapped_lines_are_joined_and_headings_are_not(files):
    line = "The mill at the end of the long valley road was bought by Ivo"
    (article,) = texts(files("a.txt", f"Mills\n{line}\nKask.\nHe sold\nit."))
    assert article.text == f"Mills\n\n{line} Kask.\n\nHe sold it."


def test_a_document_has_a_limit(files, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_CHARACTERS", 10)
    with pytest.raises(UserError, match="over the limit of 10 characters"):
        texts(files("a.txt", "word\n" * 3))


CELL = st.text("aé字 ,;\t\n\"'|\\#", min_size=1).map(lambda text: f"x{text}x")
ROWS = st.lists(st.tuples(CELL, CELL), min_size=1, max_size=4)


@given(ROWS, st.sampled_from(",;\t"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_what_is_written_is_read_back(files, rows, separator, quoting):
    table = io.StringIO()
    csv.writer(table, delimiter=separator, quoting=quoting).writerows(
        [("passage", "question"), *rows]
    )
    lines = "".join(json.dumps({"passage": row[0], "question": row[1]}) + "\n" for row in rows)
    for name, content in [("q.csv", table.getvalue()), ("q.jsonl", lines)]:
        assert [(q.passage, q.question) for q in questions(files(name, content))] == rows


@pytest.mark.parametrize("name", ["q.csv", "q.jsonl", "q.story"])
@given(at=st.integers(0, 120), cut=st.integers(0, 5), noise=st.binary(max_size=6))
def test_damage_gives_records_or_a_user_error(files, name, at, cut, noise):
    good = (HEADER + ROW if name == "q.csv" else LINE).encode()
    damaged = files(name, good[:at] + noise + good[at + cut :])
    with contextlib.suppress(UserError):
        assert all(question.id and question.origin for question in questions(damaged))
        assert all(article.text == article.text.strip() for article in texts(damaged))
