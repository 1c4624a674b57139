"""Renders results as a self-contained page and as CSV."""

from collections.abc import Iterable, Mapping
from typing import Any

import jinja2
import pandas as pd

from mcmemnet.records.spreadsheet import as_text

PAGE = "report.html"


def as_page(template: str, **values: Any) -> str:
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("mcmemnet.experiments", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return pages.get_template(template).render(**values)


def as_csv(rows: Iterable[Mapping[str, Any]]) -> str:
    """Returns "" if there are no rows."""
    table = pd.DataFrame([{k: _cell(v) for k, v in row.items()} for row in rows], dtype=object)
    return "" if table.empty else table.to_csv(index=False, lineterminator="\n")


def _cell(value: Any) -> Any:
    if isinstance(value, float):
        return float(f"{value:.5g}")
    return as_text(value) if isinstance(value, str) else value
