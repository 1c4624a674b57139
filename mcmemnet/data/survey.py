"""One pass over a user's questions, which finds their faults and what is needed to divide them."""

import collections
from typing import NamedTuple

from mcmemnet.core.errors import UserError
from mcmemnet.core.hashes import passage_key, passage_number
from mcmemnet.questions import own
from mcmemnet.questions.own import Flaw
from mcmemnet.questions.own_files import OwnFiles, PlacedRecord


class SurveyedRow(NamedTuple):
    """What is remembered of a question.

    Attributes:
        file: The name of its file.
        split: The one that the file gives it, or "".
        passage: The `passage_number` of its passage.
        group: The `passage_key` of its `passage_id`, or else of its passage.
    """

    file: str
    split: str
    passage: int
    group: str


class Survey:
    """Reads every question once.

    Attributes:
        rows: One for each question, in the files' order.
        split_from_name: Says which file's name gave it a split, or is empty if none did.
    """

    def __init__(self, files: OwnFiles) -> None:
        self.rows: list[SurveyedRow] = []
        self.split_from_name = ""
        self._flaws: collections.Counter[Flaw] = collections.Counter()
        self._first_with: dict[Flaw, str] = {}
        self._with_candidates_and_answer = 0
        first: dict[bool, PlacedRecord] = {}  # With and without a split.
        for placed in files.questions():
            record = placed.record
            question, flaws = own.parse_with_flaws(record, placed.default_id)
            group = passage_key(record.optional("passage_id") or question.passage)
            row = SurveyedRow(placed.file, placed.split, passage_number(question.passage), group)
            self.rows.append(self.rows[-1] if [row] == self.rows[-1:] else row)
            self._with_candidates_and_answer += bool(question.candidates and question.answer)
            for flaw in flaws:
                self._flaws[flaw] += 1
                self._first_with.setdefault(flaw, record.origin)
            first.setdefault(bool(placed.split), placed)
            if len(first) == 2:
                cause = _split_from_name(first[True]) or f"{first[True].record.origin} does"
                raise UserError(
                    f"{first[False].record.origin} names no split, though {cause}. Give every "
                    "question one, by a split column or by train, validation or test in its "
                    "file's name, or give none."
                )
        if True in first:
            self.split_from_name = _split_from_name(first[True])

    def warnings(self, name: str) -> list[str]:
        return [self._describe(flaw, name) for flaw in Flaw if self._flaws[flaw]]

    def check_answers(self, name: str) -> None:
        """Refuses answers that are mostly positions in the list of candidates."""
        if 2 * self._flaws[Flaw.ANSWER_IS_POSITION] > self._with_candidates_and_answer:
            raise UserError(self._describe(Flaw.ANSWER_IS_POSITION, name))

    def _describe(self, flaw: Flaw, name: str) -> str:
        count = self._flaws[flaw]
        return (
            f"{count:,} of {len(self.rows):,} questions in {name} "
            f"{'has' if count == 1 else 'have'} {flaw.value}. The first: {self._first_with[flaw]}."
        )


def _split_from_name(placed: PlacedRecord) -> str:
    if placed.record.optional("split"):
        return ""
    return f"a word in the name {placed.file} puts its questions in the {placed.split} split"
