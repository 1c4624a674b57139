"""Source questions made of the target's own training passages."""

import dataclasses
import itertools
from collections.abc import Iterator

from mcmemnet.core.errors import UserError
from mcmemnet.core.hashes import passage_key
from mcmemnet.core.question import MARKER, Question, TaskName, Terms
from mcmemnet.data.making import question_making
from mcmemnet.data.making.question_making import Material
from mcmemnet.data.subset import smallest_ids
from mcmemnet.files import storage
from mcmemnet.questions.dataset import Dataset
from mcmemnet.tasks import task_named
from mcmemnet.text.finder import find_candidates


class SelfMade(Dataset):
    """Blanks a candidate in a sentence of a training passage, and leaves that sentence out.

    Ids start with the question's rank in its passage, so a subset takes the best question of
    every passage before the second best of any.

    Args:
        target: Only its training split is read, and its questions and answers are not used.
        target_size: How many of its training questions are in play.
        terms: For the finder, where a question has no candidates.
        per_passage: The most questions to make of one passage.
    """

    name = "self"
    task: TaskName = "cloze"

    def __init__(
        self, target: Dataset, target_size: int | None, terms: Terms, per_passage: int
    ) -> None:
        self._target, self._target_size = target, target_size
        self._terms, self._per_passage = terms, per_passage
        self.synthetic = target.synthetic
        # Runs store this fingerprint, so it names the inputs alone. The corpus cache adds the code.
        settings = ("1", target.fingerprint, target_size, terms, per_passage)
        self.fingerprint = storage.fingerprint("self-made", repr(settings))

    @property
    def cache_key(self) -> str:
        return storage.fingerprint(self.fingerprint, self._target.cache_key)

    @property
    def splits(self) -> tuple[str, ...]:
        return ("train",)

    def questions(self, split: str, size: int | None = None) -> Iterator[Question]:
        if split not in ("train", "all"):
            raise UserError(f"Self-made questions have no {split} split, only train.")
        questions = self._made(size)
        yield from questions if size is None else smallest_ids(questions, size)

    def _made(self, size: int | None) -> Iterator[Question]:
        count, passages = 0, self._passages()
        while batch := list(itertools.islice(passages, question_making.BATCH)):
            for questions in question_making.make(batch, self._per_passage, seed=0):
                count += len(questions)
                for rank, question in enumerate(questions):
                    yield dataclasses.replace(question, id=f"self-{rank:03d}-{question.id}")
        if not count:
            raise UserError(
                f"--source=self could make no question of {self._target.name}: no training "
                "passage mentions a candidate in two sentences. Give another source, or none."
            )
        self._check("train", size, {"train": count})

    def _passages(self) -> Iterator[Material]:
        seen = set()
        mentioned = task_named(self._target.task or self.task).candidates_are_mentioned
        for question in self._target.questions("train", self._target_size):
            # A corpus may number the entities of one passage anew for each question.
            key = passage_key(MARKER.sub("@", question.passage))
            if key in seen:
                continue
            seen.add(key)
            given = question.candidates if mentioned else ()
            about = dataclasses.replace(
                question,
                id=key,
                candidates=given or find_candidates(question.passage, self._terms),
                origin=f"made of {question.origin or question.id}",
            )
            if question_making.is_usable(about):
                yield Material(about)
