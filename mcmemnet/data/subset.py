"""Chooses questions by id, and names passages by their content."""

import contextlib
import dataclasses
import hashlib
import json
from collections.abc import Iterable, Iterator

from mcmemnet.formats.entry import Entry, Smallest
from mcmemnet.question import Question


def smallest_ids(questions: Iterable[Question], size: int) -> Iterator[Question]:
    """Yields the `size` questions with the smallest ids, in order. Their text waits on disk."""
    with contextlib.closing(Smallest(size)) as smallest:
        for question in questions:
            content = json.dumps(vars(question) | {"names": dict(question.names)})
            smallest.add(Entry("", question.id, "", content.encode()))
        for entry in smallest:
            question = Question(**json.loads(entry.content))
            yield dataclasses.replace(question, candidates=tuple(question.candidates))


def passage_key(text: str) -> str:
    """A short hash of a text that letter case and spacing don't change."""
    plain = "".join(text.casefold().split()).encode("utf-8", "replace")
    return hashlib.blake2b(plain, digest_size=8).hexdigest()
