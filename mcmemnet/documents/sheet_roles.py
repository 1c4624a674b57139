"""Tells a spreadsheet that is a document from one of articles, of questions or of answers."""

import io
import itertools
import re
import warnings
from collections.abc import Iterator

from mcmemnet.documents import kinds, separated
from mcmemnet.documents.outline import Unreadable
from mcmemnet.files.lines import read_lines
from mcmemnet.files.walk import Member
from mcmemnet.records import table
from mcmemnet.records.columns import Columns, is_article, is_question, plain_name

_OURS = "mcmemnet wrote it"
_QUESTIONS = "it holds questions, not articles"
_COLUMNS = "it lists the columns of a table to fill"
_ANSWERS = "it holds answers about documents"
ABOUT_DOCUMENTS = (_OURS, _QUESTIONS, _COLUMNS, _ANSWERS)
"""How the reasons begin for a sheet that is about the documents, and isn't one of them."""

_ROWS_SEEN = 2 * table.TITLE_LINES
_COLUMNS_SEEN = 200
_PROSE = re.compile(r"(?:\S+\s+){7}\S|[^\W\d]{2}[.!?]\s*$")
_FILE_NAME = re.compile(r"\w\.[A-Za-z]{2,5}(?:/|$)")
_OF_FILES = {"document", "file", "filename", "file name"}
_OF_A_COLUMN_FILE = {"name", "question", "kind", "many", "options"}
_OF_QUESTIONS = {
    "document",
    "id",
    "question",
    "questions",
    "answer",
    "answers",
    "category",
    "split",
}


def holds_articles(kind: kinds.Kind, member: Member) -> bool:
    """Whether each row of a spreadsheet is a document. If not, the whole of it is one.

    Raises:
        Unreadable: If it is about the documents, and would give away answers as their text.
    """
    found = False
    for rows in _tops(member) if kind is kinds.EXCEL else [_top(member)]:
        widest = max(map(_count_filled, rows), default=0)
        for at, row in enumerate(rows[: table.TITLE_LINES + 1]):
            _refuse_our_own(row, rows[at + 1 :], widest)
            found |= _heads_articles(row, rows[at + 1 :])
            if _count_filled(row) == widest:
                break
    return found


def _top(member: Member) -> list[list[str]]:
    text = "".join(itertools.islice(read_lines(member), 10 * _ROWS_SEEN))
    return list(itertools.islice(separated.rows_of(text.replace("\r\n", "\n")), _ROWS_SEEN))


def _tops(member: Member) -> Iterator[list[list[str]]]:
    """Yields each sheet's first rows. Damage is left for the reader of the whole file to name."""
    import openpyxl  # Takes a while, so only when needed.

    content, tops = io.BytesIO(member.open().read()), []
    try:
        with warnings.catch_warnings(action="ignore"):  # Of styles that it doesn't know.
            book = openpyxl.load_workbook(content, read_only=True, data_only=True, keep_links=False)
            for sheet in book.worksheets:
                rows = sheet.iter_rows(max_row=_ROWS_SEEN, max_col=_COLUMNS_SEEN, values_only=True)
                tops.append([["" if cell is None else str(cell) for cell in row] for row in rows])
    except Exception:  # Damage surfaces as almost any kind of error.
        return
    yield from tops


def _count_filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _below(rows: list[list[str]], column: int) -> list[str]:
    return [row[column] for row in rows if column < len(row) and row[column].strip()]


def _refuse_our_own(header: list[str], rows: list[list[str]], widest: int) -> None:
    listed = [plain_name(name[:100]) for name in header]
    names = set(listed) - {""}
    has_confidence = any(name.endswith(" (confidence)") for name in names)
    if has_confidence or {"answer", "confidence"} <= names:
        raise Unreadable(_OURS)
    if is_question(Columns().translate(listed)):
        raise Unreadable(_QUESTIONS)
    if len(names) < widest:
        return
    if names <= _OF_A_COLUMN_FILE and "name" in names and names & {"question", "kind"}:
        raise Unreadable(_COLUMNS)
    if names <= _OF_QUESTIONS and names & {"question", "questions"}:
        raise Unreadable(f"{_QUESTIONS}. To ask it too, rename its column `question`")
    for name in () if is_article(Columns().translate(listed)) else sorted(names & _OF_FILES):
        files = _below(rows, listed.index(name))
        if sum(bool(_FILE_NAME.search(file)) for file in files) > len(files) / 2:
            raise Unreadable(f"{_ANSWERS}. To ask it too, rename its column `{name}`")


def _heads_articles(header: list[str], rows: list[list[str]]) -> bool:
    """A price list also has a column named "Article", but no prose in it."""
    ours = Columns().translate(name[:100] for name in header)
    if not is_article(ours):
        return False
    has_others = any(name.strip() and not our for name, our in zip(header, ours, strict=True))
    return not has_others or any(map(_PROSE.search, _below(rows, ours.index("article"))))
