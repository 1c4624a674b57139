import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from mcmemnet import Question
from mcmemnet.answers import offsets
from mcmemnet.answers.status import Status
from mcmemnet.core import limits
from mcmemnet.tasks.candidates.labels import answer_number
from mcmemnet.text import vocabulary as ids
from tests import invented
from tests.batching import reference
from tests.batching.tools import CLOZE, batcher

VOCABULARY = ids.Vocabulary().grown({"met": 9, "the": 20, "rare": 1}, 2)
PIECES = [
    *"ab Ö é e\u0301 \u0301 Жук λόγος 東京 かな ไทย عين हिंदी 😀".split(),  # noqa: SIM905
    *"7 1,5 's ’LL . ? \" _ ___ @entity3 [MASK] @".split(),  # noqa: SIM905
    *[" ", " ", "\n", "\r\n", "\t", "\0", "\xa0", "\u200b", "\ufeff"],
]
BROKEN = [b"\xff", b"\xc3", b"\xe2\x82", b"\x80"]
NAMES = "Ann ann Bo Bo Zoë ZOE Жук жук 東 US us The . @entity1".split()  # noqa: SIM905


def phrases(most):
    return st.lists(st.sampled_from(NAMES), max_size=most).map(" ".join)


cases = st.builds(
    Question,
    passage=phrases(20),
    question=phrases(4).map("{} ___".format),
    candidates=st.lists(phrases(3), max_size=5).map(tuple),
)


def encode(*questions, task="cloze"):
    return {k: v.numpy() for k, v in batcher(VOCABULARY, task).encode(questions).items()}


def segment(*questions):
    return {k: v.numpy() for k, v in CLOZE(questions)[0].items()}


def ask(passage, question="___ ?", *candidates):
    return Question(passage=passage, question=question, candidates=candidates)


def pieces(batch, row=0):
    spans = np.stack([batch["token_start"], batch["token_end"]], 1)[batch["token_row"] == row]
    return [batch["passage"][row][start:end].decode() for start, end in spans]


@settings(max_examples=200)
@given(st.lists(st.sampled_from([*map(str.encode, PIECES), *BROKEN])).map(b"".join))
def test_tokens_and_byte_spans_are_those_of_the_reference(content):
    batch, _ = CLOZE.traced([b"caf\xc3\xa9  ", content], ["", ""], [[""], [""]])
    batch, text = {k: v.numpy() for k, v in batch.items()}, content.decode(errors="replace")
    assert batch["passage"][1].decode() == text
    assert pieces(batch, 1) == reference.words(text)


@given(st.binary(max_size=60), st.binary(max_size=20), st.lists(st.binary(max_size=4), min_size=1))
def test_any_bytes_give_ordered_spans_of_whole_characters(passage, question, candidates):
    batch, _ = CLOZE.traced([passage], [question], [candidates])
    batch = {name: values.numpy() for name, values in batch.items()}
    assert all(pieces(batch))
    assert np.all(batch["token_start"][1:] >= batch["token_end"][:-1])


@settings(max_examples=300)
@given(cases)
@example(ask("Ann Bo US Bo . us", "___", "Ann Bo", "Ann Bo US", "US", "us"))
def test_mentions_are_those_of_the_reference(question):
    batch, spans = segment(question), reference.tokens(question.passage)
    expected = reference.mentions(question.passage, question.candidates)
    starts, ends = (
        offsets.characters(question.passage, batch[name][batch["memory_token"]]).tolist()
        for name in ("token_start", "token_end")
    )
    columns = batch["candidate_column"][batch["memory_candidate"]].tolist()
    assert list(zip(starts, ends, columns, strict=True)) == [
        (spans[at][0], spans[at + length - 1][1], column) for at, length, column in expected
    ]
    assert batch["candidate_column"].tolist() == list(dict.fromkeys(columns))
    assert batch["token_count"] == len(spans) - sum(length - 1 for _, length, _ in expected)


@given(st.lists(cases, min_size=2, max_size=4))
def test_a_row_is_the_same_in_any_company(questions):
    together, alone = segment(*questions), [segment(question) for question in questions]
    for name in [name for name in together if not name.endswith(("_row", "_type"))]:
        assert together[name].tolist() == [value for row in alone for value in row[name]], name


