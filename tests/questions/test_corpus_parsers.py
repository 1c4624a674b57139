import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcmemnet.core.errors import UserError
from mcmemnet.files.walk import Member
from mcmemnet.questions import cbt, deepmind, mctest
from tests.corpus_files import cbt_file, question_file, story_row

STORY = story_row("mc160.dev.7").encode()
phrases = st.lists(st.text("abé\"',:@1😀", min_size=1), min_size=1, max_size=4).map(" ".join)


def member(name, content):
    return Member(name, name, lambda: io.BytesIO(content))


def read_news(content):
    return list(map(deepmind.parse, deepmind.entries([member("test/ab.question", content)])))


def read_cbt(content):
    return list(map(cbt.parse, cbt.entries([member("cbtest_NE_train.txt", content)])))


def read_mctest(content, answers=b"A\tB\tC\tD"):
    found = mctest.read([member("mc160.dev.tsv", content)], [member("mc160.dev.ans", answers)])
    return [question for _, question in found]


SAMPLES = pytest.mark.parametrize(
    ("read", "content"),
    [(read_news, question_file()), (read_cbt, cbt_file()), (read_mctest, STORY)],
    ids=["news", "cbt", "mctest"],
)


def test_news_question():
    (question,) = read_news(question_file())
    assert (question.id, question.answer) == ("ab", "@entity12")
    assert question.candidates == ("@entity7", "@entity12")
    assert question.names["@entity12"] == "Zoë: The Sequel"


def test_news_candidates_do_not_depend_on_the_answer():
    for answer in ("@entity40", ""):
        (question,) = read_news(question_file().replace(b"\n@entity12\n", f"\n{answer}\n".encode()))
        assert (question.candidates, question.answer) == (("@entity7", "@entity12"), answer)


def test_cbt_question():
    first, second = read_cbt(cbt_file())
    assert (first.question, first.answer) == ("Then @placeholder slept .", "Tav")
    assert (first.candidates, first.category) == (("Nev", "Tav", "tav", "plums"), "ne")
    assert first.passage.startswith("Nev fed Tav 1 plums . Nev fed Tav 2")
    assert (second.id, second.origin) == ("cbtest_NE_train-000002", "cbtest_NE_train.txt, line 23")


def test_mctest_story():
    questions = read_mctest(STORY)
    assert [question.answer for question in questions] == ["a hat", "a cat", '"a" mat', "a cat"]
    second = questions[1]
    assert second.id == "mc160.dev.007.q2"
    assert (second.question, second.category) == ("What had Nev?", "multiple")
    assert second.passage == '"Hop," said Nev. Nev had a red hat.'
    assert second.candidates == ("a hat", "a cat", '"a" mat', "a cat")


@pytest.mark.parametrize("end", ["\r", "\r\n"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
def test_mctest_saved_from_a_spreadsheet_reads_the_same(quoting, end):
    def saved(content):
        file, rows = io.StringIO(), [line.split("\t") for line in content.decode().splitlines()]
        csv.writer(file, delimiter="\t", quoting=quoting, lineterminator=end).writerows(rows)
        return file.getvalue().encode()

    stories, answers = STORY + story_row("mc160.dev.8").encode(), b"A\tB\tC\tD\nD\tA\tA\tC\n"
    assert read_mctest(saved(stories), saved(answers)) == read_mctest(stories, answers)
    assert mctest.matches(member("mine.tsv", saved(stories)))


@SAMPLES
def test_a_file_saved_on_windows_reads_the_same(read, content):
    saved = b"\xef\xbb\xbf" + content.replace(b"\r", b"").replace(b"\n", b"\r\n") + b"\r\n\r\n"
    assert read(saved) == read(content)


@pytest.mark.parametrize(
    ("read", "content", "message"),
    [
        (read_news, b"just text", "ab.question is malformed"),
        (read_news, question_file() + b"\nstray", "ab.question, line 12"),
        (read_news, question_file().replace(b"\n@entity12\n", b"\nZoe\n"), "line 7: the answer"),
        (read_news, question_file().decode().encode("utf-16"), "not UTF-8"),
        (read_cbt, cbt_file()[:-60], "line 23.*lacks its sentence 21"),
        (read_cbt, cbt_file().replace(b"\t", b" "), "line 1.*a tab"),
        (read_mctest, STORY.replace(b"a hat\t", b"", 1), "line 1 has 22"),
        (read_mctest, STORY * 2, "2 stories.*1 lines"),
        (lambda answers: read_mctest(STORY, answers), b"A\tB\tC\tE", "ans, line 1"),
    ],
    ids=range(9),
)
def test_a_malformed_file_is_named(read, content, message):
    with pytest.raises(UserError, match=message):
        read(content)


@SAMPLES
@given(data=st.data())
def test_any_damage_gives_questions_or_a_message_with_the_file(read, content, data):
    start = data.draw(st.integers(0, len(content)))
    end = start + data.draw(st.integers(0, 30))
    patch = data.draw(st.binary(max_size=5) | st.sampled_from([b"\n", b"\t", b"\r", b"|"]))
    try:
        questions = read(content[:start] + patch + content[end:])
    except UserError as error:
        assert any(name in str(error) for name in ("ab.question", "cbtest_NE", "mc160.dev"))
    else:
        assert len(questions) == len(read(content))


@given(phrases, phrases, st.dictionaries(st.integers(0, 500), phrases, min_size=1))
def test_news_round_trip(text, asked, entities):
    names = {f"@entity{number}": name for number, name in entities.items()}
    passage, answer = f" {text} ".join([*names, *names]), min(names)
    listed = "\n".join(f"{marker}:{name}" for marker, name in names.items())
    (question,) = read_news("\n\n".join(["url", passage, asked, answer, listed]).encode())
    assert (question.passage, question.question, question.answer) == (passage, asked, answer)
    assert (question.names, question.candidates) == (names, tuple(names))


@given(phrases, st.lists(phrases, min_size=1, unique=True))
def test_cbt_round_trip(sentence, candidates):
    lines = [f"{number} {sentence}" for number in range(1, 21)]
    lines.append(f"21 XXXXX .\t{candidates[0]}\t\t{'|'.join(candidates)}")
    (question,) = read_cbt("\n".join(lines).encode())
    assert question.passage == " ".join([sentence] * 20)
    assert (question.candidates, question.answer) == (tuple(candidates), candidates[0])


@given(phrases, st.lists(phrases, min_size=4, max_size=4))
def test_mctest_round_trip(text, options):
    questions = read_mctest("\t".join(["id", "", text, *[f"one: {text}", *options] * 4]).encode())
    assert [question.answer for question in questions] == options
    assert {(question.passage, question.question) for question in questions} == {(text, text)}
