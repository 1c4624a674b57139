"""The batch of the multiple-choice task."""

import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.answers.status import Status
from mcmemnet.batching.batch import Batch
from mcmemnet.batching.segmenter import Segmenter, text_axes
from mcmemnet.tasks.candidates.graph import CandidateGraph, status_of
from mcmemnet.text import vocabulary
from mcmemnet.text.tokens import Tokens


def arrange(tokens: Tokens, rows: tf.Tensor, given_row: tf.Tensor) -> Batch:
    """Keeps the candidates in the order given, with their tokens on the `option` axis."""
    types = tokens.type + vocabulary.FIRST_WORD
    batch = text_axes(tokens, rows, types, tokens.end, tf.ones_like(tokens.glued))
    option = ragged.where(tokens.row >= 2 * rows)
    given = tf.gather(tokens.row, option) - 2 * rows
    number = ragged.positions(given_row, ragged.counts(given_row, rows))
    batch |= {
        "chosen": tf.range(tf.size(given_row)),
        "blank": tf.zeros([rows], tf.int32),
        "support": tf.zeros([rows]),
        "option_row": tf.gather(given_row, given),
        "option_count": ragged.counts(tf.gather(given_row, given), rows),
        "option_type": tf.gather(types, option),
        "option_candidate": tf.gather(number, given),
    }
    no_passage = tf.equal(batch["token_count"], 0)
    status = tf.where(no_passage, Status.NO_CANDIDATE.value, status_of(batch, given_row))
    return batch | {"status": status}


class ChoiceGraph(CandidateGraph):
    segmenter = Segmenter(arrange)
