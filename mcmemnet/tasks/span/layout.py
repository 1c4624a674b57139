"""The batch of the span task. Its tokens are plain words, and it needs no candidates."""

import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.answers import span_rules, span_shapes
from mcmemnet.answers.status import Status
from mcmemnet.batching.batch import Batch
from mcmemnet.batching.segmenter import text_axes
from mcmemnet.text import vocabulary
from mcmemnet.text.mentions import find_mentions
from mcmemnet.text.tokenizer import BLANK
from mcmemnet.text.tokens import Tokens


def arrange(tokens: Tokens, rows: tf.Tensor, given_row: tf.Tensor) -> Batch:
    """Adds these to the `token` and `query` axes.

    - `token_first` and `token_last`: the token at which an answer starts, or ends, if a model
      points at this one. They keep words whole, and leave out punctuation that dangles.
    - `token_plain`: whether it is a short word in ASCII, but for accents.
    - `token_marks`, `token_asked` and `asked_words`: a bit for each of `span_shapes.Marks`, whether
      it is one of the question's telling words, and how many of those each question has.
    - The `mention` axis, with `mention_first` and `mention_last`: where candidates stand in full.
    """
    is_blank = tokens.match(BLANK) & (tokens.row >= rows)
    types = tf.where(is_blank, vocabulary.BLANK, tokens.type + vocabulary.FIRST_WORD)
    batch = text_axes(tokens, rows, types, tokens.end, tf.ones_like(tokens.glued))
    batch |= _whole_words(tokens, batch) | _mentions(tokens, rows, given_row, batch)
    batch |= _marks(tokens, rows, batch)

    batch["token_plain"] = tokens.match(span_rules.PLAIN_TOKEN)[: tf.size(batch["token_row"])]

    # As in every task. Keras also takes the batch's size from the entry whose name sorts first.
    place = ragged.positions(batch["query_row"], batch["query_count"])
    blank = tf.where(batch["query_type"] == vocabulary.BLANK, place, -1)
    batch["blank"] = tf.maximum(tf.math.unsorted_segment_max(blank, batch["query_row"], rows), -1)

    unmentioned = (ragged.counts(given_row, rows) > 0) & (batch["mention_count"] == 0)
    status = tf.where(batch["query_count"] == 0, Status.NO_BLANK.value, Status.OK.value)
    status = tf.where(unmentioned | (batch["token_count"] == 0), Status.NO_CANDIDATE.value, status)
    return batch | {"chosen": tf.range(tf.size(given_row)), "status": status}


def kept_for_decoding(batch: Batch) -> Batch:
    """Returns the entries that a model's `features` must pass on."""
    names = "token_count token_row token_first token_last"
    names += " token_sentence token_marks token_asked asked_words"
    names += " mention_count mention_row mention_first mention_last"
    return {name: batch[name] for name in names.split()}


def _whole_words(tokens: Tokens, batch: Batch) -> Batch:
    row, size = batch["token_row"], tf.size(batch["token_row"])  # The passages' tokens come first.
    place = ragged.positions(row, batch["token_count"])
    word, glued = tokens.match(span_rules.WORD)[:size], tokens.glued[:size] & (place > 0)
    joined = glued & tf.roll(word, 1, 0) & (word | tokens.match(span_rules.CONTRACTION)[:size])
    number = tf.cumsum(tf.cast(~joined, tf.int32))
    first = tf.gather(tf.math.unsorted_segment_min(place, number, size + 1), number)
    last = tf.gather(tf.math.unsorted_segment_max(place, number, size + 1), number)

    sentence = ragged.pair_key(row, batch["token_sentence"])
    ends_sentence = sentence != tf.concat([sentence[1:], [-1]], 0)[:size]
    full_stop = tokens.match(r"\.")[:size] & ends_sentence
    closing = tokens.match(span_rules.NEVER_FIRST)[:size] | full_stop
    return {
        "token_first": first + tf.cast(closing, tf.int32),
        "token_last": last
        - tf.cast(tokens.match(span_rules.NEVER_LAST)[:size] | full_stop, tf.int32),
    }


def _marks(tokens: Tokens, rows: tf.Tensor, batch: Batch) -> Batch:
    row, size = batch["token_row"], tf.size(batch["token_row"])
    sentence = ragged.pair_key(row, batch["token_sentence"])
    opens = sentence != tf.concat([[-1], sentence], 0)[:size]
    marks = span_shapes.marks_of(tokens, tf.pad(opens, [[0, tf.size(tokens.row) - size]]))

    in_question = (tokens.row >= rows) & (tokens.row < 2 * rows)
    telling = ragged.where(in_question & span_shapes.is_telling(tokens))
    asked, _ = tf.unique(tf.gather(ragged.pair_key(tokens.row - rows, tokens.type), telling))
    keys = tf.concat([asked, ragged.pair_key(row, tokens.type[:size])], 0)
    return {
        "token_marks": sum(tf.cast(mark[:size], tf.int32) * 2**n for n, mark in enumerate(marks)),
        "token_asked": tf.unique(keys).idx[tf.size(asked) :] < tf.size(asked),
        "asked_words": ragged.counts(tf.cast(asked // 2**32, tf.int32), rows),
    }


def _mentions(tokens: Tokens, rows: tf.Tensor, given_row: tf.Tensor, batch: Batch) -> Batch:
    owner = tf.concat([tf.range(rows), tf.range(rows), given_row], 0)
    first, length, candidate = find_mentions(tokens, owner, rows, tokens.row < rows)
    in_full = ragged.where(length == tf.gather(tokens.count, 2 * rows + candidate))
    first, length = tf.gather(first, in_full), tf.gather(length, in_full)
    row = tf.gather(tokens.row, first)
    first -= tf.gather(ragged.starts(batch["token_count"]), row)
    return {
        "mention_row": row,
        "mention_count": ragged.counts(row, rows),
        "mention_first": first,
        "mention_last": first + length - 1,
    }
