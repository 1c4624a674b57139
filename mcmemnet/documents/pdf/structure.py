"""What PDFium doesn't say of a file: it shows a damaged page as blank, or as far as it got."""

import io
from typing import Any, NamedTuple

import pikepdf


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
            checked: dict[tuple[int, int], bool] = {}
            pages = enumerate(file.pages, 1)
            return Structure(
                frozenset(number for number, page in pages if not _is_whole(page.obj, checked)),
                has_layers="/OCProperties" in file.Root,
                is_portfolio="/Collection" in file.Root,
                is_dynamic_form=file.Root.get("/NeedsRendering") is True,
            )
    except (pikepdf.PdfError, pikepdf.PasswordError, RuntimeError):
        return Structure()  # PDFium has opened it, and is the judge.


def _is_whole(page: Any, checked: dict[tuple[int, int], bool]) -> bool:
    contents = page.get("/Contents")
    if contents is None:  # Either there never was any, or the object that it names is lost.
        return b"/Contents" not in page.unparse(resolved=True)
    streams = list(contents) if isinstance(contents, pikepdf.Array) else [contents]
    return all(_unpacks(stream, checked) for stream in [*streams, *_groups(page)])


def _groups(owner: Any) -> list[Any]:
    """The groups of text and shapes that a page may draw by name."""
    resources = owner.get("/Resources")
    named = resources.get("/XObject") if isinstance(resources, pikepdf.Dictionary) else None
    found = named.values() if isinstance(named, pikepdf.Dictionary) else ()
    return [e for e in found if isinstance(e, pikepdf.Stream) and e.get("/Subtype") == "/Form"]


def _unpacks(stream: Any, checked: dict[tuple[int, int], bool]) -> bool:
    if not isinstance(stream, pikepdf.Stream):
        return False
    if stream.objgen not in checked:
        try:
            stream.get_stream_buffer()
            checked[stream.objgen] = True
        except (pikepdf.PdfError, pikepdf.DataDecodingError, RuntimeError):
            checked[stream.objgen] = False
    return checked[stream.objgen]
