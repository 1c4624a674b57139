"""Files of any kind to `Document` records, with a reason for each file that gives none."""

import pkgutil
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mcmemnet.documents.kinds import reader_version
    from mcmemnet.documents.listing import Listed, list_files
    from mcmemnet.documents.reading import read_documents

__all__ = ["Listed", "list_files", "read_documents", "reader_version"]
_HOMES = {
    "Listed": "listing",
    "list_files": "listing",
    "read_documents": "reading",
    "reader_version": "kinds",
}


def __getattr__(name: str) -> Any:
    """Imports a name when it is first used, since the process that reads files uses none."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return pkgutil.resolve_name(f"{__name__}.{_HOMES[name]}:{name}")
