"""Takes the README's picture: the demo's invented leases as PDFs, begun from the demo's sheet.

python -m benchmarks.review_picture --folder=runs/picture

First it checks a few cells as "Check next" offers them, by the values in examples/checked.csv.
"""

import base64
import csv
import dataclasses
import io
from collections.abc import Mapping
from pathlib import Path
from xml.sax.saxutils import escape

from PIL import Image
from reportlab.lib.pagesizes import A5
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Paragraph, SimpleDocTemplate

from benchmarks._review import chromium, serving, until_filled
from benchmarks._server import TOKEN, Client
from launch import _command
from mcmemnet.core.options import Options, option
from mcmemnet.reading.reader import SpanReader
from mcmemnet.search.index import Index

_ROOT = Path(__file__).parents[1]
_BODY = ParagraphStyle("body", fontName="Times-Roman", fontSize=10.5, leading=14, spaceAfter=8)
_TITLE = ParagraphStyle("title", _BODY, fontName="Times-Bold", alignment=1, spaceAfter=12)
_WIDTHS = {"Pets allowed": 150}


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    folder: str = option("", "For the PDFs and the caches.", required=True)
    checks: int = option(7, "How many cells to check first.", least=0)
    document: str = option("ivy-mews-6.pdf", "The row that is selected.")
    column: str = option("Monthly rent", "The column that is selected.", text=True)


def write_pdf(text: str, path: Path) -> None:
    paragraphs = [
        Paragraph(escape(one).replace("\n", "<br/>"), _TITLE if one.isupper() else _BODY)
        for one in text.strip().split("\n\n")
    ]
    margins = dict.fromkeys(("leftMargin", "rightMargin", "topMargin", "bottomMargin"), 36)
    SimpleDocTemplate(str(path), pagesize=A5, invariant=True, **margins).build(paragraphs)


def check_next(client: Client, names: Mapping[str, str]) -> None:
    """Corrects or accepts the cell that is offered. `names` has each column's, by its id."""
    with (_ROOT / "examples/checked.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {Path(row["document"]).stem: row for row in csv.DictReader(file)}
    cell = client.send("POST", "table/next", {})["cell"]
    right = rows[Path(cell["document"]).stem][names[cell["column"]]]
    at = {"document": cell["document"], "column": cell["column"], "as_offered": True}
    client.send("PUT", "table/cell", at | {"values": [{"text": right}]})
    until_filled(client)


def main(flags: Flags) -> None:
    folder, data_dir = Path(flags.folder, "leases"), Path(flags.folder, "cache")
    folder.mkdir(parents=True, exist_ok=True)
    for lease in (_ROOT / "examples/leases").iterdir():
        write_pdf(lease.read_text("utf-8"), folder / f"{lease.stem}.pdf")
    sheet = base64.b64encode((_ROOT / "examples/begun.csv").read_bytes()).decode()
    with (
        serving(Index(folder, data_dir), data_dir, SpanReader.pretrained()) as client,
        chromium() as browser,
    ):
        client.send("POST", "table/upload", {"name": "begun.csv", "content": sheet})
        until_filled(client)
        ids = {one["name"]: one["id"] for one in client.send("GET", "table")["columns"]}
        for _ in range(flags.checks):
            check_next(client, {id: name for name, id in ids.items()})
        page = browser.new_page(viewport={"width": 1450, "height": 720}, device_scale_factor=1.5)
        widths = [[ids.get(name, name), width] for name, width in _WIDTHS.items()]
        page.add_init_script(
            f"localStorage.widths = JSON.stringify({widths}); localStorage.side = 504"
        )
        page.goto(
            f"{client.url}?token={TOKEN}&document={flags.document}&column={ids[flags.column]}"
        )
        page.wait_for_selector(".box", timeout=120_000)
        page.locator(".sheet img").first.evaluate("picture => picture.decode()")
        page.locator(".kept").evaluate("place => place.remove()")  # It is this machine's path.
        picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture.quantize(kmeans=1, dither=Image.Dither.NONE).save(
        _ROOT / "docs/images/page.png", optimize=True
    )


if __name__ == "__main__":
    _command.run(main, Flags)
