"""Clauses and choices, learned from a few invented job offers."""

import types
import zlib

import numpy as np
import pytest

from mcmemnet.core.document import Block, Document
from mcmemnet.tables.column_reader.cache import FeatureCache
from mcmemnet.tables.column_reader.learner import Example
from mcmemnet.tables.column_reader.prepared import Folder, SpanSource
from mcmemnet.tables.column_reader.sentences import choices, clauses
from mcmemnet.tables.column_reader.sentences.chances import shift_for
from mcmemnet.tables.column_reader.sentences.likeness import Background, Likeness
from mcmemnet.tables.column_reader.sentences.memories import TERMS
from mcmemnet.tables.column_reader.sentences.query import without_rows
from mcmemnet.tables.columns import Column

ORDINARY = (
    "Offer of Employment",
    "We are pleased to offer you a post in our Harwick office. Your salary is paid monthly.",
    "Holidays. You have 25 days of leave a year. They can't be carried over.",
    "A laptop is provided. Travel to work is not paid for.",
    "Please sign this letter and return it within a week.",
)
SAYS = {
    "home1": "You may work from home on two days a week.",
    "home2": "Staff may work from home whenever their manager agrees.",
    "home3": "You can work from home on Fridays.",
    "not_home1": "You may not work from home.",
    "not_home2": "Working from home is not permitted in this post.",
    "not_home3": "We never allow staff to work from home.",
    "trial1": "Your first three months are a probation period. We review it with you at its end.",
    "trial2": "A probation period of six months applies. Either side may then give a day's notice.",
    "trial3": "The probation period lasts one month. It may be extended once.",
    "car": "You will be given a company automobile.",
    "silent1": "Lunch is served in the canteen.",
    "silent2": "There is a gym on the second floor.",
}
HOME = Column("Home", "Can the employee work from home?", "yes_no")
TRIAL = Column("Probation", kind="clause", many=True)


def word_vectors(words):
    """Unrelated vectors, but for one pair of synonyms."""
    seeds = [zlib.crc32(word.replace("automobile", "car").encode()) for word in words]
    return np.array([np.random.default_rng(seed).normal(size=256) for seed in seeds], np.float32)


def folder_of(texts, source=None):
    documents = {name: Document(name, tuple(map(Block, blocks))) for name, blocks in texts.items()}
    return Folder(documents, FeatureCache(), source)


OFFERS = {name: (*ORDINARY[:3], text, *ORDINARY[3:]) for name, text in SAYS.items()}


@pytest.fixture(scope="module")
def folder():
    reader = types.SimpleNamespace(word_vectors=word_vectors)
    return folder_of(OFFERS, SpanSource("invented", lambda: reader))


def lessons_of(folder, column, *examples):
    learner = clauses if column.kind == "clause" else choices
    pairs = [(one, folder.prepare(folder.documents[one.document])) for one in examples]
    return learner.locate(column, pairs)


def taught(folder, column, **cells):
    """Returns what reads a document's values, after learning from a typed cell for some."""
    learner = clauses if column.kind == "clause" else choices
    examples = [Example(name, (cell,) if cell else ()) for name, cell in cells.items()]
    weights = learner.fit(column, lessons_of(folder, column, *examples), folder)
    return lambda name: learner.read(column, weights, folder.prepare(folder.documents[name])).values


def said(values):
    return [(value.text, value.quote) for value in values]


def test_a_clause_is_found_from_its_name_alone(folder):
    read = taught(folder, TRIAL)
    assert read("trial3")[0].text == "The probation period lasts one month."
    assert read("silent1") == ()


def test_a_word_of_like_meaning_is_found_only_with_word_vectors(folder):
    column = Column("Car", kind="clause")
    assert said(taught(folder, column)("car")) == [(SAYS["car"], SAYS["car"])]
    assert taught(folder_of(OFFERS), column)("car") == ()


