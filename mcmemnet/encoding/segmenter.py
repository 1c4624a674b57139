"""The encoder's first stage, which needs no vocabulary: tokens, sentences and mentions."""

import tensorflow as tf

from mcmemnet.core import limits, ragged
from mcmemnet.core.question import Task
from mcmemnet.encoding.batch import Batch
from mcmemnet.encoding.status import Status
from mcmemnet.text import tokenizer, vocabulary
from mcmemnet.text.mentions import find_mentions
from mcmemnet.text.sentences import sentence_starts
from mcmemnet.text.tokenizer import Tokens

_QUESTION_WORD = "who|whom|whose|what|which|where|when|why|how"


def segment(
    passage: tf.Tensor, question: tf.Tensor, candidates: tf.Tensor, task: Task
) -> tuple[Batch, tf.Tensor]:
    """Segments `passage [B]`, `question [B]` and `candidates [B, C]`, padded with "".

    Returns:
        A batch (see `encoding.batch`) with an `{axis}_type` in place of ids, stems and shapes,
        and the words to which those refer: type FIRST_WORD + i is word i, and lower types are
        the reserved ids. A row that can't be answered has a `status`, and fails nothing.
    """
    rows = tf.size(passage)
    sizes = tf.strings.length(candidates)
    too_long = (
        (tf.strings.length(passage) > limits.PASSAGE_BYTES)
        | (tf.strings.length(question) > limits.QUESTION_BYTES)
        | (tf.math.count_nonzero(sizes, 1) > limits.CANDIDATES)
        | tf.reduce_any(sizes > limits.CANDIDATE_BYTES, 1)
    )
    given = tf.where((sizes > 0) & ~too_long[:, None])
    given_row, given_column = tf.unstack(tf.cast(given, tf.int32), 2, axis=1)
    texts = [tf.where(too_long, "", passage), tf.where(too_long, "", question)]
    tokens = tokenizer.tokenize(tf.concat([*texts, tf.gather_nd(candidates, given)], 0))

    batch = (_cloze if task == "cloze" else _choice)(tokens, rows, given_row)
    chosen = batch.pop("chosen")
    batch["candidate_row"] = tf.gather(given_row, chosen)
    batch["candidate_count"] = ragged.counts(batch["candidate_row"], rows)
    batch["candidate_column"] = tf.gather(given_column, chosen)
    batch["candidate_text"] = tf.gather(tokens.texts[2 * rows :], chosen)
    batch["passage"], batch["question"] = tokens.texts[:rows], tokens.texts[rows : 2 * rows]
    status = tf.where(batch["blank"] < 0, Status.NO_BLANK.value, Status.OK.value)
    empty = (batch["candidate_count"] == 0) | (batch["token_count"] == 0)
    status = tf.where(empty, Status.NO_CANDIDATE.value, status)
    batch["status"] = tf.where(too_long, Status.TOO_LONG.value, status)
    return batch, tokens.types


def _cloze(tokens: Tokens, rows: tf.Tensor, given_row: tf.Tensor) -> Batch:
    """Collapses each mention to one token, and numbers the candidates by first mention."""
    size = tf.size(tokens.row)
    blank = _blanks(tokens, rows)
    is_blank = ragged.counts(blank, size) > 0
    owner = tf.concat([tf.range(rows), tf.range(rows), given_row], 0)
    first, length, given = find_mentions(tokens, owner, rows, (tokens.row < 2 * rows) & ~is_blank)

    in_passage = ragged.where(tf.gather(tokens.row, first) < rows)
    chosen, _ = tf.unique(tf.gather(given, in_passage))
    chosen_row = tf.gather(given_row, chosen)
    number = ragged.positions(chosen_row, ragged.counts(chosen_row, rows))
    given_type = tf.tensor_scatter_nd_update(
        tf.fill(tf.shape(given_row), vocabulary.OTHER_ENTITY),
        chosen[:, None],
        number + vocabulary.FIRST_CANDIDATE,
    )
    types = tf.where(is_blank, vocabulary.BLANK, tokens.type + vocabulary.FIRST_WORD)
    types = tf.tensor_scatter_nd_update(types, first[:, None], tf.gather(given_type, given))
    ends = tf.tensor_scatter_nd_update(
        tokens.end, first[:, None], tf.gather(tokens.end, first + length - 1)
    )
    kept = ragged.counts(ragged.ranges(first + 1, length - 1)[1], size) == 0
    batch = _text_axes(tokens, rows, types, ends, kept)

    mention = batch["token_type"] - vocabulary.FIRST_CANDIDATE
    memory = ragged.where((mention >= 0) & (mention < limits.CANDIDATES))
    row = tf.gather(batch["token_row"], memory)
    place = tf.where(
        batch["query_type"] == vocabulary.BLANK,
        ragged.positions(batch["query_row"], batch["query_count"]),
        -1,
    )
    return batch | {
        "chosen": chosen,
        "blank": tf.maximum(tf.math.unsorted_segment_max(place, batch["query_row"], rows), -1),
        "memory_row": row,
        "memory_count": ragged.counts(row, rows),
        "memory_token": memory - tf.gather(ragged.starts(batch["token_count"]), row),
        "memory_candidate": tf.gather(mention, memory),
    }


def _choice(tokens: Tokens, rows: tf.Tensor, given_row: tf.Tensor) -> Batch:
    """Keeps the candidates in the order given, with their tokens on the `option` axis."""
    types = tokens.type + vocabulary.FIRST_WORD
    batch = _text_axes(tokens, rows, types, tokens.end, tf.ones_like(tokens.glued))
    option = ragged.where(tokens.row >= 2 * rows)
    given = tf.gather(tokens.row, option) - 2 * rows
    number = ragged.positions(given_row, ragged.counts(given_row, rows))
    return batch | {
        "chosen": tf.range(tf.size(given_row)),
        "blank": tf.zeros([rows], tf.int32),
        "option_row": tf.gather(given_row, given),
        "option_count": ragged.counts(tf.gather(given_row, given), rows),
        "option_type": tf.gather(types, option),
        "option_candidate": tf.gather(number, given),
    }


def _blanks(tokens: Tokens, rows: tf.Tensor) -> tf.Tensor:
    """Returns each question's first blank, else its first question word, else -1."""
    asked = (tokens.row >= rows) & (tokens.row < 2 * rows)
    blank = tf.fill([rows], -1)
    for pattern in (_QUESTION_WORD, tokenizer.BLANK):
        token = ragged.where(asked & tokens.match(pattern))
        first = tf.math.unsorted_segment_min(token, tf.gather(tokens.row, token) - rows, rows)
        blank = tf.where(first < tf.int32.max, first, blank)
    return blank


def _text_axes(
    tokens: Tokens, rows: tf.Tensor, types: tf.Tensor, ends: tf.Tensor, kept: tf.Tensor
) -> Batch:
    """Returns the `token` axis of the passages and the `query` axis of the questions."""
    batch = {}
    for number, axis in enumerate(("token", "query")):
        row = tokens.row - number * rows
        index = ragged.where(kept & (row >= 0) & (row < rows))
        for name, values in {"row": row, "type": types, "start": tokens.start, "end": ends}.items():
            batch[f"{axis}_{name}"] = tf.gather(values, index)
        batch[f"{axis}_count"] = ragged.counts(batch[f"{axis}_row"], rows)
        if axis == "token":
            sentence = tf.cumsum(tf.cast(tf.gather(sentence_starts(tokens), index), tf.int32))
            first = tf.gather(ragged.starts(batch["token_count"]), batch["token_row"])
            batch["token_sentence"] = sentence - tf.gather(sentence, first)
    return batch
