"""A question that waits for a label, the passage that is shown for it, and what is proposed."""

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

from mcmemnet.answers.reader import ReadsSpans
from mcmemnet.answers.span_answer import SpanAnswer
from mcmemnet.core.question import Question
from mcmemnet.library.answer import LibraryAnswer
from mcmemnet.library.asking import answers_from
from mcmemnet.search.passages import Passage, passages_of
from mcmemnet.search.scoring import search
from mcmemnet.search.snapshot import Snapshot
from mcmemnet.teaching.given import likeliest_place, places_of
from mcmemnet.teaching.labels.label import answer_fields, key_of, spans_of
from mcmemnet.teaching.labels.store import Contents, Draft

Offer = dict[str, Any]
"""An item with the passage to show, where that stands, and the reader's `proposal`."""

_SPAN = ("answer", "start", "end", "confidence")
_NOTHING = {"answer": "", "start": 0, "end": 0, "evidence": "", "status": "no_answer"}


class Item(NamedTuple):
    """A question about its own passage, or about one document, or else about all of them.

    Attributes:
        asked: It may have come with its answer.
    """

    id: str
    asked: Question
    document: str | None

    @classmethod
    def of(cls, asked: Question, document: str | None = None) -> "Item":
        return cls(key_of(asked.passage or document or "", asked.question), asked, document)


class Reading(NamedTuple):
    """What the reader made of an item: a passage with a proposal for each, the likeliest first."""

    item: Item
    passages: list[Offer]

    def offer(self, labels: Contents, snapshot: Snapshot | None) -> Offer:
        """Shows the likeliest passage that hasn't been labelled as having no answer."""
        id, asked, document = self.item
        about = {"id": id, "question": asked.question}
        if asked.passage or not snapshot:
            return about | self.passages[0]

        def is_open(shown: Offer) -> bool:
            label = labels.find(shown["passage"], asked.question, shown.get("document"))
            return not (label and label.question.no_answer)

        ruled_out = labels.without_answer(asked.question, document)
        shown = next(filter(is_open, self.passages), None)
        if not shown:  # The rest come in their order.
            rest = snapshot.opening(len(ruled_out) + 1, document)
            shown = next(filter(is_open, map(_without_proposal, rest)), self.passages[0])
        others = max(0, snapshot.size_of(document) - len(ruled_out | {shown["passage"]}))
        return about | shown | {"scope": "document" if document else "folder", "others": others}


def read(items: Sequence[Item], reader: ReadsSpans, snapshot: Snapshot | None) -> list[Reading]:
    """Has the reader answer each item. One whose given answer can be found is shown there."""
    readings, places = [], {item.id: given_place(item, snapshot) for item in items}
    placed = [(item, place) for item in items if (place := places[item.id])]
    asked = [Question(passage=at["passage"], question=item.asked.question) for item, at in placed]
    for (item, place), answer in zip(placed, reader.answer_all(asked), strict=True):
        readings.append(Reading(item, [place | {"proposal": _proposal(answer)}]))
    searched = (item for item in items if not places[item.id])
    for document, group in itertools.groupby(searched, lambda item: item.document):
        assert snapshot
        alike = list(group)
        answers = answers_from(snapshot, reader, [item.asked for item in alike], document)
        for item, found in zip(alike, answers, strict=True):
            passages = _passages(found, snapshot, document)
            readings.append(Reading(item, [each | _given(item.asked, None) for each in passages]))
    return readings


def given_place(item: Item, snapshot: Snapshot | None) -> Offer | None:
    """The item's own passage, or the one that holds the answer that it came with."""
    asked = item.asked
    if asked.passage:
        return {"passage": asked.passage} | _given(asked, next(iter(spans_of(asked)), None))
    if not asked.answer or not snapshot:
        return None
    hits = search(snapshot, f"{asked.question} {asked.answer}", item.document)
    passages = [hit.passage for hit in hits]
    if item.document:  # Search misses a value that is written in another way.
        passages += passages_of(snapshot.document(item.document))
    found = likeliest_place(asked, passages)
    return found[0].to_dict() | _given(asked, found[1]) if found else None


def given_label(item: Item, snapshot: Snapshot | None) -> Draft | None:
    """The label for the answer that an item came with, unless its words can't be found."""
    asked, place = item.asked, given_place(item, snapshot)
    if asked.no_answer and not place and snapshot:
        hits = search(snapshot, asked.question, item.document)
        likeliest = [hit.passage for hit in hits] or snapshot.opening(1, item.document)
        place = likeliest[0].to_dict() if likeliest else None
    if not place:
        return None
    passage = place["passage"]
    if asked.no_answer:
        fields = answer_fields(passage, no_answer=True)
    elif place["given"]["end"]:
        also = list(filter(None, spans_of(asked)[1:])) if asked.passage else []
        fields = answer_fields(passage, place["given"]["start"], place["given"]["end"], also=also)
        if not (also or asked.answer_starts) and len(places_of(fields["answer"], passage)) > 1:
            del fields["answer_start"]  # Nobody chose among them, so training counts them all.
    else:
        return None
    notes = {name: place[name] for name in ("document", "page", "passage_start") if name in place}
    return Draft(passage, asked.question, fields, notes | {"item": item.id})


def best_guess(answer: SpanAnswer) -> dict[str, Any] | None:
    """A reader that gives no answer still has a best guess, which is often the right one."""
    if answer.answer or not answer.guesses:
        return None
    start, end, chance = answer.guesses[0]
    text = answer.question.passage[start:end]
    return {"answer": text, "start": start, "end": end, "confidence": chance}


def _given(asked: Question, span: tuple[int, int] | None) -> Offer:
    start, end = span or (0, 0)
    return {"given": {"answer": asked.answer, "start": start, "end": end}} if asked.labelled else {}


def _proposal(answer: SpanAnswer) -> dict[str, Any]:
    said = answer.to_dict()
    return {name: said[name] for name in (*_SPAN, "evidence", "status")} | {
        "guess": best_guess(answer)
    }


def _passages(answer: LibraryAnswer, snapshot: Snapshot, document: str | None) -> list[Offer]:
    """Those with a likely answer, then those that search found, and failing all that the first."""
    passages = []
    for rank, found in enumerate(answer.found):
        said = found.to_dict()
        span = {name: said[name] for name in _SPAN}
        if rank == 0 and answer.sources:
            proposal = span | {"evidence": said["evidence"], "status": "ok", "guess": None}
        else:
            status = "no_answer" if answer.sources else answer.status
            confidence = 1 - found.confidence if rank else answer.confidence
            proposal = _NOTHING | {"status": status, "confidence": confidence, "guess": span}
        passages.append(found.sources[0].passage.to_dict() | {"proposal": proposal})
    rest = answer.nearest or (() if passages else snapshot.opening(1, document))
    passages += [_without_proposal(each, answer.confidence) for each in rest]
    return passages or [{"passage": "", "proposal": _NOTHING | {"confidence": 0.0, "guess": None}}]


def _without_proposal(passage: Passage, confidence: float = 0.0) -> Offer:
    return passage.to_dict() | {"proposal": _NOTHING | {"confidence": confidence, "guess": None}}
