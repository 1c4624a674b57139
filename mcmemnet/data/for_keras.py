"""Questions as a `tf.data.Dataset`, for `model.fit` and `model.evaluate`."""

import collections
from collections.abc import Iterable

import numpy as np
import tensorflow as tf

from mcmemnet.core.errors import UserError
from mcmemnet.core.question import Question, Task
from mcmemnet.data.corpus import in_batches
from mcmemnet.encoding import raw
from mcmemnet.encoding.answers import answer_number
from mcmemnet.encoding.encoder import Encoder, look_up
from mcmemnet.encoding.names import with_real_names
from mcmemnet.text.vocabulary import FIRST_WORD, Vocabulary


def as_dataset(
    questions: Iterable[Question],
    vocabulary: Vocabulary | None = None,
    *,
    batch_size: int = 32,
    min_count: int = 5,
    task: Task = "cloze",
) -> tuple[tf.data.Dataset, Vocabulary]:
    """Encodes questions in memory, as pairs of a batch and `{"candidate_logits": answer [B]}`.

    Args:
        questions: With candidates and answers. They keep their order.
        vocabulary: By default, their words that occur `min_count` times.

    Raises:
        UserError: If there are none, or one of them can't be scored.
    """
    parts, counts = [], collections.Counter[str]()
    for group in in_batches(questions, batch_size):
        batch, words = raw.segmenter(task)(*raw.raw_inputs(group))
        columns = np.split(batch["candidate_column"], np.cumsum(batch["candidate_count"])[:-1])
        answers = list(map(answer_number, group, columns, batch["status"].numpy()))
        for question, (_, reason) in zip(group, answers, strict=True):
            if reason:
                name = question.origin or question.id or repr(question.question)
                raise UserError(f"{name}: {reason}. Put it right, or leave it out.")
        types = np.concatenate([batch[name] for name in batch if name.endswith("_type")])
        counts.update(map(bytes.decode, words.numpy()[types[types >= FIRST_WORD] - FIRST_WORD]))
        numbers = tf.constant([number for number, _ in answers])
        parts.append((with_real_names(batch, group), words, {"candidate_logits": numbers}))
    if not parts:
        raise UserError("There are no questions to encode.")
    vocabulary = vocabulary or Vocabulary().grown(counts, min_count)
    describe = Encoder(vocabulary, task).describe
    pairs = [(look_up(batch, describe(words)), answer) for batch, words, answer in parts]
    specs = tf.nest.map_structure(lambda values: tf.TensorSpec([None], values.dtype), pairs[0])
    dataset = tf.data.Dataset.from_generator(lambda: pairs, output_signature=specs)
    return dataset.apply(tf.data.experimental.assert_cardinality(len(pairs))), vocabulary
