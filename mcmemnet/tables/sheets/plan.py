"""Decides from a sheet and a column file which columns are filled, and from which examples."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence

from mcmemnet.core.document import Document
from mcmemnet.core.errors import UserError
from mcmemnet.tables.cells import Cell
from mcmemnet.tables.column_reader.learner import Example
from mcmemnet.tables.columns import Column
from mcmemnet.tables.sheets import headers, kinds
from mcmemnet.tables.sheets.column_file import Described
from mcmemnet.tables.sheets.grids import Typed
from mcmemnet.tables.sheets.notices import some
from mcmemnet.tables.sheets.sheet import Sheet, SheetRow
from mcmemnet.tables.sheets.typed_values import at_commas, parts, values_in


@dataclasses.dataclass(frozen=True)
class Plan:
    """What is to be filled.

    Attributes:
        headers: The columns and the user's other ones, in the table's order.
        rows: The sheet's, with each cell under its header as `headers` spells it.
        examples: By the column's name, with at most one for a document.
        remarks: Sentences on how the sheet was understood.
        warnings: Sentences on what couldn't be used.
        is_plain: Whether the columns are just questions, for the span reader to answer.
        earlier: The documents that examples name, and that aren't in the folder.
        checked: The cells of a review, which stand in place of ours, by document and column.
    """

    columns: tuple[Column, ...]
    headers: tuple[str, ...]
    rows: tuple[SheetRow, ...] = ()
    examples: Mapping[str, Sequence[Example]] = dataclasses.field(default_factory=dict)
    remarks: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    is_plain: bool = False
    earlier: Mapping[str, Document] = dataclasses.field(default_factory=dict)
    checked: Mapping[str, Mapping[str, Cell]] = dataclasses.field(default_factory=dict)

    @classmethod
    def of_questions(cls, questions: Sequence[str]) -> "Plan":
        refuse_our_headers(questions)
        return cls(tuple(map(Column, questions)), tuple(questions), is_plain=True)


def make_plan(
    sheet: Sheet | None,
    described: Sequence[Described] | None,
    documents: Mapping[str, Document],
    *,
    more: Sequence[Described] = (),
    empty_means_none: bool = False,
) -> Plan:
    """Returns the plan.

    Args:
        described: The columns. With None they are the sheet's, less those for the user's notes.
        documents: Those that were read, by name.
        more: Further columns, besides either.
        empty_means_none: In a row that a person has worked on, an empty cell says `none`.
    """
    named = {headers.key(one["name"]): one for one in (*more, *(described or ()))}
    refuse_our_headers([one["name"] for one in named.values()])
    sheet = _respelled(sheet or Sheet(""), [one["name"] for one in named.values()])
    own = {
        headers.key(name): {"name": name} for name in sheet.headers if not _is_detail(name, sheet)
    }
    columns, kept, inferred = [], {}, []
    for key, one in (own | named).items():
        if described is not None and key not in named:
            kept[one["name"]] = "it isn't among the columns that you gave"
            continue
        column, samples = _column_of(one, sheet, documents)
        is_wanted = key in named or column.name in sheet.filled_before
        if reason := "" if is_wanted else kinds.why_not_to_fill(column, samples, documents):
            kept[column.name] = reason
            continue
        columns.append(column)
        if "kind" not in one:
            inferred.append(f"{column.name} ({kind_in_words(column)})")
    left = some(f"{name} ({reason})" for name, reason in kept.items())
    if not columns:
        raise UserError(
            f"{sheet.origin} has no column to fill{left and ': '}{left}. Add one, or name them in "
            "a --column_file."
        )
    _refuse_own_details(sheet, columns)
    remarks, warnings = list(sheet.remarks), list(sheet.notices)
    advice = " To say otherwise, give a --column_file." if described is None else ""
    if inferred:
        remarks.append(
            f"The columns were taken for: {', '.join(inferred)}.{'' if kept else advice}"
        )
    if kept:
        is_surprising = kinds.NOT_IN_DOCUMENTS in kept.values()
        (warnings if is_surprising else remarks).append(f"Copied, and not filled: {left}.{advice}")
    rows, on_empty_cells = _with_empty_cells_read(sheet, columns, empty_means_none)
    warnings += on_empty_cells
    examples = {}
    for column in columns:
        examples[column.name] = _examples(column, rows, documents, warnings)
    filled = [column.name for column in columns]
    details = {
        headers.detail_header(column.name, detail)
        for column in columns
        for detail in headers.details_of(column)
    }
    order = [name for name in dict.fromkeys((*sheet.headers, *filled)) if name not in details]
    return Plan(tuple(columns), tuple(order), rows, examples, tuple(remarks), tuple(warnings))


def kind_in_words(column: Column) -> str:
    """Such as "text, several" or "one of lease|licence"."""
    kind = f"one of {'|'.join(column.options)}" if column.kind == "choice" else column.kind
    return kind.replace("yes_no", "yes or no") + (", several" if column.many else "")


def refuse_our_headers(names: Sequence[str]) -> None:
    """Refuses a column's name that the written table needs for itself."""
    keys = set(map(headers.key, names))
    ours = set(
        map(headers.key, (headers.DOCUMENT, headers.ROW_CHECKED, headers.WHY, headers.FINGERPRINTS))
    )
    for name in names:
        detail = headers.as_detail(name)
        if headers.key(name) in ours or (detail and headers.key(detail[0]) in keys):
            raise UserError(f"The table has its own column {name!r}. Give yours another name.")


