import functools

import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special

from mcmemnet import Question, models
from mcmemnet.models import base
from mcmemnet.models.match import match_links, match_pairs, match_traits, practice
from mcmemnet.models.match.hops import Alignment, SecondHop
from mcmemnet.models.match.spec import MATCH_PARTS
from mcmemnet.models.match.words import SimilarWords
from mcmemnet.text.vocabulary import FIRST_CANDIDATE, FIRST_WORD, Vocabulary
from tests.batching.tools import batcher

WORDS = ("cat", "kitten", "fig", "rope", "hill")
VOCABULARY = Vocabulary(WORDS, (5, 5, 5, 5, 5), 10**6)
VECTORS = np.array([[1, 0, 0], [0.9, 0.1, 0], [0, 1, 0], [0, 0, 1], [0, 0, 0]])
cloze_batcher = functools.cache(lambda: batcher(VOCABULARY))
close = functools.partial(np.testing.assert_allclose, rtol=1e-4, atol=1e-5)


def encode(*rows):
    asked = [Question(passage=p, question=q, candidates=("Al", "Bo")) for p, q in rows]
    return cloze_batcher().encode(asked)


def similar_words():
    layer = SimilarWords(len(VOCABULARY))
    layer.build()
    layer.adapt(VECTORS)
    return layer


def sightings(pairs):
    """Maps (memory, question word) to the distances of its nearest matches, left and right."""
    distances = zip(*(side.distance.numpy().tolist() for side in pairs.sides), strict=True)
    keys = zip(pairs.memory.numpy().tolist(), pairs.word.numpy().tolist(), strict=True)
    return dict(zip(keys, distances, strict=True))


def sightings_by_hand(rows, alike):
    found, memory, first_word = {}, 0, 0
    for passage, question in rows:
        for centre in [at for at, token in enumerate(passage) if token in ("Al", "Bo")]:
            for word, asked in enumerate(question, first_word):
                if places := [at for at, token in enumerate(passage) if alike(asked, token)]:
                    found[memory, word] = tuple(
                        min(
                            (gap for at in places if (gap := side * (at - centre)) > 0),
                            default=10**6,
                        )
                        for side in (-1, 1)
                    )
            memory += 1
        first_word += len(question)
    return found


tokens = st.lists(st.sampled_from([*WORDS, "Al", "Bo"]), max_size=12)


@settings(max_examples=20)
@given(st.lists(st.tuples(tokens, tokens), min_size=1, max_size=3))
def test_each_question_word_is_sighted_at_its_nearest_matches(rows):
    rows = [(passage, [*question, "___"]) for passage, question in rows]
    batch = encode(*[(" ".join(passage), " ".join(question)) for passage, question in rows])
    assert sightings(match_pairs.exact_pairs(batch)) == sightings_by_hand(rows, str.__eq__)
    similar = match_pairs.similar_pairs(batch, similar_words()(batch["query_id"]))
    assert sightings(similar) == sightings_by_hand(
        rows, lambda a, b: {a, b} <= {"cat", "kitten"} or (a == b and a in ("fig", "rope"))
    )


def test_unknown_words_match_by_their_stems():
    batch = encode(("Al quarrelled", "___ quarrels"))
    assert sightings(match_pairs.exact_pairs(batch)) == {(0, 1): (10**6, 1)}


def test_similar_words_are_those_with_near_vectors():
    rows = similar_words()(tf.range(FIRST_WORD, len(VOCABULARY))).numpy()
    spelt = [[WORDS[id - FIRST_WORD] for id in row if id] for row in rows]
    assert spelt == [["cat", "kitten"], ["kitten", "cat"], ["fig"], ["rope"], []]


def test_coverage_is_the_share_of_the_question_in_a_sentence_and_in_all_of_a_candidates():
    batch = encode(("Al cat . Bo hill . Al fig .", "___ cat fig"))
    pairs, candidate = match_pairs.exact_pairs(batch), base.memory_candidates(batch)
    found = match_traits.coverage(batch, pairs, candidate).numpy() / 2
    weight = VOCABULARY.rarity()[FIRST_WORD] ** 2
    share = weight / (2 * weight + 0.3)
    close(found[:, 0], [share, 0, share])
    close(found[:, 3], share * np.exp(-np.array([[1, 7], [2, 4], [5, 1]]) / 6).sum(1))
    close(found[:, 5], [0, -share, 0])
    close(found[:, 10], [2 * share, 0, 2 * share])


def test_links_tell_sides_apart_and_pass_over_far_matches():
    far = "Al ." + " hill ." * 20 + " cat"
    batch = encode(*[(passage, "___ cat") for passage in ("Al cat", "cat Al", far, "Bo cat")])
    named = tf.zeros_like(batch["token_id"], tf.bool)
    memory, word, codes = map(
        np.array, match_links.links(batch, match_pairs.exact_pairs(batch), named)
    )
    assert (memory.tolist(), word.tolist()) == ([0, 1, 3], [1, 3, 7])
    assert codes[0].tolist() == codes[2].tolist() != codes[1].tolist()
    table = match_links.digit_table()
    assert codes.max() < len(table) == len(np.unique(table, axis=0))


