import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcmemnet.core.errors import UserError
from mcmemnet.core.question import Question
from mcmemnet.data.making.layout import locate
from mcmemnet.english.typography import clean
from mcmemnet.questions.terms import read_terms
from mcmemnet.text.finder import complete, find_candidates

CASES = {
    "Alma met Boris. The dog barked. Walking helps. Officials left.": "Alma|Boris",
    "French Prime Minister Anne Roy spoke. Mrs. Roy's aide saw Anne.": "French|Anne Roy",
    "On Monday, Secretary of State Ivo Kask met Dr. Lena King.": "Ivo Kask|Lena King",
    "The Bank of Tarn is in Tarn, said Ivo Kask of Acme.": "Bank of Tarn|Tarn|Ivo Kask|Acme",
    "She left South Veria for Veria.": "South Veria|Veria",
    "The Food and Grain Agency fined Acme and Borg.": "Food and Grain Agency|Acme|Borg",
    "An Oslo-based, anti-Kask group hired Han Ji-won.": "Oslo|Kask|Han Ji-won",
    "I saw Jo-Ann O'Dare, Jo van der Mol and al-Rami.": "Jo-Ann O'Dare|Jo van der Mol|al-Rami",
    "It is Ivo Kask's, not Mia Kask's, said Kask.": "Ivo Kask|Mia Kask|Kask",
    "We met Émile Żak. Вчера видели Ивана Петрова и Ελένη.": "Émile Żak|Вчера|Ивана Петрова|Ελένη",
    "They left the U.S. The US Navy told us of the ZX-200.": "U.S.|US Navy|ZX-200",
    "TARTU (Wire) -- Rain fell on Tartu.": "Tartu|Wire",
    "It was Ann Lee Roy. We asked Ann Roy.": "Ann Lee Roy",
    "We met Tom Vale Jr. there, and Vale smiled.": "Tom Vale",
    "they told Acme Ivo Kask had left . Acme agreed . so did Ivo Kask .": "Acme|Ivo Kask",
    "it rained . Hope left . we hope so . it did .": "Hope",
    "@entity7 met Ivo and @entity2 , said @entity7": "@entity7|@entity2",
    "We met Mary Jo Vale, or Mary Jo. Co-CEO Vale sang.": "Mary Jo Vale|Mary Jo",
    "Set MAX_TRIES or retry_delay.": "MAX_TRIES|retry_delay",
    "Pass -q, -Q or --dry-run.": "-q|-Q|--dry-run",
    "Read NOTES.txt on Tollo.com, or os.path.Join in C++.": "Tollo.com|NOTES.txt|os.path.Join|C++",
    "Ask Una at https://tollo.example/Docs/API_Key, Ole@tollo.example or /opt/Tollo.": "Una",
    "It has the Tarn General Public License.": "Tarn General Public License",
    "Open the Task Manager.": "Task Manager",
    "See the Tarn Lesser Model License, or Lesser Model License.": "Tarn Lesser Model License",
    "We thank Attorney General Ole Vey and _Una_.": "Ole Vey|Una",
    "It is Tollo.Una Brask takes vitamin D. Ole J. Vey does not.": "Tollo|Una Brask|Ole J. Vey",
    "It fell.[2] Officials left.\n1) Walking helps\n2) Running hurts Una": "Una",
    "Later Una\r\nBrask met Ole  Vey and Win-\nter\xadfield.": "Una Brask|Ole Vey|Winterfield",
    "Contributors\nUna Brask wrote most of the code.": "Una Brask",
    "We met Zoe\u0308\u200e Gri\ufb03n\u2011Ahl.": "Zoë Griffin-Ahl",
    "Don't break the Tarn Code of Conduct, said Tollo, Inc.": "Tarn Code of Conduct|Tollo",
    "no names here": "",
}  # fmt: skip


def ask(passage, answer="", terms=(), add_answer=False):
    return complete(Question(passage=passage, question="?", answer=answer), terms, add_answer)


