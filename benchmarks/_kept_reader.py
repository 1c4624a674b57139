"""The pretrained reader and its rescorer, with all that they say kept in a file for next time."""

import dataclasses
import functools
import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from mcmemnet.answers.fitted import Fitted
from mcmemnet.answers.span_answer import SpanAnswer
from mcmemnet.core.question import Question
from mcmemnet.reading.reader import SpanReader


class KeptReader:
    """It is its own `rescorer`. Delete the file when either model or the reader's code changes."""

    identity = "kept"

    def __init__(self, path: Path) -> None:
        self.fitted, self.rescorer, self._path = Fitted(), self, path
        path.parent.mkdir(parents=True, exist_ok=True)
        lines = path.read_bytes().splitlines() if path.exists() else []
        self._known: dict[str, Any] = dict(map(json.loads, lines))

    def answer_all(self, questions: Iterable[Question]) -> Iterator[SpanAnswer]:
        for question in questions:
            fields = self._kept(self._read, question.question, question.passage)
            guesses = tuple(map(tuple, fields["guesses"]))
            yield SpanAnswer(**fields | {"guesses": guesses}, question=question, attention=())

    def relevances(self, question: str, passages: Sequence[str]) -> list[float]:
        return [self._kept(self._judge, question, passage) for passage in passages]

    @functools.cached_property
    def _reader(self) -> SpanReader:
        return SpanReader.pretrained()

    def _read(self, question: str, passage: str) -> dict[str, Any]:
        answer = self._reader.answer(passage, question)
        names = {field.name for field in dataclasses.fields(answer)} - {"question", "attention"}
        return {name: getattr(answer, name) for name in sorted(names)}

    def _judge(self, question: str, passage: str) -> float:
        rescorer = self._reader.rescorer
        relevances = rescorer and rescorer.relevances(question, [passage])
        if not relevances:
            raise SystemExit("This needs the rescorer.")
        return relevances[0]

    def _kept(self, work: Callable[[str, str], Any], question: str, passage: str) -> Any:
        key = hashlib.sha256(repr((work.__name__, question, passage)).encode()).hexdigest()[:24]
        if key not in self._known:
            self._known[key] = work(question, passage)
            with self._path.open("a", encoding="utf-8") as file:
                print(json.dumps([key, self._known[key]], default=float), file=file)
        return self._known[key]
