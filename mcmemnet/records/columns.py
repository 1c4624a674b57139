"""Our column names, and the names by which other tools and users know them."""

import re
import unicodedata
from collections.abc import Iterable

from mcmemnet.core.errors import UserError

COLUMNS = (
    *("passage", "question", "answer", "answer_start", "no_answer", "candidates"),
    *("category", "passage_id", "id", "split", "article", "highlights"),
)
ANSWER_LIST = "answers"
"""SQuAD's column. It stands in for `answer`, but an empty list in it means "no answer"."""

_OTHER_NAMES = {
    "question": ("questions",),
    "answer": ("answer_text",),
    "answer_start": ("answer_starts", "answers.answer_start", "answers/answer_start"),
    "no_answer": ("is_impossible",),
    "passage": ("context", "passages"),
    "article": ("text",),
    "highlights": ("summary",),
}
_ANSWER_LISTS = (ANSWER_LIST, "answers.text", "answers/text")
_ABOUT_QUESTIONS = re.compile(r"question|quer(y|ies)|prompt|cloze|answer|^qa?s?$")


class UnknownColumns(UserError):
    """A table or JSON file holds neither questions nor articles, under names that we know.

    Attributes:
        labelled: Whether its names suggest that it holds questions all the same.
    """

    def __init__(self, message: str, labelled: bool = False) -> None:
        super().__init__(message)
        self.labelled = labelled


class Columns:
    """Translates a file's column names to ours, regardless of case.

    Args:
        flag: The value of --columns, such as "passage=Text,answer=Label".
    """

    def __init__(self, flag: str | None = None) -> None:
        self.given: dict[str, str] = {}
        # A comma that no `name=` follows is part of a column's name.
        for pair in re.split(r",(?=[^,=]*=)", flag.strip(", ")) if flag else ():
            ours, _, theirs = map(plain_name, pair.partition("="))
            if ours not in COLUMNS or not theirs:
                raise UserError(
                    f"--columns has {pair!r}. Write pairs such as passage=Text,answer=Label, with "
                    f"one of our names first: {', '.join(COLUMNS)}."
                )
            if ours in self.given or theirs in self.given.values():
                raise UserError(f"--columns names a column twice, in {pair!r}. Name each once.")
            self.given[ours] = theirs
        self._ours = {name: name for name in COLUMNS if name not in self.given}
        self._ours |= {theirs: ours for ours, theirs in self.given.items()}

    def translate(self, names: Iterable[str]) -> list[str | None]:
        """Returns our name for each of a file's, or None for a column that we don't use."""
        keys = [plain_name(name) for name in names]
        ours = [self._ours.get(key) for key in keys]

        def fill(name: str, others: Iterable[str]) -> None:
            for other in others:
                if name not in ours and name not in self.given and other in keys:
                    ours[keys.index(other)] = ours[keys.index(other)] or name

        if "article" in self.given and "article" in ours:  # The user says what the file holds.
            fill("highlights", _OTHER_NAMES["highlights"])
            return ours
        if "answer" not in ours and "answer" not in self.given:
            fill(ANSWER_LIST, _ANSWER_LISTS)
        for name, others in _OTHER_NAMES.items():
            fill(name, (name.replace("_", " "), *others))
        if {"question", "article"} <= set(ours) and "passage" not in {*ours, *self.given}:
            ours[ours.index("article")] = "passage"  # A text with a question is its passage.
        # One flag serves a target and its sources, of which some may need no renaming.
        if self.given and not is_question(ours) and set(self.given.values()).isdisjoint(keys):
            unmapped = Columns().translate(keys)
            return unmapped if is_question(unmapped) else ours
        return ours

    def is_header(self, names: Iterable[str]) -> bool:
        """Whether a table's row names all the columns that are needed."""
        return is_question(self.translate(names))

    def check(self, names: list[str], origin: str) -> None:
        """Refuses names that are doubled, or that make neither questions nor articles."""
        ours = [name for name in self.translate(names) if name]
        needed = () if is_article(ours) else ("passage", "question")
        if missing := [self.given.get(name, name) for name in needed if name not in ours]:
            raise UnknownColumns(
                f"{origin} has no {missing[0]!r}, only {_listed(names)}. If it goes by another "
                "name, say so as in --columns=passage=Text,question=Query (or article=Body).",
                labelled=any(map(suggests_questions, names)),
            )
        if doubled := [name for name in COLUMNS if ours.count(name) > 1]:
            raise UserError(f"{origin} has two columns named {doubled[0]!r}. Rename one.")

    def check_given(self, seen: Iterable[str], name: str) -> None:
        """Refuses a name in --columns that matched nothing: it is probably misspelt."""
        met = {"answer" if column == ANSWER_LIST else column for column in seen}
        for ours in self.given.keys() - met:
            raise UserError(
                f"--columns names {self.given[ours]!r}, but {name} has no such column. "
                "Check its spelling."
            )


def is_question(columns: Iterable[str | None]) -> bool:
    """Whether a record with these of our columns is a question."""
    return {"passage", "question"} <= set(columns)


def is_article(columns: Iterable[str | None]) -> bool:
    """Whether a record with these of our columns is text to make questions of."""
    names = set(columns)
    return "article" in names and names.isdisjoint({"question", "answer", ANSWER_LIST})


def suggests_questions(name: str) -> bool:
    """Whether the name of a column or a file has a word such as "query" or "answers"."""
    return bool(_ABOUT_QUESTIONS.search(plain_name(name)))


def plain_name(name: str) -> str:
    """A column's name in lower case, with single spaces and no byte-order mark."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("\ufeff", "").split())


def _listed(names: list[str]) -> str:
    return ", ".join(repr(name[:30]) for name in names[:12] if name.strip()) or "empty values"
