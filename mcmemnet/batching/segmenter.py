"""The first stage of making a batch, which needs no vocabulary: tokens and sentences."""

from collections.abc import Callable, Sequence

import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.answers.status import Status
from mcmemnet.batching import raw
from mcmemnet.batching.batch import Batch
from mcmemnet.core import limits
from mcmemnet.core.question import Question
from mcmemnet.text import tokenizer
from mcmemnet.text.sentences import sentence_starts
from mcmemnet.text.tokens import Tokens

Arrangement = Callable[[Tokens, tf.Tensor, tf.Tensor], Batch]
"""A function by which a task lays tokens out as its batch.

It takes the tokens of B passages, B questions and then K candidates; B; and each candidate's row.
It returns the batch's axes, its `status`, and `chosen`: which of the K it keeps, in their order.
"""


class Segmenter:
    """Splits texts into tokens, and lays them out as a task arranges them."""

    def __init__(self, arrange: Arrangement, passage_bytes: int = limits.PASSAGE_BYTES) -> None:
        self._arrange, self._passage_bytes = arrange, passage_bytes
        self.traced = tf.function(self.segment, raw.SIGNATURE, autograph=False)

    def __call__(self, questions: Sequence[Question]) -> tuple[Batch, tf.Tensor]:
        return self.traced(*raw.raw_inputs(questions))

    def segment(
        self, passage: tf.Tensor, question: tf.Tensor, candidates: tf.Tensor
    ) -> tuple[Batch, tf.Tensor]:
        """Segments `passage [B]`, `question [B]` and `candidates [B, C]`, padded with "".

        Returns:
            A batch with an `{axis}_type` in place of ids, stems and shapes, and the words to which
            those refer: type FIRST_WORD + i is word i, and lower types are the reserved ids. A row
            that can't be answered has a `status`, and fails nothing.
        """
        rows = tf.size(passage)
        sizes = tf.strings.length(candidates)
        too_long = (
            (tf.strings.length(passage) > self._passage_bytes)
            | (tf.strings.length(question) > limits.QUESTION_BYTES)
            | (tf.math.count_nonzero(sizes, 1) > limits.CANDIDATES)
            | tf.reduce_any(sizes > limits.CANDIDATE_BYTES, 1)
        )
        given = tf.where((sizes > 0) & ~too_long[:, None])
        given_row, given_column = tf.unstack(tf.cast(given, tf.int32), 2, axis=1)
        texts = [tf.where(too_long, "", passage), tf.where(too_long, "", question)]
        tokens = tokenizer.tokenize(
            tf.concat([*texts, tf.gather_nd(candidates, given)], 0),
            owner=tf.concat([tf.range(rows), tf.range(rows), given_row], 0),
        )

        batch = self._arrange(tokens, rows, given_row)
        chosen = batch.pop("chosen")
        batch["candidate_row"] = tf.gather(given_row, chosen)
        batch["candidate_count"] = ragged.counts(batch["candidate_row"], rows)
        batch["candidate_column"] = tf.gather(given_column, chosen)
        batch["candidate_text"] = tf.gather(tokens.texts[2 * rows :], chosen)
        batch["passage"], batch["question"] = tokens.texts[:rows], tokens.texts[rows : 2 * rows]
        batch["status"] = tf.where(too_long, Status.TOO_LONG.value, batch["status"])
        return batch, tokens.types


def text_axes(
    tokens: Tokens, rows: tf.Tensor, types: tf.Tensor, ends: tf.Tensor, kept: tf.Tensor
) -> Batch:
    """Returns the `token` axis of the passages and the `query` axis of the questions."""
    batch = {}
    for number, axis in enumerate(("token", "query")):
        row = tokens.row - number * rows
        index = ragged.where(kept & (row >= 0) & (row < rows))
        for name, values in {"row": row, "type": types, "start": tokens.start, "end": ends}.items():
            batch[f"{axis}_{name}"] = ragged.pick(values, index)
        batch[f"{axis}_count"] = ragged.counts(batch[f"{axis}_row"], rows)
        if axis == "token":
            sentence = tf.cumsum(tf.cast(ragged.pick(sentence_starts(tokens), index), tf.int32))
            first = ragged.pick(ragged.starts(batch["token_count"]), batch["token_row"])
            batch["token_sentence"] = sentence - ragged.pick(sentence, first)
    return batch
