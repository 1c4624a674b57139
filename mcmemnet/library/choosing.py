"""Finds the documents to which a question is limited."""

import fnmatch

from mcmemnet.core.errors import NotFound, UserError
from mcmemnet.search.snapshot import Snapshot
from mcmemnet.tables.sheets.document_names import DocumentNames
from mcmemnet.tables.sheets.notices import some

_NAMED = 5


def documents_meant(snapshot: Snapshot, typed: str | None) -> tuple[str, ...] | None:
    """Returns the documents that a user means, or None for all if they name none.

    Args:
        typed: A document's name, with or without its folder and ending; a folder or an archive;
            or a pattern such as `leases/*.pdf`, in any letter case.
    """
    if typed is None:
        return None
    if not isinstance(typed, str) or not typed.strip():
        raise UserError("The document must be a name, or a pattern such as leases/*.pdf.")
    if typed in snapshot.stamp_of:
        return (typed,)
    named = DocumentNames(snapshot.names).meant_by(typed)
    if len(named) > 1:
        raise UserError(f"{typed!r} may be {some(named, _NAMED)}. Give its folder and ending too.")
    pattern = typed.strip().replace("\\", "/").removeprefix("./").casefold()
    patterns = (pattern, f"*/{pattern}", f"{pattern.rstrip('/')}/*")
    found = named or [
        name
        for name in snapshot.names
        if any(fnmatch.fnmatchcase(name.casefold(), one) for one in patterns)
    ]
    if not found:
        why = next((file.reason for file in snapshot.unread if file.name == typed), None)
        if why:
            raise NotFound(f"{typed} wasn't read: {why}.")
        raise NotFound(f"No document is named {typed!r}. For a part of a name, write *{typed}*.")
    return tuple(found)