def test_examples_teach_a_clause_whose_name_says_nothing(folder):
    cells = {"trial1": "first three months are a probation", "silent1": "", "home1": ""}
    read = taught(folder, Column("Q7", kind="clause"), **cells)
    (value,) = read("trial2")
    assert value.text == "A probation period of six months applies."
    assert folder.documents["trial2"].text[value.start : value.end] == value.quote
    assert read("home2") == ()


def test_paragraphs_are_quoted_if_the_examples_are_paragraphs(folder):
    read = taught(folder, TRIAL, trial1=SAYS["trial1"], trial2=SAYS["trial2"], silent1="")
    assert [value.text for value in read("trial3")] == [SAYS["trial3"]]


def test_a_clause_pasted_over_several_lines_is_one_value(folder):
    lines = ("Your first three months", "are a probation", "period.")
    (lesson,) = lessons_of(folder, TRIAL, Example("trial1", lines))
    assert [value.text for value in lesson.values] == [SAYS["trial1"].partition(" We")[0]]
    assert lesson.not_found == ()


def test_what_is_not_there_is_reported(folder):
    (lesson,) = lessons_of(folder, TRIAL, Example("silent1", ("Ninety days on trial",)))
    assert lesson.not_found == ("Ninety days on trial",)
    (lesson,) = lessons_of(folder, HOME, Example("home1", ("perhaps",)))
    assert lesson.not_found == ("perhaps",)


@pytest.mark.parametrize(
    "cells",
    [
        {},
        {"home1": "Yes", "not_home1": "NO", "silent1": ""},
        {"home1": "TRUE", "home2": "y", "silent1": ""},
        {"not_home1": "n", "not_home2": "False", "silent1": ""},
    ],
)
def test_a_yes_or_a_no_comes_with_its_sentence(folder, cells):
    read = taught(folder, HOME, **cells)
    assert said(read("home3")) == [("yes", SAYS["home3"])]
    assert said(read("not_home3")) == [("no", SAYS["not_home3"])]
    assert read("trial1") == ()


@pytest.mark.parametrize("name", ["not_home1", "silent1"])
def test_one_no_does_not_overturn_the_yeses(folder, name):
    assert said(taught(folder, HOME, **{name: "n"})("home3")) == [("yes", SAYS["home3"])]


def test_a_long_claim_is_not_denied_by_a_negation_of_something_else():
    claim = "The borrower may take the van abroad for private holiday trips."
    texts = {
        "long": "The borrower, who shall not smoke in it and shall never lend it to a friend, a "
        "relative or a colleague at any time during the year, may take the van abroad for private "
        "holiday trips and shall not be asked for a further deposit.",
        "short": "The borrower may not take the van abroad.",
    }
    folder = folder_of({name: (*ORDINARY, text) for name, text in texts.items()})
    read = taught(folder, Column("Abroad", claim, "yes_no"))
    assert [read(name)[0].text for name in texts] == ["yes", "no"]
    assert taught(folder, Column("Smoke", kind="yes_no"))("long")[0].text == "no"


def test_examples_that_all_have_a_clause_say_little_of_how_common_it_is(folder):
    with_it = [Example(name, (SAYS[name],)) for name in ("trial1", "trial2", "trial3")]
    assert clauses.share_with_answer(lessons_of(folder, TRIAL, *with_it)) < 0.4
    counted = lessons_of(folder, TRIAL, *with_it * 4, Example("silent1"))
    assert clauses.share_with_answer(counted) > 0.6


def test_a_no_may_mean_that_the_document_is_silent(folder):
    column = Column("Probation", kind="yes_no")
    read = taught(folder, column, trial1="Yes", trial2="Yes", silent1="No", home1="No")
    assert said(read("trial3")) == [("yes", "The probation period lasts one month.")]
    assert said(read("silent2")) == [("no", "")]


def test_self_supervision_finds_the_sentence_when_the_name_says_nothing(folder):
    column = Column("Q7", kind="yes_no")
    read = taught(folder, column, home1="Yes", home2="Yes", silent1="No", trial1="No")
    assert said(read("home3")) == [("yes", SAYS["home3"])]
    assert said(read("silent2")) == [("no", "")]


