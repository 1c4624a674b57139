"""Puts real names in place of `@entityN` markers, for models that read the text itself."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import tensorflow as tf

from mcmemnet.answers.offsets import utf8
from mcmemnet.batching.batch import Batch
from mcmemnet.core.question import Question
from mcmemnet.text.tokenizer import MARKER


def with_real_names(batch: Batch, questions: Sequence[Question]) -> Batch:
    """Rewrites a batch's text with the questions' names, and moves its byte spans to match."""
    if not any(question.names for question in questions):
        return batch
    named = dict(batch)
    for field, axis in (("passage", "token"), ("question", "query")):
        spans = np.stack([batch[f"{axis}_start"], batch[f"{axis}_end"]])
        rows = np.split(spans, np.cumsum(batch[f"{axis}_count"])[:-1], axis=1)
        texts = [
            _rename(text, question.names, row)
            for text, question, row in zip(batch[field].numpy(), questions, rows, strict=True)
        ]
        named[field] = tf.constant(texts)
        named[f"{axis}_start"], named[f"{axis}_end"] = map(tf.constant, spans)
    listed = zip(batch["candidate_text"].numpy(), batch["candidate_row"].numpy(), strict=True)
    named["candidate_text"] = tf.constant(
        [utf8(questions[row].names.get(text.decode(), "")) or text for text, row in listed],
        tf.string,
    )
    return named


def _rename(text: bytes, names: Mapping[str, str], offsets: np.ndarray) -> bytes:
    """Returns the text with names in it, and moves `offsets` in place."""
    ends, growth = [], [0]

    def name(marker: re.Match[bytes]) -> bytes:
        real = utf8(names.get(marker[0].decode(), "")) or marker[0]
        ends.append(marker.end())
        growth.append(len(real) - len(marker[0]))
        return real

    text = re.sub(MARKER.encode(), name, text)
    offsets += np.cumsum(growth, dtype=offsets.dtype)[np.searchsorted(ends, offsets, "right")]
    return text
