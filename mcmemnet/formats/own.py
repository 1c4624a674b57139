"""Our own question format, whether it comes as a table or as JSON Lines."""

import json

from mcmemnet.core.errors import UserError
from mcmemnet.core.question import Question
from mcmemnet.formats.record import Record


def parse(record: Record, default_id: str) -> Question:
    """Reads a question. Whether it can be answered is for the encoder to say."""
    passage, question = record.text("passage"), record.text("question")
    if not passage:
        raise UserError(
            f"{record.origin}: the passage is empty. Give each question its passage, even where "
            "it is the same as the one above."
        )
    if not question:
        raise UserError(f"{record.origin}: the question is empty. Fill it in, or delete the row.")
    spellings: dict[str, str] = {}
    for candidate in record.items("candidates", "|"):
        spellings.setdefault(candidate.casefold(), candidate)
    only = next(iter(spellings)) if len(spellings) == 1 else ""
    if {",", ";"} & set(only) and only not in passage.casefold():
        raise UserError(
            f"{record.origin}: the candidates are one text, {only[:40]!r}. Join them with |, "
            "as in Oslo|Bergen."
        )
    answer = " ".join(record.text("answer").split())
    return Question(
        id=record.text("id") or default_id,
        passage=passage,
        question=question,
        candidates=tuple(spellings.values()),
        answer=spellings.get(answer.casefold(), answer),
        category=record.text("category"),
        origin=record.origin,
    )


def to_line(question: Question, **more: str) -> str:
    """Writes a question, and any further columns that aren't empty, as a line of JSON."""
    names = ("id", "passage", "question", "answer", "candidates", "category")
    fields = {name: getattr(question, name) for name in names} | more
    return (
        json.dumps({key: value for key, value in fields.items() if value}, ensure_ascii=False)
        + "\n"
    )
