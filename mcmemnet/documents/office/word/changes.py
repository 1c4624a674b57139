"""Makes a part of a Word file what it is with all changes accepted, and with no form's prompts."""

from typing import Any

import lxml.etree

from mcmemnet.documents.office.word.styles import W, is_on

_DELETED = (f"{W}del", f"{W}moveFrom")
_EARLIER_SETTINGS = tuple(f"{W}{name}PrChange" for name in ("p", "r", "tc", "tr", "tbl", "sect"))


def accepted(root: Any) -> Any:
    lxml.etree.strip_elements(root, *_EARLIER_SETTINGS)
    for mark in reversed(list(root.iter(*_DELETED, f"{W}cellDel"))):
        settings = mark.getparent()
        if settings.tag in (f"{W}trPr", f"{W}tcPr"):
            _remove(settings.getparent())
        elif settings.tag == f"{W}rPr" and settings.getparent().tag == f"{W}pPr":
            _join_to_next(settings.getparent().getparent())
    lxml.etree.strip_elements(root, *_DELETED)
    for control in root.iter(f"{W}sdt"):
        if is_on(control, "sdtPr/showingPlcHdr"):
            for text in control.iter(f"{W}t"):
                text.text = ""
    return root


def _join_to_next(paragraph: Any) -> None:
    """A paragraph whose end was deleted has no number, and what is left of it starts the next."""
    after = next(paragraph.itersiblings(f"{W}p", f"{W}tbl", f"{W}sdt"), None)
    left = [child for child in paragraph if child.tag not in (f"{W}pPr", *_DELETED)]
    if after is not None and after.tag == f"{W}p":
        start = int(after.find(f"{W}pPr") is not None)
        after[start:start] = left
    elif any(child.find(f".//{W}t") is not None for child in left):
        return
    _remove(paragraph)


def _remove(element: Any) -> None:
    if element is not None and element.getparent() is not None:
        element.getparent().remove(element)
