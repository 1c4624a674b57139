import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcmemnet.core.document import Block, Document
from mcmemnet.search import passages, words
from mcmemnet.search.scoring import search

_BLOCKS = st.builds(
    lambda text, headings, page: Block(text, headings, page),
    st.lists(
        st.sampled_from(["The mill turns. ", "é ", "x" * 900, "word " * 90, "Why?\n"]),
        min_size=1,
        max_size=8,
    )
    .map("".join)
    .map(str.strip),
    st.sampled_from([(), ("Mills",), ("Mills", "Wheels")]),
    st.sampled_from([None, 1, 2]),
)


def found(index, question, document=None):
    return [hit.passage.document for hit in search(index.snapshot, question, document)]


@given(st.lists(_BLOCKS, max_size=5))
def test_passages_hold_every_character_once_and_know_their_place(blocks):
    document = Document("a", tuple(blocks))
    parts = list(passages.passages_of(document))
    assert "".join("".join(part.text.split()) for part in parts) == "".join(document.text.split())
    for part in parts:
        assert document.text[part.start :].startswith(part.text)
        assert len(part.text) <= 2 * passages.SIZE


def test_a_passage_is_whole_sentences_on_one_page_under_one_heading():
    long = " ".join(f"Stone {number} of the mill was dressed by Dr. Lind." for number in range(60))
    blocks = [
        Block("Mill", ("Mill",), 1),
        Block("Wheel", ("Mill", "Wheel"), 1),
        Block("It is oak.", ("Mill", "Wheel"), 1),
        Block(long, ("Mill", "Wheel"), 2),
    ]
    first, *rest = passages.passages_of(Document("a", tuple(blocks)))
    assert first[:5] == ("a", 1, ("Mill", "Wheel"), 0, "Mill\n\nWheel\n\nIt is oak.")
    assert len(rest) == 4
    assert {(part.text[:5], part.text[-5:], part.page) for part in rest} == {("Stone", "Lind.", 2)}


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("Who paints?", "Ivo painted it."),
        ("Who wrote it?", "It was written by Ivo."),
        ("Which licence?", "It is licensed freely."),
        ("Where is the cafe?", "The Cafe\u0301 is shut."),
        ("Where is the office?", "The of\ufb01ce is shut."),
        ("What is the WHO?", "WHO is an agency."),
    ],
)
def test_other_forms_of_a_word_are_found(indexed, question, text):
    assert found(indexed({"a.txt": text, "b.txt": "The wheel is oak."}), question) == ["a.txt"]


def test_names_and_headings_help(indexed):
    index = indexed(
        {
            "fetch/README": "It was written by Ivo.",
            "sort/README": "It was written by Mara.",
            "tools.md": "# Saw\n\nIt weighs 2 kg.\n\n# Drill\n\n## Size\n\nIt weighs 3 kg.",
        }
    )
    assert found(index, "Who wrote Sort?") == ["sort/README", "fetch/README"]
    best = search(index.snapshot, "What does the drill weigh?")[0].passage
    assert (best.headings, best.text[-5:]) == (("Drill", "Size"), "3 kg.")
    assert found(index, "md") == []


def test_words_in_one_sentence_and_in_order_beat_scattered_ones(indexed):
    index = indexed(
        {
            "a.txt": "A wheel broke. The water rose. Ivo mended it.",
            "b.txt": "A wheel rose. Ivo mended water. The it broke.",
            "c.txt": "A rose broke. It mended the water wheel, Ivo.",
        }
    )
    assert found(index, "Who mended the water wheel?")[0] == "c.txt"
    assert found(index, "Who mended the water wheel?", "a.txt") == ["a.txt"]


@pytest.mark.parametrize(
    "question",
    ['"mill', "-mill", "NOT mill", "words:mill^", "(mill AND", "mill~2 [a TO z]", "mill\0\udcff"],
)
def test_a_question_is_never_query_syntax(indexed, question):
    assert found(indexed({"a.txt": "The mill.", "b.txt": "The barn."}), question) == ["a.txt"]


@pytest.mark.parametrize("question", ["*", "???", "kind:3", "Who sold the zeppelin?"])
def test_nothing_is_found_without_a_shared_word(indexed, question):
    assert found(indexed({"a.txt": "The mill."}), question) == []


def test_the_order_of_indexing_does_not_choose_among_copies(indexed, folder):
    copies = {f"{number}.txt": "The mill is old." for number in range(100)}
    before = found(indexed(copies), "mill")
    assert found(indexed({name: copies[name] for name in before}), "mill") == before


def test_a_synonym_finds_a_passage_but_the_very_word_comes_first(indexed):
    texts = {"a.txt": "Lessons commence in May.", "b.txt": "Lessons start in June."}
    index = indexed(texts | {"c.txt": "Lessons are long."})
    assert found(index, "When do lessons start?") == ["b.txt", "a.txt", "c.txt"]
    assert found(index, "When do they begin?") == ["a.txt", "b.txt"]
    assert words.in_words_of(texts["a.txt"], "When do they start?") == "When do they commence?"
