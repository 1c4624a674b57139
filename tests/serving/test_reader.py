import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special

from mcmemnet import Question, Reader, UserError
from mcmemnet.core import limits
from mcmemnet.runs import graph_reader

PASSAGE = "Łódź slept.  Then Ivo Kask met\nMia in Łódź! Kask left."
ASKED = "Who left?"


def test_probabilities_are_tempered_and_in_the_callers_order(plain):
    got = plain.answer(PASSAGE, ASKED, ["Mia", "Nobody", "ivo kask", "Łódź"])
    mia, kask, lodz = special.softmax(np.array([3, 8, 7 + np.log(2)]) / 2)
    assert list(got.probabilities) == ["Mia", "Nobody", "ivo kask", "Łódź"]
    assert list(got.probabilities.values()) == pytest.approx([mia, 0, kask, lodz], abs=1e-6)
    assert (got.answer, got.status) == ("ivo kask", "ok")
    assert got.evidence == "Then Ivo Kask met\nMia in Łódź!"


def test_evidence_is_of_the_answer_and_not_of_the_top_memory(plain):
    got = plain.answer("Abcde came. Wxyz sat. Wxyz ate. Wxyz ran.", ASKED, ["Abcde", "Wxyz"])
    assert (got.answer, got.evidence) == ("Wxyz", "Wxyz sat.")


def test_attention_is_in_characters(plain):
    attention = plain.answer(PASSAGE, ASKED, ["Ivo Kask", "Łódź"]).attention
    assert [PASSAGE[a:b] for a, b, _ in attention] == ["Łódź", "Ivo Kask", "Łódź", "Kask"]
    assert [w for *_, w in attention] == pytest.approx(special.softmax([7, 8, 7, 4]), abs=1e-6)


def test_repeats_take_no_share(plain):
    once = plain.answer(PASSAGE, ASKED, ["Ivo Kask", "Mia"]).probabilities
    repeats = ["Ivo Kask", "IVO KASK", *["Ivo Kask"] * limits.CANDIDATES, "Mia"]
    assert plain.answer(PASSAGE, ASKED, repeats).probabilities == once | {"IVO KASK": 0}


def test_the_finder_has_stored_and_given_terms(plain):
    got = plain.answer("Then Ivo Kask took zetamol in the x-200.", "Who took it?")
    assert list(got.probabilities) == ["Ivo Kask", "zetamol", "x-200"]


def test_the_known_answer_has_no_say_in_the_candidates(plain):
    [got] = plain.answer_all([Question(passage=PASSAGE, question=ASKED, answer="slept")])
    assert "slept" not in got.probabilities
    assert got.correct is False


def test_a_model_that_needs_text_sees_names_but_evidence_is_verbatim(plain):
    question = Question(
        passage="@entity100 came . then @entity2 left .",
        question="@placeholder left",
        names={"@entity100": "Bo", "@entity2": "Annabel Lindqvist"},
    )
    [got] = plain.answer_all([question])
    assert (got.answer, got.evidence) == ("@entity2", "then @entity2 left .")
    assert plain.answer(question.passage, question.question).answer == "@entity100"


def test_each_status_leaves_the_other_questions_alone(plain):
    good = Question(passage=PASSAGE, question=ASKED, candidates=("Mia", "Ivo Kask"))
    many = tuple(map(str, range(limits.CANDIDATES + 1)))
    bad = [
        Question(passage="Mia " * limits.PASSAGE_BYTES, question=ASKED, candidates=("Mia",)),
        Question(passage=PASSAGE, question=ASKED, candidates=many),
        Question(passage=PASSAGE, question=ASKED, candidates=("Nobody",)),
        Question(passage="", question=""),
        Question(passage=PASSAGE, question="He left."),
    ]
    *refused, answered = plain.answer_all([*bad, good])
    statuses = ["too_long", "too_long", "no_candidate", "no_candidate", "no_blank"]
    assert [got.status for got in refused] == statuses
    for got in refused:
        assert (got.answer, got.evidence, got.attention) == ("", "", ())
        assert not any(got.probabilities.values())
    assert answered == next(plain.answer_all([good]))


