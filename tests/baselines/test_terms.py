"""Each vectorised term against a plain loop."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcmemnet.baselines import mentions, sliding_window
from mcmemnet.baselines.indexed import AS_IN_MCTEST, BY_MENTIONS, index_question
from mcmemnet.baselines.vectors import UnitVectors
from mcmemnet.core.question import Question


def words(most, least=1):
    return st.lists(st.sampled_from("abcdefg"), min_size=least, max_size=most)


def tokens_of(story, asked, answers, splitting=AS_IN_MCTEST):
    passage, question, *candidates = map(" ".join, [story, asked, *answers])
    return index_question(
        Question(passage=passage, question=question, candidates=candidates), splitting
    )


def rarity(word, story):
    return math.log(1 + 1 / max(story.count(word), 1 / 3))


def places(word, story):
    return [place for place, each in enumerate(story) if each == word]


cases = given(words(25), words(4), st.lists(words(3), min_size=1, max_size=3))


@cases
def test_window_term(story, asked, answers):
    def expected(sought):
        windows = (story[start : start + len(sought)] for start in range(len(story)))
        return max(sum(rarity(w, story) for w in window if w in sought) for window in windows)

    scores = sliding_window.window_term(tokens_of(story, asked, answers))
    assert scores == pytest.approx([expected({*asked, *answer}) for answer in answers])


@cases
def test_distance_term(story, asked, answers):
    def expected(answer):
        sources = set(asked) & set(story) - {"a"}
        targets = [at for w in set(answer) - set(asked) - {"a"} for at in places(w, story)]
        if not sources or not targets:
            return 1
        least = [min(abs(p - t) for p in places(w, story) for t in targets) for w in sources]
        return np.mean(least) / (len(story) - 1)

    scores = sliding_window.distance_term(tokens_of(story, asked, answers), {"a"})
    assert scores == pytest.approx(list(map(expected, answers)))


@cases
def test_vector_term(story, asked, answers):
    source = UnitVectors("random")

    def mean_cosine(side, window):
        best = [(source(window) @ source([word])[0]).max() for word in side]
        return np.average(best, weights=[rarity(word, story) for word in side]) if side else 0

    def expected(answer, k):
        windows = [story[start : start + k] for start in range(max(len(story) - k, 0) + 1)]
        sides = set(asked), set(answer) - set(asked)
        return max(sum(mean_cosine(side, window) for side in sides) for window in windows)

    indexed = tokens_of(story, asked, answers)
    scores = sliding_window.vector_term(indexed, source(indexed.words), [1, 3, 4])
    wanted = [[expected(answer, k) for answer in answers] for k in (1, 3, 4)]
    np.testing.assert_allclose(scores, wanted, atol=1e-5)


@given(words(25), words(4, 0), words(4, 0))
def test_word_distance(story, before, after):
    asked = [*before, "___", *after]

    def cost(mention):
        return sum(
            min([8, *(abs(mention + place - len(before) - at) for at in places(word, story))])
            for place, word in enumerate(asked)
            if word != "___"
        )

    scores = mentions.word_distance(tokens_of(story, asked, "abc", BY_MENTIONS))
    assert scores.tolist() == [-min(map(cost, places(c, story)), default=np.inf) for c in "abc"]


def test_mentions_are_whole_words_in_any_case_and_the_longest_wins():
    question = Question(
        passage="NEW York's mayor left New\nYork for York, then Yorkshire. @entity12 waved.",
        question="New York lost its mayor to ___.",
        candidates=("York", "New York", "@entity1"),
    )
    indexed = index_question(question, BY_MENTIONS)
    assert mentions.max_frequency(indexed).tolist() == [1, 2, 0]
    assert mentions.exclusive_frequency(indexed).argsort().tolist() == [1, 2, 0]
