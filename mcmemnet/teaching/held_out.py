"""Chooses the labels on which two readers can fairly be compared."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from mcmemnet.core.document import Block, Document
from mcmemnet.core.hashes import passage_number
from mcmemnet.core.question import Question
from mcmemnet.tables.column_reader.cache import FeatureCache
from mcmemnet.tables.column_reader.near_copies import groups_of
from mcmemnet.tables.column_reader.prepared import Prepared
from mcmemnet.teaching.labels.label import Label

_SHARED = 0.6
"""Less than for documents, as one sentence is much of a passage."""


class HeldOut(NamedTuple):
    """The test split's questions, and how many were left out of them for each reason."""

    questions: list[Question]
    trained_on: int
    near_copies: int


def held_out(labels: Sequence[Label], trained_on: Container[int]) -> HeldOut:
    """`trained_on` has the `passage_number` of each passage that either reader learned from."""
    tests = [label.question for label in labels if label.split == "test"]
    unseen = [each for each in tests if passage_number(each.passage) not in trained_on]
    learned = dict.fromkeys(
        label.question.passage
        for label in labels
        if label.split == "train" or passage_number(label.question.passage) in trained_on
    )
    texts, cache = [*learned, *(each.passage for each in unseen)], FeatureCache()
    groups = groups_of([Prepared(Document("", (Block(text),)), cache) for text in texts], _SHARED)
    known = set(groups[: len(learned)])
    pairs = zip(unseen, groups[len(learned) :], strict=True)
    fresh = [question for question, group in pairs if group not in known]
    return HeldOut(fresh, len(tests) - len(unseen), len(unseen) - len(fresh))