def test_min_confidence_and_reread_below(plain_folder):
    reader = Reader.load(plain_folder, min_confidence=0.7, reread_below=0.25)
    unsure = reader.answer("Abc met Abcde.", ASKED, ["Abc", "Abcde"])
    assert (unsure.answer, unsure.evidence, unsure.status) == ("", "", "low_confidence")
    assert unsure.probabilities["Abcde"] == pytest.approx(special.expit(2 * 0.5 / 2))
    assert reader.answer("Abc met Abcdefghi.", ASKED, ["Abc", "Abcdefghi"]).status == "ok"


def test_mistaken_arguments_are_refused(plain, plain_folder, trained_run):
    for call, message in [
        (lambda: Reader.load(trained_run("self_supervised"), reread_below=0.5), "no such setting"),
        (lambda: Reader.load(plain_folder, reread_below=50), "at least 0 and at most 1"),
        (lambda: Reader.load(plain_folder, min_confidence=50), "from 0 to 1"),
        (lambda: Reader.load(plain_folder, terms="terms.txt"), "list of str"),
        (lambda: plain.answer(PASSAGE, ASKED, "Mia"), "list of str"),
        (lambda: plain.answer([PASSAGE], [ASKED]), "answer_all"),
    ]:
        with pytest.raises(UserError, match=message):
            call()


def test_multiple_choice(choice):
    passage = "Ann woke up. She fed the goat today. It rained"
    got = choice.answer(passage, "She fed:", ["a horse", "her goat", "Her Goat", " "])
    assert (got.answer, got.evidence) == ("her goat", "She fed the goat today.")
    assert got.probabilities["a horse"] + got.probabilities["her goat"] == pytest.approx(1)
    # The window of the last token runs past the passage's end.
    assert choice.answer(passage, "Then?", ["snowed", "rained"]).evidence == "It rained"
    assert choice.answer(passage, "Who woke up?").status == "no_candidate"


@pytest.mark.parametrize("padding", [0, graph_reader.BATCH_CHARACTERS // 2])
def test_an_endless_stream_is_answered_in_order_and_read_only_a_little_ahead(plain, padding):
    numbers = itertools.count()
    text = PASSAGE + " " * padding
    stream = (
        Question(id=str(n), passage=text, question=ASKED, candidates=("Mia",)) for n in numbers
    )
    batch = 2 if padding else graph_reader.BATCH_QUESTIONS
    got = itertools.islice(plain.answer_all(stream), batch + 1)
    assert [answer.question.id for answer in got] == [str(n) for n in range(batch + 1)]
    assert next(numbers) <= 4 * batch


@given(before=st.text(), after=st.text(), other=st.text())
def test_evidence_is_verbatim_in_any_text(plain, before, after, other):
    passage = f"{before} Qzqzqz {after}"
    got = plain.answer(passage, ASKED, ["Qzqzqz", other[:3]])
    assert got.status == "ok"
    assert got.evidence and got.evidence in passage
    assert sum(got.probabilities.values()) == pytest.approx(1)


@pytest.mark.parametrize(
    ("item", "message"),
    [
        (Question(passage=float("nan"), question=ASKED), r"\[1\].passage must be a str, not nan"),
        (Question(passage=PASSAGE, question=None), r"\[1\].question must be a str"),
        ({"passage": PASSAGE, "question": ASKED}, r"\[1\] must be a Question"),
        (Question(passage=PASSAGE, question=ASKED, candidates="Bo"), r"\[1\].candidates must"),
        (Question(passage=PASSAGE, question=ASKED, candidates=float("nan")), r"\[1\].candidates"),
    ],
)
def test_answer_all_names_the_item_that_is_not_a_question(plain, item, message):
    with pytest.raises(UserError, match=message):
        list(plain.answer_all([Question(passage=PASSAGE, question=ASKED), item]))


def test_a_lone_candidate_needs_the_passages_support(plain_folder):
    reader, passage = Reader.load(plain_folder, min_confidence=0.5), "Una Brask painted the pier."
    unfounded = reader.answer(passage, "Who sold the boat?")
    assert (unfounded.status, unfounded.probabilities) == ("low_confidence", {"Una Brask": 1})
    assert reader.answer(passage, "Who painted the pier?").answer == "Una Brask"


def test_candidates_whose_case_matters_are_no_repeats(plain):
    question = Question(passage="Use -Q.", question="Use ___", candidates=("-q", "-Q"), answer="-q")
    [got] = plain.answer_all([question])
    assert (got.answer, got.correct) == ("-Q", False)
