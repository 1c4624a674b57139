"""Measures whether the cell that a question asks for has the right row label and headers.

python -m benchmarks.table_cells --set=real-tables/report-tables --split=validation

Each web page of the set is read as it is, and written again as each other --kind. Its table marks
no header, so what is right comes from the page's own cells and from the question. A cell with the
answer's words is right if:

- its label is the first cell of its row;
- its headers hold every cell of its column above the table's first value, and no figure. A value
  is a figure, or a sign that there is none, such as a dash;
- where the question names years that head the table, its label, section or headers have one. That
  isn't asked of a column that compares the years, such as the table's only "Change".

`--show` prints the misses.
"""

import csv
import dataclasses
import html
import re
import subprocess
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import docx
import lxml.html
from reportlab.lib.enums import TA_RIGHT
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from launch import _command
from mcmemnet.core.document import Cell, Document
from mcmemnet.core.options import Options, option
from mcmemnet.documents import Listed, list_files, read_documents

_LABELS_WIDTH, _FIGURES_WIDTH = 160, 340
_YEAR = re.compile(r"(?<![\d,.])(?:19|20)\d\d(?![\d]|[,.]\d)")
_FIGURE = re.compile(r"[-−–(+$€£ ]*(?!(?:19|20)\d\d\b)\d[\d,.]*[ )%]*")
_NO_FIGURE = re.compile(r"(?i)[$€£ ]*(?:[-–—]+|none|nil|n/a)")
_COMPARES = re.compile(r"(?i)\b(?:change|variance|increase|decrease|growth)\b")


class Page(NamedTuple):
    """The paragraphs above a table, its rows, and the paragraphs below it."""

    above: list[str]
    rows: list[list[str]]
    below: list[str]


def _word(page: Page, path: Path) -> None:
    document = docx.Document()
    for text in page.above:
        document.add_paragraph(text)
    table = document.add_table(0, max(map(len, page.rows)))
    for row in page.rows:
        for cell, text in zip(table.add_row().cells, row, strict=False):
            cell.text = text
    for text in page.below:
        document.add_paragraph(text)
    document.save(str(path))


def _pdf(page: Page, path: Path) -> None:
    """Wrapped cells with no rules between them, and figures set to the right, as in a report."""
    prose, label = ParagraphStyle("prose", spaceAfter=6), ParagraphStyle("label", fontSize=8)
    figure = ParagraphStyle("figure", label, alignment=TA_RIGHT)
    count = max(map(len, page.rows))
    cells = [
        [Paragraph(html.escape(text), figure if at else label) for at, text in enumerate(row)]
        for row in page.rows
    ]
    table = Table(cells, [_LABELS_WIDTH] + [_FIGURES_WIDTH / (count - 1)] * (count - 1))
    above, below = (
        [Paragraph(html.escape(text), prose) for text in texts]
        for texts in (page.above, page.below)
    )
    SimpleDocTemplate(str(path), leftMargin=40, rightMargin=40).build([*above, table, *below])


WRITERS: dict[str, Callable[[Page, Path], None]] = {"docx": _word, "pdf": _pdf}


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    set: str = option("", "The folder with documents.tar.xz and the questions.", required=True)
    split: str = option("validation", "validation or test.")
    kind: tuple[str, ...] = option(("html", *WRITERS), "A file's ending. May be repeated.")
    libreoffice: bool = option(False, "The PDFs are the Word files, as LibreOffice exports them.")
    show: bool = option(False, "Print each miss.")


def main(flags: Flags) -> None:
    with Path(flags.set, f"{flags.split}.csv").open(encoding="utf-8", newline="") as file:
        questions = list(csv.DictReader(file))
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(Path(flags.set, "documents.tar.xz")) as archive:
            archive.extractall(folder, filter="data")
        if flags.libreoffice:
            _export({Path(folder, asked["document"]) for asked in questions}, Path(folder))
        for kind in flags.kind:
            right = 0
            for asked in questions:
                source = Path(folder, asked["document"])
                page, path = _page(source), source.with_suffix(f".{kind}")
                if not path.exists():
                    WRITERS[kind](page, path)
                document = _read(path)
                cells = [
                    cell
                    for cell in document.cells()
                    if _bare(asked["answer"]) in _bare(document.text[cell.start : cell.end])
                ]
                if any(_is_right(cell, document, page, asked["question"]) for cell in cells):
                    right += 1
                elif flags.show:
                    print(path.name, asked["question"], asked["answer"], *cells[:2], sep="\n  ")
            print(f"{kind}: {right} of {len(questions)}, {100 * right / len(questions):.1f}%")


def _export(sources: set[Path], folder: Path) -> None:
    for source in sources:
        _word(_page(source), source.with_suffix(".docx"))
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", str(folder)]
    subprocess.run([*command, *folder.glob("*.docx")], check=True, capture_output=True)


def _page(path: Path) -> Page:
    table = lxml.html.parse(path).find(".//table")
    return Page(
        [each.text_content() for each in table.itersiblings(preceding=True)][::-1],
        [[cell.text_content() for cell in row] for row in table.iter("tr")],
        [each.text_content() for each in table.itersiblings()],
    )


def _read(path: Path) -> Document:
    [listed] = list_files(path)
    found = read_documents(listed) if isinstance(listed, Listed) else ()
    return next((each for each in found if isinstance(each, Document)), Document(path.name, ()))


def _bare(text: str) -> str:
    return re.sub(r"[\s$€£:]", "", text)


def _is_right(cell: Cell, document: Document, page: Page, question: str) -> bool:
    top = page.rows[: next((at for at, row in enumerate(page.rows) if _has_values(row)), 1)]
    known = " ".join([*cell.headers, cell.units])
    years = set(_YEAR.findall(question)) & set(_YEAR.findall(" ".join(map(" ".join, top))))
    has_year = not years or years & set(_YEAR.findall(f"{known} {cell.label} {cell.section}"))
    if any(map(_FIGURE.fullmatch, cell.headers)):
        return False
    return any(
        _bare(row[0]) == _bare(cell.label)
        and (has_year or _compares_years(top, column))
        and all(_bare(above[column]).strip("()") in _bare(known) for above in top)
        for row, column in _places(page, document.text[cell.start : cell.end])
    )


def _has_values(row: list[str]) -> bool:
    cells = [cell.strip() for cell in row[1:] if cell.strip()]
    return any(map(_FIGURE.fullmatch, cells)) or (
        bool(cells) and all(map(_NO_FIGURE.fullmatch, cells))
    )


def _compares_years(top: list[list[str]], column: int) -> bool:
    """A "Change" that comes once for each year belongs to that year, and so doesn't count."""
    return any(_COMPARES.search(row[column]) and row.count(row[column]) == 1 for row in top)


def _places(page: Page, text: str) -> Iterator[tuple[list[str], int]]:
    for row in page.rows:
        yield from ((row, at) for at, own in enumerate(row) if _bare(own) == _bare(text))


if __name__ == "__main__":
    _command.run(main, Flags)
