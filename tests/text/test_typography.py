import re
import textwrap
import unicodedata

import pytest
import tensorflow as tf

from mcmemnet import Question
from mcmemnet.english import typography
from mcmemnet.english.spelling import spelling
from mcmemnet.text import cleaning, tokenizer
from tests.batching.tools import CLOZE

PLAIN = (
    "Zoë Griffiths-Ahl's office filed 1,200 reports on the well-known harbour. "
    "Tomás Winterfield, who built the lighthouse, read them.\n\nNobody else did."
)
NAMES = ("Tomás Winterfield", "Zoë Griffiths-Ahl")
VARIANTS = {
    "full width": PLAIN.replace("a", "ａ"),
    "soft hyphens": re.sub(r"(\w{4})(?=\w{3})", "\\1\xad", PLAIN),
    "soft hyphen at a line end": PLAIN.replace("Winter", "Winter\xad\r\n"),
    "ligatures": PLAIN.replace("ffi", "ﬃ").replace("fi", "ﬁ"),
    "other hyphens": PLAIN.replace("-", "\u2011", 1).replace("-", "\u2010"),
    "marks everywhere": "\ufeff" + "\u200e".join(PLAIN) + "\u2060",
    "zero-width spaces": PLAIN.replace("r", "r\u200b"),
    "no-break spaces": PLAIN.replace(" ", "\xa0"),
    "double spaces": PLAIN.replace(" ", "  "),
    "separate accents": unicodedata.normalize("NFD", PLAIN),
    "hyphenated": PLAIN.replace("Winter", "Winter-\n").replace("light", "light- \r\n  "),
    "broken at its own hyphen": PLAIN.replace("-", "-\n"),
    **{
        f"wrapped at {width}": "\r\n\r\n".join(
            "\r\n".join(textwrap.wrap(part, width)) for part in PLAIN.split("\n\n")
        )
        for width in (14, 23, 40, 72)
    },
}


@tf.function(input_signature=[tf.TensorSpec([None], tf.string)], autograph=False)
def _tokenize(texts):
    tokens = tokenizer.tokenize(texts)
    return tokens.spell(), tokens.glued, tokens.start, tokens.end


def spelt(text):
    return [word.decode() for word in _tokenize([text])[0].numpy()]


def read(passage, candidates=NAMES):
    batch, words = CLOZE([Question(passage=passage, question="___", candidates=candidates)])
    names = ("token_sentence", "memory_token", "memory_candidate", "candidate_column")
    return {name: batch[name].numpy().tolist() for name in names}


@pytest.mark.parametrize("text", VARIANTS.values(), ids=VARIANTS)
def test_typography_changes_no_token_mention_or_sentence(text):
    assert spelt(text) == spelt(PLAIN)
    assert _tokenize([text])[1].numpy().tolist() == _tokenize([PLAIN])[1].numpy().tolist()
    assert read(text) == read(PLAIN)
    assert read(text)["candidate_column"] == [1, 0]


@pytest.mark.parametrize("text", VARIANTS.values(), ids=VARIANTS)
def test_spans_point_into_the_text_as_given(text):
    words, _, starts, ends = _tokenize([text])
    cut = [text.encode()[start:end] for start, end in zip(starts, ends, strict=True)]
    assert cleaning.clean_phrases(tf.constant(cut)).numpy().tolist() == words.numpy().tolist()


@pytest.mark.parametrize("text", VARIANTS.values(), ids=VARIANTS)
def test_python_cleans_as_the_graph_does(text):
    assert typography.clean(text).split() == PLAIN.split()
    assert spelling(text) == spelling(PLAIN)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a fer-\nry", "a ferry"),
        ("FER-\nRY or ferry", "FERRY or ferry"),
        ("sea-\ngoing and sea-going", "sea-going and sea-going"),
        ("self-\ntaught", "self-taught"),
        ("out-of-\ndate", "out-of-date"),
        ("type-\n2", "type-2"),
        ("north -\nsouth", "north - south"),
        ("north-\n\nsouth", "north- south"),
        ("10-\n20 mg in ward 1020", "10-20 mg in ward 1020"),
        ("to claims@north-\nhaven.example", "to claims@north-haven.example"),
        ("to anne-\nroy@mill.example", "to anne-roy@mill.example"),
        ("at example.org/flood-\ndamage", "at example.org/flood-damage"),
    ],
)
def test_a_hyphen_at_a_line_end_stays_only_where_it_is_the_words_own(text, expected):
    assert spelt(text) == spelt(expected)
    assert typography.clean(text).split() == expected.split()


def test_a_candidate_tells_how_a_cut_name_is_spelt():
    assert read("Pak Ji-\nsun sang.", ("Pak Ji-sun",))["memory_token"] == [0]
    assert read("Ole MAC-\nRAE sang.", ("Ole Macrae",))["memory_token"] == [0]


def test_a_raised_footnote_number_is_no_part_of_a_name():
    assert spelt("Ahl¹² owns 3 km²") == ["Ahl", "¹²", "owns", "3", "km²"]
