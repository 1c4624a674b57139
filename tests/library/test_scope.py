import pytest

from mcmemnet.library.library import Library
from mcmemnet.library.scope import scope_of
from tests.library import fake

_FILLER = "\n\n".join(f"Goods of kind {number} are packed with care. " * 6 for number in range(14))


def _contract(parties, days):
    return f"This deal is between «{parties}».\n\n{_FILLER}\n\nPayment is due in «{days} days»."


_TEXTS = {
    "a.txt": _contract("Alder Mills Ltd and Birch Foods Inc", 30),
    "b.txt": _contract("Alder Mills Ltd and Cedar Tools Inc", 45),
    "c.txt": _contract("Dunn Glass Ltd and Cedar Tools Inc", 60),
    "norvik-2030.txt": f"{_FILLER}\n\nWe employ «410» people.",
    "norvik-2031.txt": f"{_FILLER}\n\nWe employ «520» people.",
    "rival.txt": f"{_FILLER}\n\nWe employ «90» people, and compete with Norvik for people.",
    "KT-20.md": "# Kettle KT-20\n\nThe warranty lasts «two years».",
    "ferry.txt": "«Ivo» repaired the ferry Marigold.",
    "staff.txt": "The Fire Safety Officer is «Mara».",
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("named")
    for name, text in _TEXTS.items():
        (folder / name).write_text(text, "utf-8")
    return Library.open(folder, fake.Reader(), data_dir=tmp_path_factory.mktemp("cache"))


@pytest.mark.parametrize("typed", [str, str.lower, str.upper, str.title])
@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("When is payment due in the deal of Alder Mills Ltd. with Cedar Tools, Inc.?", "45 days"),
        ("When is payment due between Alder Mills Ltd and Brich Foods Inc?", "30 days"),
        ("When is payment due from Dunn Glass?", "60 days"),
        ("How many people did Norvik employ in 2031?", "520"),
        ("What warranty comes with the KT-20?", "two years"),
        ("What warranty comes with the KT20?", "two years"),
        ("What warranty comes with the KT-90?", ""),
        ("How many people does Quorn employ?", ""),
        ("Who repaired the ferry Petrel?", ""),
        ("Who repaired the ferry Marigold?", "Ivo"),
        ("When is payment due from Elm Glass Ltd?", ""),
        ("When is payment due between Dunn Glass Ltd and Birch Foods Inc?", ""),
    ],
)
def test_names_choose_the_document_in_any_letter_case(library, typed, question, expected):
    assert library.ask(typed(question)).answer == expected


@pytest.mark.parametrize(
    ("question", "rest"),
    [
        (
            "When is payment due in Alder Mills's contract with Cedar Tools?",
            "When is payment due in this Deal?",
        ),
        (
            "In the supply agreement between Alder Mills and Cedar Tools Inc., who pays?",
            "In this Deal, who pays?",
        ),
        (
            "What is the date of the deal of Cedar Tools Inc with Alder Mills Ltd?",
            "What is the date of this Deal?",
        ),
        (
            "When does the deal between Alder Mills Ltd and Cedar Tools Inc end?",
            "When does this Deal end?",
        ),
    ],
)
def test_a_document_that_is_named_by_its_parties_is_asked_the_rest(library, question, rest):
    scope = scope_of(library.index.snapshot, question, None)
    assert (scope.question, {hit.passage.document for hit in scope.hits}) == (rest, {"b.txt"})


def test_a_name_that_is_nowhere_is_named(library):
    answer = library.ask("Who repaired the Petrel?")
    assert answer.to_dict()["reason"] == 'no document mentions "Petrel"'
    assert (answer.status, answer.nearest[0].document) == ("no_answer", "ferry.txt")


@pytest.mark.parametrize(
    "question", ["Who repaired the Marigodl?", "Who repaired the Marigold on Monday?"]
)
def test_a_slip_or_an_ordinary_word_is_no_missing_name(library, question):
    assert library.ask(question).answer == "Ivo"


def test_a_document_that_was_chosen_need_not_name_itself(library):
    assert library.ask("Who repaired the Petrel?", document="ferry.txt").answer == "Ivo"


@pytest.mark.parametrize("question", ["Who is the FSO?", "who is the fso"])
def test_an_acronym_meets_what_it_stands_for(library, question):
    assert library.ask(question).answer == "Mara"


def test_a_refusal_is_unsure_if_nothing_or_not_all_was_read(indexed):
    empty = Library(indexed(), fake.Reader()).ask("Who sold it?")
    assert (empty.confidence, empty.reason) == (0, "the folder holds no text that could be read")
    partly = Library(indexed({"a.txt": "Hay.", "b.docx": "Broken"}), fake.Reader())
    answer = partly.ask("Who sold it?")
    assert answer.confidence == 0.5
    assert answer.reason.endswith("but 1 file was not read, or not in full")
    assert partly.ask("Who sold it?", document="a.txt").confidence == 0.95


def _agreement(subject, firm, more=""):
    parties = f'This is between Elm Ltd ("the Owner") and {firm} Ltd of Hull ("the Keeper").'
    return f"{subject} AGREEMENT\n\n{parties}\n\n{_FILLER}\n\nThe Keeper gives «a week». {more}"


