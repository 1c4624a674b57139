"""Which sentences a cell may quote, and finding those that a person pasted."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcmemnet.core.document import Block, Document
from mcmemnet.tables.column_reader.cache import FeatureCache
from mcmemnet.tables.column_reader.prepared import Prepared
from mcmemnet.tables.column_reader.sentences.quotes import QuoteFinder
from mcmemnet.tables.column_reader.sentences.splitting import sentences_of

LEASE = Document(
    "lease",
    tuple(
        Block(text)
        for text in (
            "ARTICLE 4. USE OF THE HOME",
            "4.1 Noise. The tenant keeps quiet after 10 p.m. on weekdays. Dr. Oke's ofﬁce is up.",
            "4.2 The tenant shall not:",
            "(a) paint the walls;",
            "(b) drill holes in the tiles.",
            "5. Repairs. The landlord mends the roof, the gutters and every one of the",
            "Page 2",
            "outer doors within ten days of being told.",
        )
    ),
)


def texts(document):
    return [document.text[one.start : one.end] for one in sentences_of(document)]


def test_numbering_is_left_out_and_a_page_does_not_end_a_sentence():
    assert texts(LEASE) == [
        "USE OF THE HOME",
        "Noise.",
        "The tenant keeps quiet after 10 p.m. on weekdays.",
        "Dr. Oke's ofﬁce is up.",
        "The tenant shall not:",
        "paint the walls;",
        "drill holes in the tiles.",
        "Repairs.",
        "The landlord mends the roof, the gutters and every one of the\n\nPage 2\n\n"
        "outer doors within ten days of being told.",
    ]


def test_a_sentence_knows_its_heading_and_the_opening_of_its_list():
    sentences = sentences_of(LEASE)
    assert [one.heading for one in sentences if not one.is_title] == [1, 1, 1, 1, 1, 7]
    assert [one.lead for one in sentences if not one.is_title] == [-1, -1, -1, 4, 4, -1]


def test_a_question_in_a_form_stays_with_its_answer():
    blocks = ("Do you smoke? No. Do you run? Daily.", "Any allergies:", "Yes", "☐ I agree")
    assert texts(Document("form", tuple(map(Block, blocks)))) == [
        "Do you smoke? No.",
        "Do you run? Daily.",
        "Any allergies:\n\nYes",
        "☐ I agree",
    ]


def test_a_very_long_sentence_is_cut_at_its_items():
    items = [f"({letter}) {'keep the hall clear and ' * 10}tidy" for letter in "abc"]
    found = texts(Document("rules", (Block(f"The tenant must: {'; '.join(items)}."),)))
    assert [text[:9] for text in found] == ["The tenan", "keep the ", "keep the ", "keep the "]


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(
    st.lists(
        st.lists(
            st.sampled_from(["Rent", "due", ".", ":", ";", "(a)", "1.2", "•", "É", "。", "and"]),
            min_size=1,
        )
    )
)
def test_sentences_are_in_order_and_lose_no_word(blocks):
    document = Document("any", tuple(Block(" ".join(words)) for words in blocks))
    offsets = [offset for one in sentences_of(document) for offset in (one.start, one.end)]
    assert offsets and offsets == sorted(offsets)
    words = re.compile("Rent|due|and").findall
    assert words(" ".join(texts(document))) == words(document.text)


@pytest.mark.parametrize(
    ("pasted", "places"),
    [
        ("THE TENANT  keeps\nquiet after 10 pm on week-days", [2]),
        ("quiet after 10 p.m.", [2]),
        ("Dr. Oke’s office is up.", [3]),
        ("4.1 Noise. The tenant keeps quiet after 10 p.m. on weekdays.", [2]),
        ("The tenant shall not: (a) paint the walls; (b) drill holes in the tiles.", [4, 5, 6]),
        ("The landlord mends the roof ... within ten days", [8]),
        ("The landlord mends the roof, the gutters and every one of the outer doors", [8]),
        ("The landlord waters the plants on Sundays.", []),
        ("ten", []),
        ("", []),
    ],
)
def test_a_pasted_quote_is_found(pasted, places):
    assert QuoteFinder(Prepared(LEASE, FeatureCache())).find(pasted) == places
