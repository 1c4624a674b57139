"""A question that waits for a label, and what the reader proposes for it."""

import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from mcmemnet.answers.span_answer import SpanAnswer
from mcmemnet.core.question import Question
from mcmemnet.library.answer import LibraryAnswer
from mcmemnet.library.asking import answers_from
from mcmemnet.search.snapshot import Snapshot
from mcmemnet.teaching.labels.label import key_of

if TYPE_CHECKING:
    from mcmemnet.reader import Reader

Offer = dict[str, Any]
"""An item with the passage to show, where that stands, and the reader's `proposal`."""


class Item(NamedTuple):
    """A question about a passage, or about one document, or else about all of them."""

    id: str
    question: str
    passage: str
    document: str | None

    @classmethod
    def of(cls, question: str, passage: str = "", document: str | None = None) -> "Item":
        return cls(key_of(passage or document or "", question), question, passage, document)

    def asked(self) -> Question:
        return Question(passage=self.passage, question=self.question)


def offers(items: Sequence[Item], reader: "Reader", snapshot: Snapshot | None) -> dict[str, Offer]:
    """Returns an offer for each item, by its id."""
    own = [item for item in items if item.passage]
    made = {
        item.id: {"passage": item.passage, "proposal": _read(cast(SpanAnswer, read))}
        for item, read in zip(own, reader.answer_all(map(Item.asked, own)), strict=True)
    }
    searched = (item for item in items if not item.passage)
    for document, group in itertools.groupby(searched, lambda item: item.document):
        assert snapshot
        alike = list(group)
        answers = answers_from(snapshot, reader, [item.asked() for item in alike], document)
        for item, answer in zip(alike, answers, strict=True):
            made[item.id] = _shown(answer, snapshot, document)
    return {item.id: {"id": item.id, "question": item.question} | made[item.id] for item in items}


def _shown(answer: LibraryAnswer, snapshot: Snapshot, document: str | None) -> Offer:
    """Without an answer, the likeliest passage is shown, and failing that the first."""
    guessed = [found.sources[0].passage for found in answer.found]
    likeliest = [*guessed, *answer.nearest] or snapshot.opening(1, document)
    place = likeliest[0].to_dict() if likeliest else {"passage": ""}
    guess = answer.found[0].to_dict() if answer.found else None
    return place | {"proposal": _proposal(answer.to_dict(), guess)}


def _read(answer: SpanAnswer) -> dict[str, Any]:
    guess = None
    if answer.guesses:
        start, end, chance = answer.guesses[0]
        text = answer.question.passage[start:end]
        guess = {"answer": text, "start": start, "end": end, "confidence": chance}
    return _proposal(answer.to_dict(), guess)


def _proposal(answer: dict[str, Any], guess: dict[str, Any] | None) -> dict[str, Any]:
    """A reader that gives no answer still has a best guess, which is often the right one."""
    span = ("answer", "start", "end", "confidence")
    guessed = {name: guess[name] for name in span} if guess and not answer["answer"] else None
    return {name: answer[name] for name in (*span, "evidence", "status")} | {"guess": guessed}
