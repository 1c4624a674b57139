"""Writes results as a self-contained page and as CSV."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from mcmemnet.core import files

PAGE = "report.html"


def write_page(folder: Path, template: str, **values: Any) -> Path:
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("mcmemnet.experiments", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    files.write_text(folder / PAGE, pages.get_template(template).render(**values))
    return folder / PAGE


def write_csv(path: Path, rows: Iterable[Mapping[str, Any]]) -> None:
    """Writes the rows, or if there are none removes the file that an earlier report left."""
    table = pd.DataFrame([{k: _cell(v) for k, v in row.items()} for row in rows], dtype=object)
    if table.empty:
        files.remove(path)
    else:
        files.write_text(path, table.to_csv(index=False, lineterminator="\n"))


def _cell(value: Any) -> Any:
    if isinstance(value, float):
        return float(f"{value:.5g}")
    # A spreadsheet would run a label that looks like a formula.
    formula = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{value}" if formula else value
