"""Counts how often the span reader in float32 gives the answers and offsets of its SavedModel.

python -m benchmarks.span_parity --data=sleep/validation.json --data=covid/validation.json

Without --model_dir it is the pretrained reader. Each difference is printed before the counts.
"""

import dataclasses
import tempfile
from collections.abc import Sequence
from typing import Any

from benchmarks._odd_text import odd_questions
from launch import _command
from launch._model import RunFlags
from mcmemnet.answers.offsets import utf8
from mcmemnet.answers.reader import ReadsSpans
from mcmemnet.core.options import DataOptions, option
from mcmemnet.core.question import Question
from mcmemnet.data import open_data

_COMPARED = ("status", "start", "end", "evidence")


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(DataOptions, RunFlags):
    data: tuple[str, ...] = option((), "Real questions. May be repeated.")
    questions: int = option(100, "How many of each to ask: those with the smallest ids.", least=1)
    odd: int = option(100, "How many to invent about odd text.", least=0)


def compared(reader: ReadsSpans, served: Any, questions: Sequence[Question]) -> dict[str, Any]:
    import tensorflow as tf

    same, largest_gap = 0, 0.0
    # The SavedModel takes neither candidates nor names.
    plain = [Question(id=q.id, passage=q.passage, question=q.question) for q in questions]
    for ours in reader.answer_all(plain):
        asked = ours.question
        outputs = served(
            passage=tf.constant([utf8(asked.passage)]), question=tf.constant([utf8(asked.question)])
        )
        theirs = {name: values.numpy().item() for name, values in outputs.items()}
        theirs |= {name: theirs[name].decode() for name in ("status", "evidence")}
        pairs = {name: (getattr(ours, name), theirs[name]) for name in _COMPARED}
        if differences := {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}:
            _command.print_json({"id": asked.id, **differences})
        same += not differences
        largest_gap = max(largest_gap, abs(ours.confidence - theirs["confidence"]))
    return {"questions": len(plain), "same": same, "largest_gap_in_confidence": largest_gap}


def main(flags: Flags) -> None:
    import tensorflow as tf

    from mcmemnet.export.saved_model import export

    with tempfile.TemporaryDirectory() as folder:
        saved = tf.saved_model.load(export(flags.load(flags.download), folder))
    reader = dataclasses.replace(flags, float32=True).span_reader(flags)
    sets = {name: open_data(name, flags).questions("all", flags.questions) for name in flags.data}
    for name, questions in {**sets, "odd text": odd_questions(flags.odd)}.items():
        counts = compared(reader, saved.signatures["serving_default"], list(questions))
        _command.print_json({"data": name, **counts})


if __name__ == "__main__":
    _command.run(main, Flags)
