"""How far the passage backs a candidate that has no rival.

Probabilities are shared among the candidates, so a lone one gets all of it, right or wrong.
"""

import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.batching.batch import Batch
from mcmemnet.english import lexicon
from mcmemnet.text import vocabulary, word_forms

_EMPTY_WORD = "|".join([*sorted(lexicon.FUNCTION_WORDS), r"[^\pL\pN].*"])


def lone_support(batch: Batch, words: tf.Tensor, lone: tf.Tensor) -> tf.Tensor:
    """Returns the squared share of the question's words in the candidate's best sentence, `[B]`.

    Function words don't count, and squaring keeps half a match well under even odds. It is 0 where
    the question itself names the candidate, and where there are several candidates.

    Args:
        batch: Segmented cloze questions.
        words: What its types refer to.
        lone: `[B]`, whether a question has just one candidate.
    """
    rows = tf.size(lone)

    def content(axis: str) -> tuple[tf.Tensor, tf.Tensor]:
        """Returns the place, and a key of row and stem, of each word that counts."""
        row, word = batch[f"{axis}_row"], batch[f"{axis}_type"] - vocabulary.FIRST_WORD
        place = ragged.where(tf.gather(lone, row) & (word >= 0))
        distinct, number = tf.unique(tf.gather(word, place))
        spelt = tf.gather(words, distinct)
        kept = ragged.where(~tf.gather(tf.strings.regex_full_match(spelt, _EMPTY_WORD), number))
        place, stem = tf.gather(place, kept), tf.gather(word_forms.stems(spelt), number)
        return place, ragged.pair_key(tf.gather(row, place), tf.gather(stem, kept))

    asked = tf.unique(content("query")[1]).y
    place, key = content("token")
    number = tf.unique(tf.concat([asked, key], 0)).idx[tf.size(asked) :]
    match = ragged.where(number < tf.size(asked))

    sentences, sentence = tf.unique(ragged.pair_key(batch["token_row"], batch["token_sentence"]))
    found = ragged.pair_key(tf.gather(sentence, tf.gather(place, match)), tf.gather(number, match))
    matches = ragged.counts(_major(tf.unique(found).y), tf.size(sentences))
    mentions = ragged.any_of(
        batch["token_type"] == vocabulary.FIRST_CANDIDATE, sentence, tf.size(sentences)
    )
    best = tf.math.unsorted_segment_max(tf.where(mentions, matches, 0), _major(sentences), rows)
    share = tf.maximum(best, 0) / tf.maximum(ragged.counts(_major(asked), rows), 1)
    named = ragged.any_of(
        batch["query_type"] == vocabulary.FIRST_CANDIDATE, batch["query_row"], rows
    )
    return tf.where(named, 0.0, tf.cast(share, tf.float32) ** 2)


def _major(keys: tf.Tensor) -> tf.Tensor:
    """Returns the first half of `ragged.pair_key`."""
    return tf.cast(keys // 2**32, tf.int32)
