"""The text of shapes, their tables, charts and diagrams, which all three programs store alike."""

import re
from collections.abc import Iterator
from typing import Any

from mcmemnet.documents import counting, symbols
from mcmemnet.documents.grid import RawCell, RawRow
from mcmemnet.documents.line_breaks import BULLET
from mcmemnet.documents.office import equations, number_formats
from mcmemnet.documents.office.package import Package, R, is_true, local_name
from mcmemnet.documents.outline import Outline

A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
_C = "{http://schemas.openxmlformats.org/drawingml/2006/chart}"
_DIAGRAM = "{http://schemas.openxmlformats.org/drawingml/2006/diagram}"
LINKED = (f"{_C}chart", f"{_DIAGRAM}relIds")
"""The elements that stand for a chart and for a diagram, each of which is a part of its own."""
_NUMBER_STYLE = re.compile(r"(alpha|roman)?(Uc)?.*?(ParenBoth|ParenR|Period|)$")
_AROUND_NUMBER = {"ParenBoth": "({})", "ParenR": "{})", "Period": "{}.", "": "{}"}
_WIDEST_SPAN = 1_000


def paragraphs(body: Any) -> Iterator[str]:
    """Yields the paragraphs of a shape or a cell, each after the number that it shows."""
    counts: dict[int, tuple[tuple[str, str], int]] = {}  # By level: its style and start, its count.
    is_cell = body.tag == f"{A}tc"
    for paragraph in body.iter(f"{A}p"):
        text = symbols.level("".join(map(_run, paragraph)))
        if not text.strip():
            continue
        settings = paragraph.find(f"{A}pPr")
        level = 0 if settings is None else int(settings.get("lvl", 0))
        numbered = paragraph.find(f"{A}pPr/{A}buAutoNum")
        if numbered is None and paragraph.find(f"{A}pPr/{A}buNone") is None:
            numbered = body.find(f".//{A}lstStyle/{A}lvl{level + 1}pPr/{A}buAutoNum")
        before = counts.get(level)
        counts = {above: count for above, count in counts.items() if above < level}
        if numbered is not None:
            style = (numbered.get("type", "arabicPeriod"), numbered.get("startAt", "1"))
            number = before[1] + 1 if before and before[0] == style else int(style[1])
            counts[level] = (style, number)
            text = f"{_label(number, style[0])} {text}"
        elif is_cell and paragraph.find(f"{A}pPr/{A}buChar") is not None:
            text = f"{BULLET} {text}"
        yield text


def rows_of(table: Any) -> list[RawRow]:
    settings = table.find(f"{A}tblPr")
    has_header = settings is not None and is_true(settings.get("firstRow"))
    rows = []
    for number, row in enumerate(table.iterchildren(f"{A}tr")):
        cells = [
            RawCell("\n".join(paragraphs(cell)), _span(cell, "gridSpan"), _span(cell, "rowSpan"))
            for cell in row.iterchildren(f"{A}tc")
            if not is_true(cell.get("hMerge")) and not is_true(cell.get("vMerge"))
        ]
        rows.append(RawRow(cells, has_header and not number, is_bold(row)))
    return rows


def is_bold(element: Any) -> bool:
    return all(run.find(f"{A}rPr[@b='1']") is not None for run in element.iter(f"{A}r"))


def add_linked(
    element: Any, package: Package, part: str, outline: Outline, page: int | None = None
) -> None:
    """Adds one of the `LINKED`: a diagram's texts, or a chart's title and its values as a table."""
    link = package.links(part).get(element.get(f"{R}id") or element.get(f"{R}dm"))
    if not link:
        return
    root = package.tree(link.part)
    for body in root.iter(f"{_DIAGRAM}t", f"{_C}title"):
        outline.paragraph(" ".join(paragraphs(body)), page)
    columns: dict[int, dict[int, str]] = {}
    labels: dict[int, str] = {}
    names = [""]
    for number, series in enumerate(root.iter(f"{_C}ser"), 1):
        names.append(" ".join(each.text or "" for each in series.iterfind(f"{_C}tx//{_C}v")))
        labels |= _points(series, "cat", "xVal")
        columns[number] = _points(series, "val", "yVal")
    rows = [
        RawRow(
            [labels.get(at, ""), *(column.get(at, "") for column in columns.values())], page=page
        )
        for at in sorted({at for column in columns.values() for at in column})
    ]
    outline.table([RawRow(names, is_header=True, page=page), *rows])


def _points(series: Any, *names: str) -> dict[int, str]:
    """The labels or values of a series by their number, as the chart's sheet shows them."""
    found: dict[int, str] = {}
    for holder in series.iterchildren(*(_C + name for name in names)):
        code = holder.findtext(f".//{_C}formatCode")
        for point in holder.iter(f"{_C}pt"):
            text, at = point.findtext(f"{_C}v") or "", int(point.get("idx", 0))
            if local_name(point.getparent()).startswith("num") and re.fullmatch(
                r"-?\d[\d.]*(E[-+]?\d+)?", text
            ):
                text = number_formats.shown(float(text), point.get("formatCode", code))
            found[at] = f"{text} {found.get(at, '')}".strip()
    return found


def _run(run: Any) -> str:
    name = local_name(run)
    if name == "br":
        return "\n"
    if name not in ("r", "fld"):
        return "".join(map(equations.text_of, run.iter(f"{equations.M}oMath")))
    text, settings = run.findtext(f"{A}t") or "", run.find(f"{A}rPr")
    if run.get("type") == "slidenum":
        return ""
    if settings is None:
        return text
    if settings.get("strike", "noStrike") != "noStrike":
        return ""
    for font in settings.iterchildren(f"{A}sym"):  # It draws only the private characters.
        face = font.get("typeface", "")
        text = "".join(symbols.shown(face, c) if "\uf000" <= c <= "\uf0ff" else c for c in text)
    for font in settings.iterchildren(f"{A}latin"):
        text = symbols.shown(font.get("typeface", ""), text)
    if height := float(settings.get("baseline", "0").rstrip("%")):
        return (symbols.RAISED if height > 0 else symbols.LOWERED) + text + symbols.LEVEL
    return text


def _label(number: int, style: str) -> str:
    found: Any = _NUMBER_STYLE.match(style)
    spell: Any = {"alpha": counting.repeated_letter, "roman": counting.roman}.get(found[1], str)
    return _AROUND_NUMBER[found[3]].format(spell(number).upper() if found[2] else spell(number))


def _span(cell: Any, name: str) -> int:
    return min(max(int(cell.get(name, 1)), 1), _WIDEST_SPAN)