def test_an_option_that_no_example_has_can_be_chosen(folder):
    column = Column("Probation", kind="choice", options=("One month", "Three months", "Six months"))
    read = taught(folder, column, trial1="three  months", silent1="")
    assert [value.text for value in read("trial2")] == ["Six months"]


def test_a_short_sentence_that_names_an_option_needs_no_example():
    modes = {"a": "The role is fully remote.", "b": "This is a hybrid post.", "c": "Bring a pen."}
    folder = folder_of({name: (*ORDINARY, text) for name, text in modes.items()})
    read = taught(folder, Column("Mode", kind="choice", options=("on site", "remote", "hybrid")))
    assert [said(read(name)) for name in modes] == [
        [("remote", modes["a"])],
        [("hybrid", modes["b"])],
        [],
    ]


@pytest.mark.parametrize("column", [HOME, TRIAL, Column("?", kind="choice", options=("a", "-"))])
@pytest.mark.parametrize("cells", [{}, {"figures": ""}, {"figures": "yes", "empty": "no"}])
def test_documents_without_words(column, cells):
    folder = folder_of({"figures": ("12 34",), "dots": ("...",), "empty": ()})
    assert all(not value.quote for value in taught(folder, column, **cells)("dots"))


def test_weights_for_counts_give_the_same_scores_as_the_vectors(folder):
    background = folder.shared(Background)
    memories = background.memories
    likeness = Likeness(background.vectors(memories, np.arange(len(memories))), background)
    pulls = np.random.default_rng(0).normal(size=(len(memories), 1))
    terms, weights = likeness.weights(pulls)
    table = np.zeros(TERMS)
    table[terms] = weights[:, 0]
    scores = memories.scores(memories.counts @ table, background.padding)
    np.testing.assert_allclose(scores, likeness.products() @ pulls[:, 0], atol=1e-3)


def test_leaving_rows_out_is_the_same_as_solving_without_them():
    rows = np.random.default_rng(0).normal(size=(6, 4))
    system, targets = rows @ rows.T + np.eye(6), np.array([1.0, 1, 1, 0, 0, 0])
    left_out, inverse = np.array([0, 1, 0, 0, 1, 0], bool), np.linalg.inv(system)
    expected = np.zeros(6)
    expected[~left_out] = np.linalg.solve(system[~left_out][:, ~left_out], targets[~left_out])
    found = without_rows(inverse, inverse @ targets, left_out)
    np.testing.assert_allclose(found, expected, atol=1e-12)


def test_a_column_moves_its_cut_further_with_more_examples():
    three_in_four = np.array([True, True, True, False])
    few = shift_for(np.zeros(4), three_in_four, spread=0.5)
    many = shift_for(np.zeros(4000), np.tile(three_in_four, 1000), spread=0.5)
    assert 0 < few < 0.25
    assert many == pytest.approx(np.log(3), abs=0.01)


def test_a_yes_that_rests_on_a_sentence_about_something_else_is_doubted():
    texts = {
        "a": ("Pets are welcome in the flat.", "Rent is due monthly."),
        "b": ("No pets may be kept in the flat.", "Rent is due weekly."),
        "c": ("Bicycles must not be left on the stairs outside the flat.", "Rent is due daily."),
        "d": ("Small pets are welcome.", "Rent is due yearly."),
    }
    folder, column = folder_of(texts), Column("Pets", kind="yes_no")
    lessons = lessons_of(folder, column, Example("a", ("yes",)), Example("b", ("no",)))
    weights = choices.fit(column, lessons, folder) | {"shift": np.array(9.0)}  # It always answers.
    astray, plain = (
        choices.read(column, weights, folder.prepare(folder.documents[name])) for name in "cd"
    )
    assert astray.values and "something else" in astray.doubt
    assert plain.values and not plain.doubt
