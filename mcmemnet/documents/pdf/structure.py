"""What PDFium doesn't say of a file: it shows a damaged page as blank, or as far as it got."""

import io
import re
from typing import Any, NamedTuple

import pikepdf

_LAST_OPERATOR = re.compile(rb"\b(?:Q|EMC|ET|Do|[Sf])\s*$")
"""What a page's content mostly ends with."""


class Structure(NamedTuple):
    """How a file is built.

    Attributes:
        damaged: The pages whose content is missing or can't be unpacked, counted from 1.
        has_layers: Whether parts of pages can be turned off.
        is_portfolio: Whether its pages are only the cover of other files.
        is_dynamic_form: Whether they only stand in for a form that a viewer is to lay out.
    """

    damaged: frozenset[int] = frozenset()
    has_layers: bool = True
    is_portfolio: bool = False
    is_dynamic_form: bool = False


def read(content: bytes) -> Structure:
    try:
        with pikepdf.open(io.BytesIO(content), inherit_page_attributes=False) as file:
            unpacks = _Unpacker(file).unpacks
            pages = enumerate(file.pages, 1)
            return Structure(
                frozenset(n for n, page in pages if not all(map(unpacks, _streams(page.obj)))),
                has_layers="/OCProperties" in file.Root,
                is_portfolio="/Collection" in file.Root,
                is_dynamic_form=file.Root.get("/NeedsRendering") is True,
            )
    except (pikepdf.PdfError, pikepdf.PasswordError, RuntimeError):
        return Structure()  # PDFium has opened it, and is the judge.


def _streams(page: Any) -> list[Any]:
    """Returns what holds a page's content. None stands for an object that is lost."""
    contents, resources = page.get("/Contents"), page.get("/Resources")
    if contents is None:  # A page that was blank from the start has no fonts or pictures either.
        has_resources = isinstance(resources, pikepdf.Dictionary)
        return [None] if has_resources and {"/Font", "/XObject"} & resources.keys() else []
    return [*(contents if isinstance(contents, pikepdf.Array) else [contents]), *_groups(page)]


def _groups(owner: Any) -> list[Any]:
    """The groups of text and shapes that a page may draw by name."""
    resources = owner.get("/Resources")
    named = resources.get("/XObject") if isinstance(resources, pikepdf.Dictionary) else None
    found = named.values() if isinstance(named, pikepdf.Dictionary) else ()
    return [e for e in found if isinstance(e, pikepdf.Stream) and e.get("/Subtype") == "/Form"]


class _Unpacker:
    """Tries each stream once, since all pages may share one."""

    def __init__(self, file: pikepdf.Pdf) -> None:
        self._file = file
        self._tried: dict[tuple[int, int], bool] = {}

    def unpacks(self, stream: Any) -> bool:
        if not isinstance(stream, pikepdf.Stream):
            return False
        if stream.objgen not in self._tried:
            self._tried[stream.objgen] = self._is_whole(stream)
        return self._tried[stream.objgen]

    def _is_whole(self, stream: pikepdf.Stream) -> bool:
        self._file.get_warnings()  # This clears them.
        try:
            content = stream.read_bytes()
        except (pikepdf.PdfError, pikepdf.DataDecodingError, RuntimeError):
            return False
        # A stream that ends early gets only a warning, as does one that lacks just its checksum.
        return not self._file.get_warnings() or bool(_LAST_OPERATOR.search(content[-20:]))
