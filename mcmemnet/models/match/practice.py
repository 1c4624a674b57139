"""Makes a small practice question of each training passage.

Training passages are long, and their questions seldom repeat them word for word. A model that saw
nothing else would go astray on two short sentences. So each passage also gives an exercise: a
question that nearly copies the words around one mention, about a passage of up to three scraps.

- The *source* is those words, as a sentence of their own.
- Its *twin* is the same sentence about other entities, or with some other words.
- A *stranger* is the words around another mention.

Chance comes from a hash of the row's own words, so an exercise is the same in any batch.
"""

import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.batching.batch import Batch
from mcmemnet.models.match.match_links import COMMON
from mcmemnet.models.match.match_pairs import is_mention, mention_tokens
from mcmemnet.text import vocabulary, word_forms

Words = dict[str, tf.Tensor]
"""The `id`, `stem`, `shape` and `rarity` of `[B, W]` tokens."""

_FIELDS = ("id", "stem", "shape", "rarity")
_REACH = 8
_OFFSETS = range(-_REACH, _REACH + 2)
"""From the mention. The last place holds the sentence's full stop."""
_PRIME = 2**31 - 1


class _Dice:
    """Numbers from 0 to 1 that depend only on a row's words and on how many were drawn before."""

    def __init__(self, batch: Batch) -> None:
        def total(axis: str) -> tf.Tensor:
            stems = tf.cast(tf.maximum(batch[f"{axis}_stem"], 0), tf.int64)
            return tf.math.unsorted_segment_sum(stems, batch[f"{axis}_row"], rows)

        rows = tf.size(batch["blank"])
        state = (total("token") + 31 * total("query"))[:, None] + 7919 * tf.range(
            128, dtype="int64"
        )
        for _ in range(3):
            state %= _PRIME
            state = state * (state + 1) + 48271
        self._numbers, self._drawn = tf.cast(state % _PRIME % 2**20, tf.float32) / 2**20, 0

    def draw(self, columns: int = 1) -> tf.Tensor:
        self._drawn += columns
        return self._numbers[:, self._drawn - columns : self._drawn]

    def whole(self, low: int, high: int | tf.Tensor) -> tf.Tensor:
        """Returns a whole number from `low` to just under `high` for each row, `[B, 1]`."""
        return low + tf.cast(self.draw() * tf.cast(high - low, tf.float32), tf.int32)


