import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcmemnet import UserError
from mcmemnet.questions.difficulty_scores import read_scores
from mcmemnet.training.difficulty import check_ids, difficulty_of
from mcmemnet.training.domains import Domains
from mcmemnet.training.inputs import questions_of
from tests import invented


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("plain.csv", "id,difficulty\n007,1234.5\nb,-0.25\n"),
        ("excel.csv", "\ufeffScores\r\n\r\nScore;Question ID\r\n1.234,5;007\r\n−0,25;b\r\n;\r\n"),
        ("grouped.csv", 'id,note,difficulty\n007.question,,"1,234.5"\nb,x,-25%\nb,y,-25%\n'),
        ("lines.jsonl", '{"id": "007", "score": 1.2345e3}\n\n{"id": "b", "difficulty": "-.25"}\n'),
    ],
)
def test_scores_as_people_save_them(name, text, tmp_path):
    (tmp_path / name).write_bytes(text.encode())
    assert read_scores(tmp_path / name) == {"007": 1234.5, "b": -0.25}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,difficulty\na,1\nb,hard\n", "line 3: the difficulty must be a number"),
        ("id,difficulty\na,nan\n", "line 2: the difficulty must be a number"),
        ("id;difficulty\na;1,234\n", "line 2: the comma .* thousands or decimals"),
        ("id;difficulty\na;0.5\nb;0,5\n", "written like the others"),
        ("id,difficulty\na,1\na,2\n", "line 3 gives 'a' a second difficulty"),
        ("id,difficulty\n,1\n", "line 2 has no id"),
        ("id,weight\na,1\n", "has no `difficulty`"),
        ("id,difficulty\n", "has no rows"),
    ],
)
def test_a_doubtful_file_is_refused(text, message, tmp_path):
    (tmp_path / "scores.csv").write_text(text)
    with pytest.raises(UserError, match=message):
        read_scores(tmp_path / "scores.csv")


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=4))
def test_any_scores_are_read_back(tmp_path_factory, scores):
    path, wanted = (
        tmp_path_factory.mktemp("scores") / "scores.csv",
        dict(zip("abcd", scores, strict=False)),
    )
    path.write_text("id,difficulty\n" + "".join(f"{id},{score}\n" for id, score in wanted.items()))
    assert read_scores(path) == wanted


def test_each_kind_of_difficulty_follows_the_questions(tmp_path):
    config, questions = invented.config(tmp_path), invented.questions(40, "train")
    corpus = Domains(questions_of(config), config, "cloze", (), text=False).target.corpus
    lengths = [len(question.passage.split()) for question in questions]
    lines = [f"{q.id},{length}\n" for q, length in zip(questions, lengths, strict=True)]
    scores = tmp_path / "scores.csv"
    scores.write_text("".join(["id,difficulty\n", "spare,0\n", *reversed(lines)]))
    for difficulty in (str(scores), "length", lambda question: len(question.passage.split())):
        assert difficulty_of(corpus, difficulty).tolist() == lengths
    with pytest.raises(UserError, match="both have a question 'train000'"):
        check_ids([corpus, corpus], str(scores))
