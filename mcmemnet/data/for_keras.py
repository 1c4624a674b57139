"""Questions as a `tf.data.Dataset`, for `model.fit` and `model.evaluate`."""

import collections
from collections.abc import Iterable

import numpy as np
import tensorflow as tf

from mcmemnet.batching.batcher import look_up
from mcmemnet.batching.names import with_real_names
from mcmemnet.batching.raw import in_batches
from mcmemnet.core.errors import UserError
from mcmemnet.core.question import Question, TaskName
from mcmemnet.tasks import task_named
from mcmemnet.text.vocabulary import FIRST_WORD, Vocabulary


def as_dataset(
    questions: Iterable[Question],
    vocabulary: Vocabulary | None = None,
    *,
    batch_size: int = 32,
    min_count: int = 5,
    task: TaskName = "cloze",
) -> tuple[tf.data.Dataset, Vocabulary]:
    """Encodes questions in memory, as pairs of a batch and the targets of a model's scores.

    Those are `candidate_logits`, or for spans `start_logits` and `end_logits`.

    Args:
        questions: With answers, and with candidates if the task needs them. They keep their order.
        vocabulary: By default, their words that occur `min_count` times.

    Raises:
        UserError: If there are none, or one of them can't be scored.
    """
    kind = task_named(task)
    parts, counts = [], collections.Counter[str]()
    for group in in_batches(questions, batch_size):
        batch, words = kind.graph.segmenter(group)
        batch = with_real_names(batch, group)
        arrays = {name: values.numpy() for name, values in batch.items()}
        entries, problems = kind.labels(group, arrays, training=True)
        for question, problem in zip(group, problems, strict=True):
            if problem:
                name = question.origin or question.id or repr(question.question)
                raise UserError(f"{name}: {problem}. Put it right, or leave it out.")
        types = np.concatenate([batch[name] for name in batch if name.endswith("_type")])
        counts.update(map(bytes.decode, words.numpy()[types[types >= FIRST_WORD] - FIRST_WORD]))
        shown, targets = kind.graph.keras_labels(tf.constant(entries["answer"]))
        parts.append((batch | shown, words, targets))
    if not parts:
        raise UserError("There are no questions to encode.")
    vocabulary = vocabulary or Vocabulary().grown(counts, min_count)
    describe = kind.graph.batcher(vocabulary).describe
    pairs = [(look_up(batch, describe(words)), answer) for batch, words, answer in parts]
    specs = tf.nest.map_structure(
        lambda values: tf.TensorSpec([None, *values.shape[1:]], values.dtype), pairs[0]
    )
    dataset = tf.data.Dataset.from_generator(lambda: pairs, output_signature=specs)
    return dataset.apply(tf.data.experimental.assert_cardinality(len(pairs))), vocabulary