@pytest.mark.parametrize(("passage", "expected"), CASES.items())
def test_candidates(passage, expected):
    assert "|".join(ask(passage).candidates) == expected


def test_the_batcher_finds_every_candidate_and_every_merged_short_form():
    passages = list(CASES)
    candidates = [find_candidates(passage) for passage in passages]
    layouts = locate(passages, candidates)
    for names, layout in zip(candidates, layouts, strict=True):
        assert {mention[2] for mention in layout.mentions} == set(range(len(names)))
    assert [mention[2] for mention in layouts[1].mentions] == [0, 1, 1, 1]


@pytest.mark.parametrize("answer", ["anne roy", "Roy", "Anne", "President Roy", "Anne B. Roy"])
def test_the_answer_takes_its_candidates_name(answer):
    assert ask("We saw Anne Roy in Oslo.", answer).answer == "Anne Roy"


@pytest.mark.parametrize("answer", ["Kask", "Tom Roy", "near Oslo", "Tarn"])
def test_another_or_an_ambiguous_name_is_left_alone(answer):
    passage = "Ivo Kask and Mia Kask saw Anne Roy in Oslo at the Bank of Tarn."
    assert ask(passage, answer).answer == answer


def test_a_missed_answer_is_added_only_for_training_and_only_if_present():
    passage = "Alma gave Boris some aspirin."
    assert ask(passage, "Aspirin").candidates == ("Alma", "Boris")
    assert ask(passage, "Aspirin", add_answer=True).candidates == ("Alma", "Boris", "Aspirin")
    assert ask(passage, "spirin", add_answer=True).candidates == ("Alma", "Boris")


def test_an_added_answer_is_not_hidden_inside_a_longer_name():
    assert ask("Alma is at the Bank of Tarn.", "Tarn", add_answer=True).candidates == (
        "Alma",
        "Tarn",
    )


@pytest.mark.parametrize("width", range(18, 80, 6))
def test_wrapping_changes_no_candidate(width):
    passage = " ".join(list(CASES)[:9]) + " So did Han Ji-won."  # Which tells how he is spelt.
    assert find_candidates(textwrap.fill(passage, width)) == find_candidates(passage)


def test_given_candidates_stand():
    question = Question(passage="Alma met Boris.", question="?", candidates=("x",), answer="Alma")
    assert complete(question, ("met",), True) == question


def test_terms_match_whole_words_in_any_case():
    terms = ("ibuprofen", "zeta 200", "pro", "absent", "c++")
    found = ask("Alma put IBUPROFEN in the Zeta  200, in C++.", terms=terms).candidates
    assert found == ("Alma", "ibuprofen", "zeta 200", "c++")


def test_terms_file(tmp_path):
    path = tmp_path / "terms.txt"
    path.write_bytes('\ufeffnai\u0308ve  cell \r\n\r\n"1,2-diol"\r1,2-diol'.encode())
    assert read_terms(str(path)) == ("naïve cell", "1,2-diol")
    assert read_terms(None) == ()
    path.write_bytes("café\n".encode("cp1252"))
    assert read_terms(str(path)) == ("café",)
    for content, message in [(b" \n", "no terms"), (b"a" * 501, "limit")]:
        path.write_bytes(content)
        with pytest.raises(UserError, match=message):
            read_terms(str(path))


WORDS = "The Dr. King of Bank and al bin U.S. Jr. Roy May & - . ' \n é"
PIECES = st.sampled_from(WORDS.split(" "))


@given(st.lists(PIECES | st.text(max_size=4), max_size=30).map(" ".join), st.text(max_size=8))
def test_any_text_gives_distinct_candidates_that_ignore_the_answer(passage, answer):
    candidates = ask(passage, answer).candidates
    assert candidates == ask(passage).candidates
    assert len(set(candidates)) == len(candidates)
    assert all(name in " ".join(clean(passage).split()) for name in candidates)