def test_alignment_sums_each_links_codes_times_its_importance():
    codes, memory = np.array([[0, 200, 500], [3, 200, 501], [9, 300, 580]]), np.array([2, 0, 2])
    importance = np.random.default_rng(0).normal(size=(3, 4)).astype(np.float32)
    layer = Alignment(4)
    found = layer(codes, importance, memory, tf.constant(3))
    by_code, by_digit, shared = layer.get_weights()
    table = match_links.digit_table() @ by_digit + 0.2 * by_code + shared
    links = table[codes].sum(1) * importance
    close(found, [links[1], np.zeros(4), links[0] + links[2]])


def test_the_second_hop_hears_a_questions_other_memories_and_no_others():
    random = np.random.default_rng(0)
    states, context, wanted = (random.normal(size=(n, 16)).astype(np.float32) for n in (4, 4, 2))
    rest = tf.zeros(4), context, wanted, np.array([0, 0, 1, 2]), np.array([0, 0, 1])
    layer = SecondHop()
    before = layer(states, *rest).numpy()
    states[0] += 3
    assert (layer(states, *rest).numpy() != before).tolist() == [True, True, True, False]


@pytest.mark.parametrize("part", [part for part in MATCH_PARTS if part != "practice"])
def test_leaving_a_part_out_changes_the_scores(part):
    batch = encode(("Al cat fig . Bo hill . Al rope cat .", "rope ___ cat"))
    whole, less = (models.MatchReader(len(VOCABULARY), without=w) for w in ((), (part,)))
    for name, layer in vars(less).items():
        if layer in less.layers and (name, part) != ("state", "alignment"):
            layer.set_weights(getattr(whole, name).get_weights())
    assert not np.allclose(whole(batch)["memory_logits"], less(batch)["memory_logits"])
    assert (less.count_params() < whole.count_params()) == (
        part in ("alignment", "importance", "second_hop")
    )


def test_the_soft_match_tells_a_similar_word_from_an_unrelated_one():
    model = models.MatchReader(len(VOCABULARY), vector_size=3, without=["salience"])
    batch = encode(("Al kitten . Bo rope .", "___ cat"))
    assert not model.features(batch)["memory_traits"].numpy().any()
    model.set_word_vectors(VECTORS)
    with_kitten, with_rope = model.features(batch)["memory_traits"].numpy()[:, -14]
    assert with_kitten > 1 and with_rope == 0


def test_a_long_question_about_a_long_passage_keeps_the_words_nearest_to_its_blank():
    question = "cat " * 100 + "___" + " cat" * 100
    pairs = match_pairs.exact_pairs(encode(("Al cat " * 2000, question), ("Al cat", question)))
    assert pairs.word_count.numpy().tolist() == [64, 200]
    assert np.flatnonzero(pairs.matches[:201]).tolist() == [*range(68, 100), *range(101, 133)]


STORIES = [
    (f"fig rope Al cat word{n} Bo hill kitten . Bo rope item{n} fig . hill Al .", "___ cat")
    for n in range(40)
]


def test_an_exercise_copies_words_from_around_its_answer():
    made, answers = practice.exercises(encode(*STORIES, ("no names", "___")))
    made, answers = {name: values.numpy() for name, values in made.items()}, answers.numpy()
    assert answers[-1] == -1
    assert np.sum(answers >= 0) > len(STORIES) / 2
    assert len(set(answers[answers >= 0])) > 2  # The answer isn't always the first name.
    for row in np.flatnonzero(answers >= 0):
        own = made["token_row"] == row
        ids, sentence = made["token_id"][own], made["token_sentence"][own]
        asked = np.delete(made["query_id"][made["query_row"] == row], made["blank"][row])
        homes = set(sentence[ids == FIRST_CANDIDATE + answers[row]])
        assert any(set(asked) <= set(ids[sentence == home]) for home in homes)
        assert FIRST_CANDIDATE + answers[row] not in asked
        assert sentence.max() in (1, 2)


def test_an_exercise_is_the_same_in_any_batch():
    together, alone = (practice.exercises(encode(*rows))[0] for rows in (STORIES, STORIES[7:8]))
    for axis in ("token", "query"):
        found = together[f"{axis}_stem"][together[f"{axis}_row"] == 7]
        assert found.numpy().tolist() == alone[f"{axis}_stem"].numpy().tolist()


def test_exercises_add_their_cross_entropy_and_leave_the_scores_alone():
    batch, model = encode(*STORIES[:6]), models.MatchReader(len(VOCABULARY))
    for layer in (model.dropout, model.embedding._drop, model.second_hop.drop):
        layer.rate = 0.0
    scores = model.score(model.training_features(batch), training=True)
    close(scores["candidate_logits"], model(batch)["candidate_logits"])
    made, answers = practice.exercises(batch)
    chances = special.log_softmax(model(made)["candidate_logits"].numpy(), 1)
    close(scores["extra_loss"], np.where(answers >= 0, -0.12 * chances[range(6), answers], 0))
    without = models.MatchReader(len(VOCABULARY), without=["practice"])
    assert "extra_loss" not in without.score(without.training_features(batch), training=True)