def _respelled(sheet: Sheet, names: Sequence[str]) -> Sheet:
    """Spells the sheet's headers as the column file does, and its details as we do."""
    spelling = {headers.key(name): name for name in (*sheet.headers, *names)}
    new = {}
    for header in sheet.headers:
        name, detail = headers.as_detail(header) or ("", "")
        base = spelling.get(headers.key(name)) if detail else None
        new[header] = headers.detail_header(base, detail) if base else spelling[headers.key(header)]
    rows = tuple(
        dataclasses.replace(
            row,
            typed={new.get(name, name): cell for name, cell in row.typed.items()},
            guesses={new[name]: text for name, text in row.guesses.items()},
            emptied=frozenset(new[name] for name in row.emptied),
        )
        for row in sheet.rows
    )
    filled_before = frozenset(new[name] for name in sheet.filled_before)
    return dataclasses.replace(
        sheet, headers=tuple(new.values()), rows=rows, filled_before=filled_before
    )


def _is_detail(header: str, sheet: Sheet) -> bool:
    detail = headers.as_detail(header)
    return detail is not None and detail[0] in sheet.headers


def _refuse_own_details(sheet: Sheet, columns: Sequence[Column]) -> None:
    """A person's evidence and pages share our columns, but their `Address (state)` can't."""
    for column in columns:
        for header in (headers.detail_header(column.name, one) for one in ("confidence", "state")):
            texts = {row.typed[header].text for row in sheet.rows if header in row.typed}
            if texts - set(headers.STATES.values()):
                raise UserError(f"The table has its own column {header!r}. Rename yours.")


def _column_of(
    described: Described, sheet: Sheet, documents: Mapping[str, Document]
) -> tuple[Column, list[kinds.Sample]]:
    """Returns a column and the person's cells in it.

    In a table that we wrote, what their cells leave open is taken from what we made of it before.
    """
    name, typed, guessed = described["name"], [], []
    for row in sheet.rows:
        document = row.document if row.document in documents else None
        if name in row.typed:
            typed.append(kinds.Sample(row.typed[name], document))
        elif name in row.guesses:
            guessed.append(kinds.Sample(Typed(row.guesses[name]), document))
    earlier = next((one for one in sheet.described if one["name"] == name), {})
    settled = {field: value for field, value in earlier.items() if value not in ("text", False)}
    column = kinds.column_of(settled | described, typed, documents)
    if guessed and column.kind in ("text", "choice"):
        column = kinds.column_of(settled | described, [*typed, *guessed], documents)
    if "options" in settled and "options" not in described:  # A correction may add one.
        more = (value for values in _values(column, sheet.rows) for value in values or ())
        column = dataclasses.replace(column, options=tuple(dict.fromkeys((*column.options, *more))))
    return column, typed


def _with_empty_cells_read(
    sheet: Sheet, columns: Sequence[Column], as_none: bool
) -> tuple[tuple[SheetRow, ...], list[str]]:
    """Returns the rows, with `none` in their empty cells if asked, or else what those mean."""
    begun = [one for one in columns if any(one.name in row.typed for row in sheet.rows)]
    rows, with_gaps = [], set()
    for row in sheet.rows:
        gaps = set(row.emptied)
        if row.document and any(column.name in row.typed for column in begun):
            gaps |= {column.name for column in begun} - row.typed.keys() - row.guesses.keys()
        with_gaps |= gaps
        nones = dict.fromkeys(gaps, Typed("none")) if as_none else {}
        rows.append(dataclasses.replace(row, typed=row.typed | nones))
    emptied = {name for row in rows for name in row.emptied}
    silent = [
        column.name
        for column in columns
        if column.name in with_gaps
        and not as_none
        and (column.name in emptied or () not in _values(column, rows))
    ]
    notice = (
        f"Rows that you worked on have empty cells under {some(silent)}. An empty cell means "
        '"not checked", so it is filled, and teaches nothing. Where a document doesn\'t say, write '
        "none, or the column may get values that aren't there. If that is what your empty cells "
        "mean, add --empty_means_none."
    )
    return tuple(rows), [notice] * bool(silent)


def _values(column: Column, rows: Sequence[SheetRow]) -> Iterator[tuple[str, ...] | None]:
    return (values_in(row.typed.get(column.name, Typed()).text, column) for row in rows)


def _examples(
    column: Column, rows: Sequence[SheetRow], documents: Mapping[str, Document], warnings: list[str]
) -> list[Example]:
    examples: dict[str, Example] = {}
    at_odds, undecided = [], []
    typed = [row for row in rows if column.name in row.typed and row.document in documents]
    samples = [kinds.Sample(row.typed[column.name], row.document) for row in typed]
    by_commas = column.kind == "text" and column.many and kinds.uses_commas(samples, documents)
    for row, values in zip(rows, _values(column, rows), strict=True):
        if row.document not in documents or row.document is None:
            continue
        if values is None:
            if not row.typed.get(column.name, Typed()).is_empty:
                undecided.append(f"{row.typed[column.name].text.strip()!r} in row {row.number}")
            continue
        if by_commas:
            values = tuple(piece for value in values for piece in at_commas(value))
        quotes = row.typed.get(headers.detail_header(column.name, "evidence"), Typed()).text
        example = Example(row.document, values, tuple(parts(quotes, at_semicolons=False)))
        if examples.setdefault(row.document, example).values != values:
            at_odds.append(row.document)
    if undecided:
        warnings.append(f"{column.name}: left as it is, and not an example: {some(undecided)}.")
    if at_odds:
        warnings.append(
            f"{column.name}: two rows disagree about {some(at_odds)}, and the first counts. "
            "For several values, put each on its own line of one cell."
        )
    return sorted(examples.values(), key=lambda example: example.document)
