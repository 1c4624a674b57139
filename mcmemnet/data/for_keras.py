"""Questions as a `tf.data.Dataset`, for `model.fit` and `model.evaluate`."""

import collections
from collections.abc import Iterable

import numpy as np
import tensorflow as tf

from mcmemnet.batching.batcher import look_up
from mcmemnet.batching.names import with_real_names
from mcmemnet.core.errors import UserError
from mcmemnet.core.question import Question, TaskName
from mcmemnet.data.corpus import in_batches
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
    """Encodes questions in memory, as pairs of a batch and `{"candidate_logits": answer [B]}`.

    Args:
        questions: With candidates and answers. They keep their order.
        vocabulary: By default, their words that occur `min_count` times.

    Raises:
        UserError: If there are none, or one of them can't be scored.
    """
    kind = task_named(task)
    parts, counts = [], collections.Counter[str]()
    for group in in_batches(questions, batch_size):
        batch, words = kind.graph.segmenter(group)
        entries, problems = kind.labels(group, {name: batch[name].numpy() for name in batch})
        for question, problem in zip(group, problems, strict=True):
            if problem:
                name = question.origin or question.id or repr(question.question)
                raise UserError(f"{name}: {problem}. Put it right, or leave it out.")
        types = np.concatenate([batch[name] for name in batch if name.endswith("_type")])
        counts.update(map(bytes.decode, words.numpy()[types[types >= FIRST_WORD] - FIRST_WORD]))
        labels = {name: tf.constant(values) for name, values in entries.items()}
        targets = kind.graph.keras_labels(labels.pop("answer"))
        parts.append((with_real_names(batch, group) | labels, words, targets))
    if not parts:
        raise UserError("There are no questions to encode.")
    vocabulary = vocabulary or Vocabulary().grown(counts, min_count)
    describe = kind.graph.batcher(vocabulary).describe
    pairs = [(look_up(batch, describe(words)), answer) for batch, words, answer in parts]
    specs = tf.nest.map_structure(lambda values: tf.TensorSpec([None], values.dtype), pairs[0])
    dataset = tf.data.Dataset.from_generator(lambda: pairs, output_signature=specs)
    return dataset.apply(tf.data.experimental.assert_cardinality(len(pairs))), vocabulary
