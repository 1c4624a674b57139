"""Chooses questions by id."""

import dataclasses
import functools
import heapq
import tempfile
from collections.abc import Iterable, Iterator

from mcmemnet.core.question import Question


def smallest_ids(questions: Iterable[Question], size: int) -> Iterator[Question]:
    """Yields the `size` questions with the smallest ids, in order. Their passages wait on disk."""
    with tempfile.TemporaryFile() as file:

        @functools.lru_cache(maxsize=32)  # Many questions in a row share one passage.
        def store(passage: str) -> tuple[int, int]:
            return file.tell(), file.write(passage.encode(errors="surrogatepass"))

        @functools.lru_cache(maxsize=256)
        def load(start: int, length: int) -> str:
            file.seek(start)
            return file.read(length).decode(errors="surrogatepass")

        stored = ((dataclasses.replace(q, passage=""), store(q.passage)) for q in questions)
        for question, place in heapq.nsmallest(size, stored, key=lambda pair: pair[0].id):
            yield dataclasses.replace(question, passage=load(*place))
