import pytest

from mcmemnet import Question
from mcmemnet.core.question import distinct_candidates
from mcmemnet.data.making import question_making
from mcmemnet.data.making.layout import locate
from mcmemnet.text.finder import find_candidates
from mcmemnet.text.identifiers import stands_alone


def mentions(passage, *candidates):
    found = locate([passage], [candidates])[0].mentions
    return [(passage[start:end], start, candidates[column]) for start, end, column in found]


def test_options_that_differ_in_case_keep_their_own_mentions():
    assert distinct_candidates(["-q", "-Q", "-q", "Tarn", "TARN"]) == ("-q", "-Q", "Tarn")
    found = mentions("Give -Q, not -q or --q or x-q.", "-q", "-Q")
    assert found == [("-Q", 5, "-Q"), ("-q", 13, "-q")]
    assert mentions("Set pool_size.", "POOL_SIZE") == [("pool_size", 4, "POOL_SIZE")]


def test_a_part_of_an_identifier_is_no_mention():
    passage = "POOL_SIZE and POOL_SIZE_MAX are the Size of the POOL."
    assert [start for _, start, _ in mentions(passage, "POOL_SIZE", "POOL")] == [0, 48]


def test_an_en_dash_in_a_name_is_a_hyphen():
    assert mentions("Ask Una Vey–Ahl.", "Una Vey-Ahl") == [("Una Vey–Ahl", 4, "Una Vey-Ahl")]


@pytest.mark.parametrize(
    ("text", "alone"),
    [
        *(
            (text, True)
            for text in ["Tollo", "(Tollo), so", "use `Tollo`.", "of Tollo's", "a--Tollo"]
        ),
        *((text, True) for text in ["by **Tollo**.[2] So", "和Tollo公司"]),
        *((text, False) for text in ["MY_Tollo", "Tollo_HOME", "a.org/Tollo", "Tollo.run()"]),
        *(
            (text, False)
            for text in ["use --Tollo", "py-Tollo", "Tollo@a.org", "$Tollo", "Tollo/2"]
        ),
    ],
)
def test_what_stands_alone(text, alone):
    start = text.index("Tollo")
    assert stands_alone(text, start, start + len("Tollo")) == alone


def test_made_questions_blank_only_whole_words():
    passage = (
        "Tollo reads its settings from TOLLO_HOME when it starts. "
        "The source is at https://code.example/Tollo/tree for all to read. "
        "Una Brask wrote the settings reader of Tollo last spring. "
        "You can install the tollo-extras package for more settings. "
        "Without TOLLO_HOME the settings are read from the current folder."
    )
    about = Question(passage=passage, question="", candidates=find_candidates(passage))
    [made] = question_making.make([question_making.Material(about)], 20, seed=0)
    assert {question.answer for question in made} == {"Tollo", "TOLLO_HOME"}
    assert all("@placeholder" in question.question.split() for question in made)
