"""The report's verdicts, tables and figure as Markdown, for a manual or a paper's draft."""

import re
from collections.abc import Iterable, Iterator, Sequence

from mcmemnet.experiments.paper.claims import Claim
from mcmemnet.experiments.paper.table import Cell, Table

_KEY = (
    "Accuracies are percentages: the mean over seeds, and in parentheses a 95% interval. The "
    "paper's figures are in italics, and † marks one from another corpus."
)


def as_markdown(
    remarks: Sequence[str], claims: Sequence[Claim], tables: Sequence[Table], figure: str
) -> str:
    """`figure` is the name of the image's file, or "" if there is none."""
    parts = [*map(_text, remarks), _KEY]
    if claims:
        heads = ["Claim", "Compares", "Data", "Difference", "p", "Holm", "Paper", "Verdict"]
        parts += ["## What holds", _grid([heads, *map(_claim, claims)])]
    for table in (table for table in tables if table.cells):
        notes = "\n".join(f"- {_text(note)}" for note in table.notes)
        parts += [f"## {table.title}", _grid(_lines(table)), notes]
    if figure:
        parts += ["## Figure 1", f"![Training error with and without the curriculum]({figure})"]
    return "\n\n".join(parts) + "\n"


def _claim(claim: Claim) -> list[str]:
    return [
        *map(_text, (claim.claim, claim.compares, claim.data)),
        f"{claim.difference:+.1f} ({claim.low:+.1f} to {claim.high:+.1f})",
        *("< 0.001" if p < 0.001 else f"{p:.3f}" for p in (claim.p_value, claim.holm)),
        _paper(claim.paper, "+.2f", claim.same_corpus),
        f"**{claim.verdict}.** {claim.remark}".strip(),
    ]


def _lines(table: Table) -> Iterator[list[str]]:
    columns = [(data, column) for data, names in table.groups.items() for column in names]
    if len(table.groups) == 1:
        heads = [*table.groups, *(column for _, column in columns)]
    elif len(table.groups) == len(columns):
        heads = ["", *table.groups]
    else:
        heads = ["", *map(": ".join, columns)]
    yield list(map(_text, heads))
    above = ""
    for row, part in table.rows.items():
        if part != above:
            yield [f"**{part}**", *[""] * len(columns)]
            above = part
        yield [_text(row), *(_cell(table.at(row, *column)) for column in columns)]


def _cell(cell: Cell | None) -> str:
    if cell is None:
        return "–"
    if cell.low is None:
        return f"{cell.value:,} {_paper(cell.paper, ',', cell.same_corpus)}".strip()
    paper = _paper(cell.paper, ".2f", cell.same_corpus)
    parts = [f"{cell.value:.1f} ({cell.low:.1f}–{cell.high:.1f}) {paper}".strip()]
    if cell.seeds and cell.missing_seeds:
        parts.append(f"{cell.seeds} of {cell.seeds + cell.missing_seeds} seeds")
    if cell.control is not None:
        parts.append(f"random vectors {cell.control:.1f}")
    return "; ".join(parts)


def _paper(value: float | None, style: str, same_corpus: bool) -> str:
    return "" if value is None else f"*{value:{style}}*{'' if same_corpus else '†'}"


def _grid(lines: Iterable[list[str]]) -> str:
    head, *body = lines
    return "\n".join(f"| {' | '.join(line)} |" for line in [head, ["---"] * len(head), *body])


def _text(text: str) -> str:
    """Keeps a user's label from becoming markup, or another column."""
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", " ".join(text.split()))
