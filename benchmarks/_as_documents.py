"""Writes passages as PDF, Word and HTML files, with what such files have around their text.

Each line of a passage is a paragraph, and a short first line is the title.
"""

import html
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import docx
import matplotlib
from reportlab.pdfbase import pdfmetrics, ttfonts
from reportlab.pdfgen.canvas import Canvas

HEADER = "Tarn Valley Reading Room: collected papers"
FOOTER = "Printed for members. Ask at the desk before you copy this."
_MENU = ("Home", "Papers", "Authors", "Opening hours", "Contact us")
_WIDTH, _HEIGHT, _MARGIN, _GUTTER = 595, 842, 60, 22
_SIZE, _LEADING = 9.5, 12.5
_BREAK = re.compile(r"(?<=[a-z]{2}[aeiou])(?=[^aeiou\W\d][aeiou][a-z])|(?<=\w-)(?=\w)")
"""Between a vowel and a lone consonant, or after a word's own hyphen."""
_CONTROLS = re.compile("[\0-\x08\x0b-\x1f]")


def write_documents(passages: Mapping[str, str], folder: Path, kind: str) -> list[Path]:
    """Writes a file for each passage.

    Args:
        passages: Their texts, by a file's name without its ending.
        folder: Made if it is missing.
        kind: "pdf", "docx" or "html".
    """
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{name}.{kind}" for name in passages]
    for number, (path, text) in enumerate(zip(paths, passages.values(), strict=True)):
        lines = [line for line in _CONTROLS.sub(" ", text).splitlines() if line.strip()]
        title = lines.pop(0) if len(lines) > 1 and len(lines[0]) <= 200 else ""
        _WRITERS[kind](path, title, lines, number)
    return paths


def _pdf(path: Path, title: str, paragraphs: list[str], number: int) -> None:
    """Every other file has two justified columns. The rest have one, with a ragged edge."""
    for font in {"DejaVuSerif", "DejaVuSerif-Bold"} - set(pdfmetrics.getRegisteredFontNames()):
        file = Path(matplotlib.get_data_path(), "fonts", "ttf", f"{font}.ttf")
        pdfmetrics.registerFont(ttfonts.TTFont(font, file))
    columns = 1 + number % 2
    width = (_WIDTH - 2 * _MARGIN - (columns - 1) * _GUTTER) / columns
    canvas = Canvas(str(path), (_WIDTH, _HEIGHT), invariant=True)
    corners = _columns(canvas, columns, width)
    x, y = next(corners)
    styled = [(title, "DejaVuSerif-Bold", 13.0), *((p, "DejaVuSerif", _SIZE) for p in paragraphs)]
    for text, font, size in styled:
        lines = list(_wrapped(text, font, size, width))
        for at, line in enumerate(lines, 1):
            if y < _MARGIN + _LEADING:
                x, y = next(corners)
            room = width - pdfmetrics.stringWidth(line, font, size)
            stretch = room / max(line.count(" "), 1) if columns > 1 and at < len(lines) else 0
            canvas.setFont(font, size)
            canvas.drawString(x, y, line, wordSpace=stretch)
            y -= _LEADING * size / _SIZE
        y -= _LEADING / 2
    canvas.save()


def _columns(canvas: Canvas, columns: int, width: float) -> Iterator[tuple[float, float]]:
    """Yields where each column starts, and turns the page when it is full."""
    while True:
        canvas.setFont("DejaVuSerif", 8)
        canvas.drawString(_MARGIN, _HEIGHT - 40, HEADER)
        canvas.drawString(_MARGIN, 36, FOOTER)
        canvas.drawRightString(_WIDTH - _MARGIN, 36, f"Page {canvas.getPageNumber()}")
        for column in range(columns):
            yield _MARGIN + column * (width + _GUTTER), _HEIGHT - _MARGIN - _LEADING
        canvas.showPage()


def _wrapped(text: str, font: str, size: float, width: float) -> Iterator[str]:
    line, room = "", width
    for word in text.split():
        length = pdfmetrics.stringWidth(word, font, size)
        if line and length > room:
            for cut in reversed([match.start() for match in _BREAK.finditer(word)]):
                start = word[:cut].removesuffix("-") + "-"
                if pdfmetrics.stringWidth(start, font, size) <= room:
                    line, word = line + start, word[cut:]
                    break
            yield line.rstrip()
            line, room = "", width
        line += f"{word} "
        room -= pdfmetrics.stringWidth(f"{word} ", font, size)
    if line:
        yield line.rstrip()


def _word(path: Path, title: str, paragraphs: list[str], number: int) -> None:
    """A paragraph is in several runs, cut inside words, as editing leaves it."""
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = HEADER
    document.sections[0].footer.paragraphs[0].text = FOOTER
    document.add_heading(title, 1)
    for text in paragraphs:
        paragraph = document.add_paragraph()
        for at in range(0, len(text), 300):
            paragraph.add_run(text[at : at + 300]).italic = at % 900 == 600
    document.save(str(path))


def _web_page(path: Path, title: str, paragraphs: list[str], number: int) -> None:
    """Every other page marks its parts by tags. The rest have only `div`s."""
    links = "".join(f'<li><a href="/{at}">{name}</a></li>' for at, name in enumerate(_MENU))
    menu, footer = f"<ul>{links}</ul>", f"<p>{FOOTER}</p>"
    text = f"<h1>{html.escape(title)}</h1>\n" + "\n".join(
        "<p>" + re.sub(r"(.{70,}?) ", "\\1\n", html.escape(each)) + "</p>" for each in paragraphs
    )
    body = (
        f'<div id="top">{menu}</div><div>{text}</div><div class="footer">{footer}</div>'
        if number % 2
        else f"<header>{HEADER}<nav>{menu}</nav></header><main>{text}</main>"
        f"<footer>{footer}</footer>"
    )
    path.write_text(
        f'<!DOCTYPE html><html><head><meta charset="utf-8"><title>{HEADER}</title>'
        "<style>p { margin: 1em }</style><script>var visits = 0;</script></head>"
        f'<body><div class="cookie-banner">This site keeps one cookie.</div>{body}</body></html>',
        encoding="utf-8",
    )


_WRITERS: dict[str, Callable[[Path, str, list[str], int], None]] = {
    "pdf": _pdf,
    "docx": _word,
    "html": _web_page,
}
