import pytest

from mcmemnet import Question
from tests.batching.tools import CLOZE

NAMES = ("Una Brask", "Ole Vey", "Tollo", "Bergen")
ORDERS = {
    "Where does Una Brask work?": "Una Brask work ___",
    "Where did Una Brask move in May?": "Una Brask move ___ in May",
    "Whom did Una Brask meet at Tollo?": "Una Brask meet ___ at Tollo",
    "What did the old firm sell?": "the old firm sell ___",
    "Who did she want to hire?": "she want to hire ___",
    "Which city did Ole Vey move to?": "Ole Vey move to ___ city",
    "Who did Ole Vey write to in May?": "Ole Vey write to ___ in May",
    "To whom did Ole Vey sell the pier?": "Ole Vey sell the pier To ___",
    "In May, where was the pier built?": "In May , the pier was built ___",
    "Who was Una Brask trained by?": "Una Brask was trained by ___",
    "Which firm has Ole Vey joined?": "Ole Vey has joined ___ firm",
    "Who will Tollo hire?": "Tollo will hire ___",
    "Where is Tollo?": "Tollo is ___",
    "When did Ole Vey move to Bergen?": "Ole Vey move to Bergen ___",
    # The answer is the subject, or stands where it is asked for.
    "Who trained Una Brask?": "___ trained Una Brask",
    "Who was trained by Una Brask?": "___ was trained by Una Brask",
    "Who is Ole Vey's aide?": "___ is Ole Vey 's aide",
    "Who is the head of Tollo?": "___ is the head of Tollo",
    "Who did not come?": "___ did not come",
    "Who did the work on the pier?": "___ did the work on the pier",
    "Which firm said it was sold?": "___ firm said it was sold",
    "Ole Vey works for whom?": "Ole Vey works for ___",
    # A written blank is left as it is.
    "Where did ___ work?": "Where did ___ work ?",
}


def segment(*questions):
    return {name: values.numpy() for name, values in CLOZE(questions)[0].items()}


def test_a_question_is_read_in_the_order_of_a_statement():
    batch = segment(*(Question(passage="Tollo", question=q, candidates=NAMES) for q in ORDERS))
    read = {}
    for row, question in enumerate(ORDERS):
        own = batch["query_row"] == row
        spans = zip(batch["query_start"][own], batch["query_end"][own], strict=True)
        words = [question[start:end] for start, end in spans]
        words[batch["blank"][row]] = "___"
        read[question] = " ".join(words)
    assert read == ORDERS


@pytest.mark.parametrize(
    ("question", "support"),
    [
        ("Who paints the pier?", 1),
        ("Who sold the pier?", 1 / 4),
        ("Who owns boats?", 0),  # Those words are in another sentence.
        ("Where did Una Brask paint the pier?", 0),
        ("Who?", 0),
    ],
)
def test_a_lone_candidates_support(question, support):
    passage = "Una Brask painted the pier. Nobody owns boats. Then Brask left."
    lone, rivalled = (
        Question(passage=passage, question=question, candidates=candidates)
        for candidates in (("Absent", "Una Brask"), ("Una Brask", "Nobody"))
    )
    assert segment(rivalled, lone)["support"].tolist() == [0, support]
