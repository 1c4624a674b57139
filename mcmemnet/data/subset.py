"""Chooses questions by id."""

import contextlib
import json
from collections.abc import Iterable, Iterator

from mcmemnet.core.question import Question
from mcmemnet.formats.entry import Entry, SmallestIds


def smallest_ids(questions: Iterable[Question], size: int) -> Iterator[Question]:
    """Yields the `size` questions with the smallest ids, in order. Their text waits on disk."""
    with contextlib.closing(SmallestIds(size)) as smallest:
        for question in questions:
            content = json.dumps(vars(question) | {"names": dict(question.names)})
            smallest.add(Entry("", question.id, "", content.encode()))
        for entry in smallest:
            fields = json.loads(entry.content)
            lists = {name: tuple(value) for name, value in fields.items() if type(value) is list}
            yield Question(**fields | lists)
