"""Turns checked cells into what the column reader learns from, here or in `ask --each`."""

from mcmemnet.core.document import Document
from mcmemnet.core.errors import UserError
from mcmemnet.review.contents import Check, Contents, Reason, StoredColumn
from mcmemnet.review.rows import Moment, Rows
from mcmemnet.review.store import Store
from mcmemnet.tables.column_reader.learner import Example
from mcmemnet.tables.folder import FolderDocuments
from mcmemnet.tables.sheets.notices import counted
from mcmemnet.tables.sheets.plan import Plan

_JUDGED = ("choice", "yes_no")


def examples_of(
    moment: Moment, stored: StoredColumn, with_audited: bool = False
) -> tuple[list[Example], dict[str, Document]]:
    """Returns a column's examples, and by name those of their documents that aren't in the folder.

    Args:
        with_audited: Whether to learn even from the cells that the audit keeps apart.
    """
    rows, contents = moment
    examples, earlier = [], {}
    for content, check in contents.standing(stored.id).items():
        name = rows.readable.get(content)
        if name and check.reason == Reason.RANDOM and not with_audited:
            continue
        if not name and content in contents.texts:
            name = f"{contents.texts[content].name} (as it was checked, {content[:8]})"
            earlier[name] = contents.texts[content]
        if name:
            examples.append(_example(name, check, stored))
    return sorted(examples, key=lambda example: example.document), earlier


def plan_of_review(store: Store, documents: FolderDocuments) -> Plan:
    """The review's columns, to be learned from all its checks and filled for any folder."""
    contents = store.contents()
    if not store.path.exists():
        raise UserError(
            f"There is no review {store.path}. `mcmemnet serve` says where it keeps one."
        )
    if not contents.columns:
        raise UserError(f"{store.path} holds no column. Add some in the page of `mcmemnet serve`.")
    moment = Moment(Rows(documents, contents), contents)
    examples: dict[str, list[Example]] = {}
    earlier: dict[str, Document] = {}
    for stored in contents.columns:
        examples[stored.column.name], its = examples_of(moment, stored, with_audited=True)
        earlier |= its
    checked = {
        row.name: cells
        for row in moment.rows.all
        if (
            cells := {
                stored.column.name: cell
                for stored in contents.columns
                if (cell := moment.rows.checked_cell(row, stored.id, contents))
            }
        )
    }
    columns = tuple(stored.column for stored in contents.columns)
    return Plan(
        columns,
        headers=tuple(examples),
        examples=examples,
        earlier=earlier,
        checked=checked,
        remarks=(f"Learning from {counted(_count(contents), 'checked cell')} in {store.path}.",),
        warnings=_on_changed_documents(moment),
    )


def _example(name: str, check: Check, stored: StoredColumn) -> Example:
    values = check.values or ()
    spans = [
        (one.start, one.end) for one in values if one.start is not None and one.end is not None
    ]
    is_judged = stored.column.kind in _JUDGED  # Only its place says what it rests on.
    is_pointed = (check.pointed or is_judged) and len(spans) == len(values)
    return Example(
        name, tuple(one.text for one in values), spans=tuple(spans if is_pointed else ())
    )


def _count(contents: Contents) -> int:
    return sum(len(contents.standing(stored.id)) for stored in contents.columns)


def _on_changed_documents(moment: Moment) -> tuple[str, ...]:
    rows, contents = moment
    names = {row.name for one in contents.columns for row in rows.flagged(one.id, contents)}
    if not names:
        return ()
    return (
        f"Documents have changed since they were checked: {len(names):,}, first {min(names)}. "
        "Their cells keep your values, and are marked for checking.",
    )
