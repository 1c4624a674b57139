"""The labels in other formats, each of which `launch.train` reads too."""

import csv
import io
import json
from collections.abc import Mapping
from typing import Any

from mcmemnet.records.spreadsheet import as_text
from mcmemnet.teaching.labels.label import Label, whole_characters

_COLUMNS = "id split question answer answer_start no_answer passage document page"


def as_jsonl(labels: Mapping[str, Label]) -> bytes:
    """The file's own lines, without any that aren't labels."""
    return b"".join(label.line + b"\n" for label in labels.values())


def as_squad(labels: Mapping[str, Label]) -> bytes:
    """SQuAD 2.0's layout, with an article for each document and a `split` for each passage."""
    articles: dict[str, dict[tuple[str, str], list[dict[str, Any]]]] = {}
    for id, label in labels.items():
        asked = label.question
        answers = [
            {"text": asked.passage[slice(*span)], "answer_start": span[0]}
            if span
            else {"text": text}  # No offset is better than a false one.
            for text, span in zip(asked.answers, label.spans, strict=True)
        ]
        paragraphs = articles.setdefault(label.document or "", {})
        paragraphs.setdefault((asked.passage, label.split), []).append(
            {
                "id": id,
                "question": asked.question,
                "answers": answers,
                "is_impossible": asked.no_answer,
            }
        )
    data = [
        {
            "title": title,
            "paragraphs": [
                {"context": passage, "split": split, "qas": questions}
                for (passage, split), questions in paragraphs.items()
            ],
        }
        for title, paragraphs in articles.items()
    ]
    text = json.dumps({"version": "v2.0", "data": data}, ensure_ascii=False)
    return whole_characters(text).encode()


def as_csv(labels: Mapping[str, Label]) -> bytes:
    """A row a label. The byte-order mark tells Excel that it is UTF-8."""
    table = io.StringIO()
    writer = csv.writer(table, quoting=csv.QUOTE_ALL)
    writer.writerow(_COLUMNS.split())
    for id, label in labels.items():
        asked = label.question
        passage = as_text(asked.passage)
        shift = len(passage) - len(asked.passage)
        starts = [span[0] + shift if span else None for span in label.spans]
        # An apostrophe would become part of the answer, but a list is no formula and reads back.
        listed = asked.other_answers or as_text(asked.answer) != asked.answer
        writer.writerow(
            [
                id,
                label.split,
                as_text(asked.question),
                json.dumps(asked.answers, ensure_ascii=False) if listed else asked.answer,
                json.dumps(starts) if len(starts) > 1 else next(iter(starts), None),
                json.dumps(asked.no_answer),
                passage,
                as_text(label.document or ""),
                label.page,
            ]
        )
    return whole_characters(table.getvalue()).encode("utf-8-sig")
