import textwrap

import pytest

from mcmemnet.data.making.layout import locate
from mcmemnet.english import abbreviations

# "|" stands before each sentence but the first.
PROSE = [
    "Tollo Inc. built the pier. |Brask Corp. and Vey Co. Ltd. paid for it.",
    "The pier went to Tollo Inc. |Una Brask paid for it.",
    "She brought tools, incl. two saws, e.g. a jigsaw, etc. and left. |He stayed.",
    "Dr. J. A. Vey of St. Olaf met Una Brask Jr. on Jan. 5 at 9 a.m. sharp. |It rained.",
    "See Fig. 3 and No. 12 in vol. 2. |He said no. |He ate figs. |Una left.",
    "Vey et al. (2004) agree. |Brask et al. [3] do not.",
    "She moved to the U.S. |The U.S. Senate met.",
    "Ole takes vitamin D. |Una Brask does not.",
    "It was 20 °C. |Una swam.",
    "The Metall. and Mining Board met. |It was late.",
    "Ole sold the pier.[1] |Una built it.[2][3] |Vey left.[citation needed] |It fell. [4, 5] |So?",
    "Ole sold the pier.¹ |Una built it.12,13 |Vey left.† |It fell.4-6 |So it goes.",
    'He said "Go." |She went (fast). |He had a .45 Colt.',
    "Ole sold it to Tollo.|Una Brask built it.",
    "Call os.path.Join or pier.Open() on example.com today.",
    "naps help. |they last 20 min. |most people nap, e.g. at noon. |and some do not.",
    "tollo inc. said so . |mr. vey left . |@entity1 stayed",
]
LAID_OUT = [
    "- Ole sold the pier\n|- Una built the dock\n|- Vey left",
    "To do:\n|* sell the pier, which is\n  old and grey\n|* build a dock",
    "1. Ole sold the pier\n|2. Una built the dock.\n|3) Vey left\n|(a) slowly",
    "Steps\n|• sell the pier\n|• build a dock",
    "# The pier\n|it is old.\n|## The dock\n|It is new.",
    "The pier\n========\n|It is old.",
    "Repairs\n|Una Brask mended the pier in a week.\n|Costs\n|Ole Vey paid for all of the timber.",
    "Ole sold the pier\n|Una built the dock\n|Vey left the town",
    "Ole left. |Later Una\nBrask mended the pier.",
    "The pier that was mended by\nUna Brask is the longest one on the whole of the coast.",
    "The pier is very long and old\n- or so they say - and it is\n12. |Nobody uses it now.",
    "One\r\n\r\n|two\u2029|three",
]


def marked(text):
    starts = [start for start, _ in locate([text], [()])[0].sentences]
    return "|".join(text[a:b] for a, b in zip(starts, [*starts[1:], None], strict=True))


@pytest.mark.parametrize("text", PROSE + LAID_OUT)
def test_sentences(text):
    assert marked(text.replace("|", "")) == text


@pytest.mark.parametrize("width", [20, 31, 45, 70])
def test_wrapping_moves_no_sentence(width):
    text = " ".join(PROSE[:9])
    wrapped = textwrap.fill(text.replace("|", ""), width)
    assert marked(wrapped).split() == marked(text.replace("|", "")).split()


@pytest.mark.parametrize("word", ["incl", "Ltd", "no", "B", "Oct", "pier"])
@pytest.mark.parametrize("earlier", ["the", "plan"])
def test_python_judges_a_full_stop_as_the_graph_does(earlier, word):
    for following in ("The", "Una", "Group", "12", "they", "sold"):
        text = marked(f"so {earlier} {word}. {following} went")
        ends = "|" in text
        assert abbreviations.ends_sentence(earlier, word, following) == ends, text