def test_a_contract_is_found_by_its_subject_and_a_party_by_its_role(indexed):
    interest = "Late rent bears interest."
    texts = {
        "1.txt": _agreement("GARDENING", "Alder", interest),
        "2.txt": _agreement("BOAT", "Birch"),
    }
    snapshot = indexed(texts).snapshot
    scope = scope_of(snapshot, "What does the keeper give under the boat contract?", None)
    assert {hit.passage.document for hit in scope.hits} == {"2.txt"}
    scope = scope_of(snapshot, "What interest is due in the boat agreement?", None)
    assert not any("interest" in hit.passage.text for hit in scope.hits)
    assert {hit.passage.document for hit in scope.hits} == {"2.txt"}

    scope = scope_of(snapshot, "What does Birch give?", None)
    assert scope.put_to(scope.hits[0]).question == "What does the Keeper give?"
    scope = scope_of(snapshot, "What do we give Birch?", None)
    assert scope.put_to(scope.hits[0]).question == "What does the Owner give the Keeper?"


def test_a_year_that_names_a_thing_is_not_answered_from_another_year(indexed):
    texts = {"audit-2031.txt": "«Ivo» led the audit.", "audit 2026-27.txt": "«Bo» ran the audit."}
    library = Library(indexed(texts | {"fair.txt": "The fair began in 2029."}), fake.Reader())
    assert library.ask("Who led the 2031 audit?").answer == "Ivo"
    hits = scope_of(library.index.snapshot, "Who led the 2027 audit?", None).hits
    assert [hit.passage.document for hit in hits] == ["audit 2026-27.txt"]
    assert library.ask("Who led the 2029 audit?").status == "no_answer"
    assert library.ask("Who led the 2024 audit?").reason == 'no document mentions "2024"'


@pytest.mark.parametrize("opening", ["I'm new here, so who", "If I’d like it mended, who"])
def test_oneself_is_no_name(library, opening):
    assert not scope_of(library.index.snapshot, f"{opening} repaired the ferry?", None).missing


def test_a_name_that_heads_a_section_rules_out_the_sections_beside_it(indexed):
    sections = {"Tarn Mill": "The door code is «1234».", "Wyke Farm": "Its door is never locked."}
    sections["All sites"] = "Wear «a helmet»."
    text = "# Sites\n\n" + "\n\n".join(f"## {name}\n\n{says}" for name, says in sections.items())
    library = Library(indexed({"sites.md": text}), fake.Reader())
    assert library.ask("What is the door code for Tarn Mill?").answer == "1234"
    assert library.ask("What is the door code for Wyke Farm?").status == "no_answer"
    hits = scope_of(library.index.snapshot, "What do I wear at Wyke Farm?", None).hits
    assert hits[0].passage.headings[-1] == "All sites"


def test_a_company_whose_name_looks_like_a_word_chooses_its_contract(indexed):
    parties = {"a.txt": "Alder Mills Ltd", "b.txt": "Starling Power Ltd"}
    snapshot = indexed({name: _contract(party, 30) for name, party in parties.items()}).snapshot
    scope = scope_of(snapshot, "When is payment due from Starling?", None)
    assert {hit.passage.document for hit in scope.hits} == {"b.txt"}


@pytest.mark.parametrize("short", ["GR", "GRs"])
def test_an_acronym_matches_a_phrase_that_comes_again(indexed, short):
    question, texts = f"When are {short} paid?", {"a.txt": "Ground rents are paid in May."}
    assert scope_of(indexed(texts).snapshot, question, None).missing == (short,)
    snapshot = indexed({"b.txt": "The ground rent rose."}).snapshot
    assert scope_of(snapshot, question, None).question == "When are ground rents paid?"


@pytest.mark.parametrize(("party", "days"), [("Owner", "90 days"), ("Keeper", "30 days")])
def test_each_party_has_its_own_side_of_a_mirrored_clause(indexed, party, days):
    text = "The Owner may end it on «90 days» notice. The Keeper may end it on «30 days» notice."
    library = Library(indexed({"a.txt": text}), fake.Reader())
    assert library.ask(f"On what notice may the {party} end it?").answer == days


def test_a_later_years_document_does_not_answer_but_an_earlier_ones_may(indexed):
    library = Library(indexed({"review-2031.txt": "The turnover was «£40»."}), fake.Reader())
    answers = library.ask_all(f"What was the turnover in {year}?" for year in (2030, 2031, 2032))
    assert [answer.answer for answer in answers] == ["", "£40", "£40"]
    assert library.ask("2032 turnover").status == "no_answer"


def test_a_tables_header_is_no_name_in_a_question_typed_in_lower_case(indexed):
    texts = {"a.csv": "Cover,Limit\nFire,£9\nFlood,£8\n", "b.txt": "Hotels may cost £90 abroad."}
    scope = scope_of(indexed(texts).snapshot, "hotel limit abroad", None)
    assert scope.hits[0].passage.document == "b.txt"
