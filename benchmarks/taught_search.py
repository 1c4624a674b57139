"""Measures how often search ranks an answer's passage first, before and after labels teach it.

python -m benchmarks.taught_search --data=real-questions/policy --workdir=runs/search --within

Each article of train.json and of the split that is asked is a document. Nothing is read or
rescored, so this takes seconds.
"""

import dataclasses
import json
from pathlib import Path
from typing import Any

from launch import _command
from mcmemnet.core.options import DataOptions, option
from mcmemnet.evaluation.outcomes import percent
from mcmemnet.files import writing
from mcmemnet.library.library import open_index
from mcmemnet.library.scope import scope_of
from mcmemnet.library.taught_search import with_lessons
from mcmemnet.teaching.labels.label import Label
from mcmemnet.teaching.lessons import lessons_of


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(DataOptions):
    data: str = option("", "A folder with a file in SQuAD's layout for each split.", required=True)
    workdir: str = option("", "For the documents.", required=True)
    split: str = option("validation", "The questions to ask.")
    size: int = option(256, "Training questions to label, each with its first answer.", least=1)
    within: bool = option(False, "Ask each question of its own document, and not of all.")


def labels_of(flags: Flags, split: str, folder: Path) -> list[Label]:
    """Writes a split's documents, and returns its questions that have an answer, by id."""
    rows: list[dict[str, Any]] = []
    for number, article in enumerate(
        json.loads(Path(flags.data, f"{split}.json").read_bytes())["data"]
    ):
        name, paragraphs = f"{split}-{number}.txt", article["paragraphs"]
        writing.write_text(folder / name, "\n\n".join(each["context"] for each in paragraphs))
        rows += [
            {"id": qa["id"], "question": qa["question"], "passage": each["context"]}
            | {"document": name, "answer": [answer["text"] for answer in qa["answers"]]}
            for each in paragraphs
            for qa in each["qas"]
            if qa["answers"]
        ]
    rows.sort(key=lambda row: row["id"])
    return [
        Label.of(row | {"answer": row["answer"][0]} if split == "train" else row) for row in rows
    ]


def main(flags: Flags) -> None:
    folder = Path(flags.workdir, f"{Path(flags.data).name}-{flags.split}")
    taught = labels_of(flags, "train", folder)[: flags.size]
    lessons, new = tuple(lessons_of(taught)), labels_of(flags, flags.split, folder)
    snapshot = open_index(folder, flags).snapshot
    for name, labels in {"new": new, "labelled": taught}.items():
        first = {"before": 0, "after": 0}
        for label in labels:
            within = label.document if flags.within else None
            before = scope_of(snapshot, label.question.question, within)
            after = with_lessons(snapshot, before, within, lessons)
            for when, scope in {"before": before, "after": after}.items():
                first[when] += any(
                    hit.passage.document == label.document
                    and " ".join(answer.split()) in " ".join(hit.passage.text.split())
                    for hit in scope.hits[:1]
                    for answer in label.question.answers
                )
        shares = {when: percent(count / len(labels)) for when, count in first.items()}
        _command.print_json({"questions": name, "count": len(labels), **shares})


if __name__ == "__main__":
    _command.run(main, Flags)