def exercises(batch: Batch) -> tuple[Batch, tf.Tensor]:
    """Returns a cloze batch with an exercise for each row, and each one's answer `[B]`.

    The answer is -1 where a row gives no fair exercise.
    """
    dice, offset = _Dice(batch), tf.constant([list(_OFFSETS)])
    source, in_source = _scrap(batch, dice)
    stranger, in_stranger = _scrap(batch, dice)
    mention, answer = is_mention(source["id"]), source["id"][:, _REACH : _REACH + 1]

    # The question leaves out the scrap's ends, a run of words beside the blank, and single words.
    left, right = dice.whole(1, 2 * _REACH), dice.whole(1, 2 * _REACH)
    skipped = (offset > -dice.whole(-8, 6)) & (offset < 0)
    skipped |= (offset < dice.whole(-8, 7)) & (offset > 0)
    skipped |= dice.draw(len(_OFFSETS)) < 0.12
    asked = in_source & (offset >= -left) & (offset <= tf.minimum(right, _REACH))
    asked &= (mention | ~skipped) & (source["id"] != answer)
    reworded = ~mention & (dice.draw(len(_OFFSETS)) < 0.08)
    clue = asked & ~reworded & (source["rarity"] > COMMON)

    changed = ~mention & (source["rarity"] > COMMON) & (dice.draw(len(_OFFSETS)) < 0.7)
    changed &= (dice.draw() < 0.25) | ~_any(asked & mention)
    twin = source | {
        "id": tf.where(mention, -source["id"], source["id"]),  # Renumbered in `_laid_out`.
        "stem": tf.where(changed, source["stem"] // 2, source["stem"]),
    }
    has_twin = _any(clue & (mention | changed)) & (dice.draw() < 0.7)
    has_stranger = ~has_twin | (dice.draw() < 0.4)

    question = source | {
        "id": tf.where(offset == 0, vocabulary.BLANK, source["id"]),
        "stem": tf.where(reworded, source["stem"] // 3, source["stem"]),
    }
    asked |= offset == 0
    mirrored = dice.draw() < 0.12  # As a passive mirrors an active sentence.
    question = {name: tf.where(mirrored, v[:, ::-1], v) for name, v in question.items()}
    asked = tf.where(mirrored, asked[:, ::-1], asked)

    order = tf.argsort(dice.draw(3), 1)

    def shuffled(*scraps: tf.Tensor) -> tf.Tensor:
        mixed = tf.gather(tf.stack(scraps, 1), order, batch_dims=1)
        return tf.reshape(mixed, [-1, 3 * len(_OFFSETS)])

    passage = {name: shuffled(source[name], twin[name], stranger[name]) for name in _FIELDS}
    kept = shuffled(in_source, in_source & has_twin, in_stranger & has_stranger)
    made, number = _laid_out(passage, kept, question, asked, answer[:, 0])
    return made, tf.where(_any(clue)[:, 0], number, -1)


def _scrap(batch: Batch, dice: _Dice) -> tuple[Words, tf.Tensor]:
    """Returns the words around a mention, and `[B, W]` whether each is a part of the scrap."""
    count, offset = batch["memory_count"][:, None], tf.constant([list(_OFFSETS)])
    memory = ragged.starts(batch["memory_count"])[:, None] + dice.whole(0, count)
    centre = ragged.take(mention_tokens(batch), memory, count > 0)
    sentences, sentence = tf.unique(ragged.pair_key(batch["token_row"], batch["token_sentence"]))
    size = ragged.counts(sentence, tf.size(sentences))
    first, end = (
        ragged.take(tf.gather(bound, sentence), centre, count > 0)
        for bound in (ragged.starts(size), tf.cumsum(size))
    )
    # Answers often stand first or last in a short sentence.
    left, right = (tf.maximum(dice.whole(-3, _REACH + 1), 0) for _ in range(2))
    right = tf.where(left + right < 3, right + 3, right)
    is_stop = offset > _REACH
    token = tf.where(is_stop, end - 1, centre + offset)
    inside = (offset >= -left) & (offset <= right) & (token >= first) & (token < end - 1)
    inside = (inside | is_stop | (offset == 0)) & (count > 0)
    words = {name: ragged.take(batch[f"token_{name}"], token, inside) for name in _FIELDS}
    return words, inside & (~is_stop | (words["shape"] == word_forms.PUNCTUATION))


def _laid_out(
    passage: Words, kept: tf.Tensor, question: Words, asked: tf.Tensor, answer: tf.Tensor
) -> tuple[Batch, tf.Tensor]:
    """Flattens the kept words into a batch, and numbers the candidates by first mention."""
    rows = tf.size(answer)
    made: Batch = {}
    for axis, words, mask in (("token", passage, kept), ("query", question, asked)):
        index = tf.where(mask)
        made |= {f"{axis}_{name}": tf.gather_nd(words[name], index) for name in _FIELDS}
        made[f"{axis}_row"] = tf.cast(index[:, 0], tf.int32)
        made[f"{axis}_count"] = ragged.counts(made[f"{axis}_row"], rows)
    scraps = tf.reduce_any(tf.reshape(kept, [rows, 3, len(_OFFSETS)]), 2)
    sentence = tf.cumsum(tf.cast(scraps, tf.int32), 1, exclusive=True)
    made["token_sentence"] = tf.gather_nd(sentence, tf.where(kept) // [1, len(_OFFSETS)])

    token = ragged.where(is_mention(tf.abs(made["token_id"])))
    word = ragged.where(is_mention(made["query_id"]))
    row, word_row = tf.gather(made["token_row"], token), tf.gather(made["query_row"], word)
    key_row = tf.concat([row, word_row, tf.range(rows)], 0)
    ids = tf.concat(
        [tf.gather(made["token_id"], token), tf.gather(made["query_id"], word), answer], 0
    )
    _, candidate = tf.unique(ragged.pair_key(key_row, ids))
    of_tokens = candidate[: tf.size(token)]
    owner = tf.math.unsorted_segment_max(row, of_tokens, tf.size(tf.unique(of_tokens).y))
    count = ragged.counts(owner, rows)
    number = candidate - tf.gather(ragged.starts(count), key_row)
    in_passage, in_question, right = tf.split(number, [tf.size(token), tf.size(word), rows], num=3)
    for axis, index, values in (("token", token, in_passage), ("query", word, in_question)):
        for name, sign in (("id", 1), ("stem", -1)):
            made[f"{axis}_{name}"] = tf.tensor_scatter_nd_update(
                made[f"{axis}_{name}"], index[:, None], sign * (vocabulary.FIRST_CANDIDATE + values)
            )
    is_blank = made["query_id"] == vocabulary.BLANK
    made["query_stem"] = tf.where(is_blank, -vocabulary.BLANK, made["query_stem"])
    return made | {
        "blank": tf.boolean_mask(
            ragged.positions(made["query_row"], made["query_count"]), is_blank
        ),
        "memory_row": row,
        "memory_count": ragged.counts(row, rows),
        "memory_token": token - tf.gather(ragged.starts(made["token_count"]), row),
        "memory_candidate": in_passage,
        "candidate_row": owner,
        "candidate_count": count,
    }, right


def _any(flags: tf.Tensor) -> tf.Tensor:
    return tf.reduce_any(flags, 1, keepdims=True)
