import dataclasses

import pytest

from mcmemnet.core.question import Question
from mcmemnet.library.library import Library
from mcmemnet.library.passage_file import answer_from
from mcmemnet.questions.passage_file import read_passage
from tests.library import fake

_WHEN = "When is the harvest supper?"
_OLD = "The harvest supper is on «4 May»."
_MARKS = ("On 1 May 2031, Ivo wrote:", "-----Original Message-----", "From: Ivo\n\nSent: today")


class _LastAnswer(fake.Reader):
    """As a real reader does, it prefers the quoted mail, which has the question's words."""

    def _answer(self, question):
        first, quoted, last = question.passage.partition(_OLD)
        blanked = first.replace("«", " ").replace("~", " ") if quoted else first
        read = super()._answer(dataclasses.replace(question, passage=blanked + quoted + last))
        return dataclasses.replace(read, question=question)


def _mail(body, subject="Re: Supper"):
    return f"From: Ada <ada@mill.example>\nSubject: {subject}\n\n{body}\n"


@pytest.mark.parametrize("mark", _MARKS)
def test_a_reply_overrules_the_mail_that_it_quotes(indexed, mark):
    index = indexed({"a.eml": _mail(f"Sorry, make it «9 May».\n\n{mark}\n\n{_OLD}")})
    answer = Library(index, _LastAnswer()).ask(_WHEN)
    assert (answer.answer, answer.evidence) == ("9 May", "Sorry, make it «9 May».")
    assert [other.answer for other in answer.others] == ["4 May"]
    text, document = read_passage(str(index.root / "a.eml"))
    assert answer_from(_LastAnswer(), Question(passage=text, question=_WHEN), document).answer == (
        "9 May"
    )


def test_a_reply_may_stand_below_its_quote(indexed):
    index = indexed({"a.eml": _mail(f"> {_OLD}\n\nSorry, make it «9 May». ~9")})
    assert Library(index, _LastAnswer()).ask(_WHEN).answer == "9 May"


@pytest.mark.parametrize("quote", ["", f"{_MARKS[0]}\n\n{_OLD}"])
def test_it_overrules_the_saved_older_mail_too(indexed, quote):
    mails = {"a.eml": _mail(_OLD, "Supper"), "b.eml": _mail(f"It is now «9 May». ~9\n\n{quote}")}
    answer = Library(indexed(mails), _LastAnswer()).ask(_WHEN)
    assert (answer.answer, {one.passage.document for one in answer.sources}) == ("9 May", {"b.eml"})


@pytest.mark.parametrize(
    ("reply", "question"),
    [
        ("Thanks, see you there.", _WHEN),
        ("I am away until «2 May». ~5", _WHEN),
        ("Sorry, it costs «£9». ~5", _WHEN),
        ("Sorry, tickets close on «2 May».", _WHEN),
        ("Sorry, make it «9 May».", "When was the harvest supper originally?"),
    ],
)
def test_a_reply_about_something_else_changes_nothing(indexed, reply, question):
    index = indexed({"a.eml": _mail(f"{reply}\n\n{_MARKS[0]}\n\n{_OLD} Tickets close on 1 May.")})
    assert Library(index, _LastAnswer()).ask(question).answer == "4 May"


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("It is £12, not £9.", "£12"),
        ("Instead of £9 it will be £12.", "£12"),
        ("We will waive the entry fee.", "We will waive the entry fee"),
        ("We can't waive the entry fee.", "£9"),
        ("We will waive the parking fee.", "£9"),
    ],
)
def test_a_reply_that_denies_or_waives_an_amount_needs_no_reader(indexed, reply, expected):
    index = indexed({"a.eml": _mail(f"{reply}\n\n{_MARKS[0]}\n\nThe entry fee is «£9».")})
    assert Library(index, fake.Reader()).ask("What is the entry fee?").answer == expected
