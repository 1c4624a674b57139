"""Word files, as they read with all changes accepted. Comments are left out."""

from typing import Any

from mcmemnet.documents.office.package import Package, R
from mcmemnet.documents.office.word import changes
from mcmemnet.documents.office.word.body import Body
from mcmemnet.documents.office.word.numbering import Numbering
from mcmemnet.documents.office.word.styles import Styles, W, is_on
from mcmemnet.documents.outline import Outline, Text

_DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing}"
_LARGE_PICTURE = 35 * 914_400**2
"""35 square inches, in Office's units. A picture of that size may be a scanned page."""


def read(content: bytes, encoding: str | None) -> Text:
    package = Package(content, "Word", ".docx")
    root = changes.accepted(package.tree(package.main))
    if root.tag != f"{W}document":
        raise package.damaged
    styles = Styles(package.related_tree(package.main, "styles"))
    lists = package.related_tree(package.main, "numbering")
    headers, footers = (_running(package, root, kind) for kind in ("header", "footer"))
    trees = {part: changes.accepted(package.tree(part)) for part in (*headers, *footers)}
    trees[package.main] = root
    behind = (f"{W}background", f"{W}pict", f"{_DRAWING}anchor")
    is_on_white = all(next(tree.iter(*behind), None) is None for tree in trees.values())
    outline, reasons = Outline(), []
    seen: set[str] = set()
    for part in (*headers, package.main, *footers):
        body = Body(package, part, trees[part], styles, Numbering(lists, styles), is_on_white)
        blocks = body.outline.blocks
        if part != package.main:  # What every page repeats is given once, and heads nothing.
            blocks = [block._replace(headings=()) for block in blocks if block.text not in seen]
            seen.update(block.text for block in blocks)
        outline.include(blocks)
        reasons += body.left_out
    if next(root.iter(f"{W}control"), None) is not None:
        reasons.append("what is entered in its ActiveX controls isn't read. Save it as PDF")
    if count := _large_pictures(root):
        reasons.append(f"words in its {count} large pictures aren't read. Save it as PDF for OCR")
    return Text(outline.blocks, "; ".join(filter(None, dict.fromkeys(reasons))))


def _running(package: Package, root: Any, kind: str) -> list[str]:
    """The page headers or footers that are in use. A file also keeps those that were turned off."""
    has_even = is_on(package.related_tree(package.main, "settings"), "evenAndOddHeaders")
    links, parts, latest = package.links(package.main), [], {}
    for section in root.iter(f"{W}sectPr"):  # A section without its own has the one before's.
        for reference in section.iterchildren(f"{W}{kind}Reference"):
            latest[reference.get(f"{W}type", "default")] = links.get(reference.get(f"{R}id"))
        in_use = {"first": is_on(section, "titlePg"), "default": True, "even": has_even}
        parts += [link.part for name in in_use if in_use[name] and (link := latest.get(name))]
    return list(dict.fromkeys(parts))


def _large_pictures(root: Any) -> int:
    return sum(
        int(size.get("cx", 0)) * int(size.get("cy", 0)) > _LARGE_PICTURE
        for size in root.iter(f"{_DRAWING}extent")
        if size.getparent().find("{*}graphic/{*}graphicData/{*}pic") is not None
    )