def test_a_marker_and_a_name_are_the_same_to_a_model():
    marked = encode(ask("@entity9 met the @entity2 rare", "@entity2 XXXXX", "@entity2", "@entity9"))
    named = encode(ask("Ann Lee MET the BO rare", "bo [MASK]", "Bo", "Ann Lee"))
    first, the = ids.FIRST_CANDIDATE, ids.FIRST_WORD
    for batch in (marked, named):
        assert batch["token_id"].tolist() == [first, the + 1, the, first + 1, ids.UNKNOWN]
        assert batch["query_id"].tolist() == [first + 1, ids.BLANK]


def test_a_phrase_stops_at_the_end_of_its_text_and_at_the_blank():
    batch = segment(ask("x Ann", "Bo ___", "Ann Bo", "x"), ask("Bo Ann who", "Ann who", "Ann who"))
    assert batch["memory_count"].tolist() == [1, 1]
    assert batch["query_count"].tolist() == [2, 2]


def test_unknown_words_match_by_stem():
    stems = encode(ask("signed signs signing sold sell bells"))["token_stem"]
    assert np.unique(stems, return_inverse=True)[1].max() == 2
    assert stems[0] == stems[1] == stems[2] != stems[3] == stems[4]


def test_sentences():
    batch = segment(ask("x"), ask('Dr. Bo paid 1.5 here. "Go!" He went\n\nEnd 東。京'))
    assert batch["token_sentence"][1:].tolist() == [0] * 7 + [1] * 4 + [2] * 2 + [3] * 3 + [4]


def test_the_blank_is_else_the_first_question_word():
    questions = ["who said ___ ___", "and who met what", "no blank"]
    assert segment(*(ask("Bo", text, "Bo") for text in questions))["blank"].tolist() == [2, 1, -1]


def test_choices_keep_their_order_whether_mentioned_or_not():
    batch = encode(ask("Bo met Ann", "Why?", "the rare", "", "met"), task="choice")
    assert batch["candidate_column"].tolist() == [0, 2]
    assert batch["option_candidate"].tolist() == [0, 0, 1]
    assert batch["option_id"].tolist() == [ids.FIRST_WORD, ids.UNKNOWN, ids.FIRST_WORD + 1]


def test_real_names_move_the_spans():
    question = ask("é @entity1 met @entity12 .", "@placeholder", "@entity1", "@entity12")
    batch = encode(invented.changed(question, names={"@entity1": "Zoë Ray", "@entity12": "B"}))
    assert pieces(batch) == ["é", "Zoë Ray", "met", "B", "."]


def test_candidates_that_differ_only_in_spacing_keep_their_own_answers():
    question = invented.changed(ask("a part apart", "___", "a part", "apart"), answer="apart")
    assert answer_number(question, segment(question)["candidate_column"], Status.OK) == (1, "")


def test_a_stray_accent_is_no_word():
    words = CLOZE([ask("\u0301 a")])[1].numpy()
    vocabulary = ids.Vocabulary().grown({word.decode(): 9 for word in words}, 1)
    assert "" not in vocabulary.words
    assert batcher(vocabulary).encode([ask("\u0301 a")])["token_id"][0] == ids.UNKNOWN


@pytest.mark.parametrize(("past", "status"), [(0, Status.OK), (1, Status.TOO_LONG)])
def test_limits_count_bytes_and_spare_the_other_rows(past, status):
    def filled(start, size):
        return start + "é" * ((size - len(start)) // 2) + "x" * past

    batch = segment(
        ask(filled("Bo, ", limits.PASSAGE_BYTES), "___", "Bo"),
        ask("Bo", filled("___ ", limits.QUESTION_BYTES), "Bo"),
        ask("Bo", "___", "Bo", filled("", limits.CANDIDATE_BYTES)),
        ask("Bo", "___", "Bo", *map(str, range(limits.CANDIDATES - 1 + past))),
        *(ask("Bo", "___", "Bo"), ask("Bo", "___", "Cy"), ask("", ""), ask("Bo", "Hm", "Bo")),
    )
    rest = [Status.OK, Status.NO_CANDIDATE, Status.NO_CANDIDATE, Status.NO_BLANK]
    assert batch["status"].tolist() == [status] * 4 + rest


def test_the_last_candidate_is_not_taken_for_a_word():
    names = [f"n{number}" for number in range(limits.CANDIDATES)]
    batch = encode(ask(" ".join(names) + " the", "___", *names))
    assert batch["memory_candidate"].tolist() == list(range(limits.CANDIDATES))
