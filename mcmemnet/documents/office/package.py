"""The zip of XML parts that an Office file is. Only the parts that are asked for are opened."""

import io
import posixpath
import re
import urllib.parse
import zipfile
import zlib
from typing import Any, NamedTuple

import lxml.etree

from mcmemnet.core import limits
from mcmemnet.documents.outline import Unreadable

_SCHEMAS = "http://schemas.openxmlformats.org"
R = f"{{{_SCHEMAS}/officeDocument/2006/relationships}}"
_FALLBACK = f"{{{_SCHEMAS}/markup-compatibility/2006}}Fallback"
"""It repeats, for older programs, what stands beside it."""
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
"""The "Strict" form of the formats has the same elements under other addresses."""
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_OFF = ("0", "false", "off")


class Link(NamedTuple):
    """What a part refers to: its kind, such as "styles", and its name in the zip."""

    kind: str
    part: str


class Package:
    """An open file of a program such as "Word", whose files end in `ending`."""

    def __init__(self, content: bytes, program: str, ending: str) -> None:
        self.damaged = Unreadable(f"it is truncated or damaged, or isn't a file of {program}")
        if content.startswith(_COMPOUND_FILE):
            raise Unreadable(
                f"it needs a password, or is an old {ending[:-1]} file. Save it again as {ending}"
            )
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(content))
        except (zipfile.BadZipFile, ValueError):
            raise self.damaged from None
        if sum(part.file_size for part in self._zip.infolist()) > limits.MEMBER_BYTES:
            raise Unreadable(f"it unpacks to over the limit of {limits.MEMBER_BYTES:,} bytes")
        self._names = {name.replace("\\", "/").lower(): name for name in self._zip.namelist()}
        self._links: dict[str, dict[str, Link]] = {}
        mains = self.related("", "officeDocument")
        if not mains:
            raise self.damaged
        self.main = mains[0]

    def content(self, part: str) -> bytes:
        try:
            return self._zip.read(self._names[part.lower()])
        except (KeyError, EOFError, zipfile.BadZipFile, zlib.error):
            raise self.damaged from None

    def in_usual_form(self, part: str) -> bytes:
        return _STRICT.sub(rf"{_SCHEMAS}/\1/2006/".encode(), self.content(part))

    def tree(self, part: str) -> Any:
        parser = lxml.etree.XMLParser(
            resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
        )
        try:
            root = lxml.etree.fromstring(self.in_usual_form(part), parser)
        except lxml.etree.XMLSyntaxError:
            raise self.damaged from None
        lxml.etree.strip_elements(root, _FALLBACK)
        return root

    def links(self, part: str) -> dict[str, Link]:
        """What a part refers to, by id. Links to what isn't in the file are left out."""
        if part not in self._links:
            folder, name = posixpath.split(part)
            listing = posixpath.join(folder, "_rels", f"{name}.rels")
            found = self._links[part] = {}
            for link in self.tree(listing) if listing.lower() in self._names else ():
                path = posixpath.normpath(posixpath.join("/", folder, link.get("Target", "")))
                spellings = (path.lstrip("/"), urllib.parse.unquote(path).lstrip("/"))
                target = next((each for each in spellings if each.lower() in self._names), None)
                if target and link.get("TargetMode") != "External":
                    found[link.get("Id")] = Link(link.get("Type", "").rpartition("/")[2], target)
        return self._links[part]

    def related(self, part: str, kind: str) -> list[str]:
        return [link.part for link in self.links(part).values() if link.kind == kind]

    def related_tree(self, part: str, kind: str) -> Any:
        """The first part of a kind that a part refers to, or else an empty element."""
        found = self.related(part, kind)
        return self.tree(found[0]) if found else lxml.etree.Element("none")


def is_true(flag: str | None) -> bool:
    """Reads a setting that is off if it is missing."""
    return flag is not None and flag not in _OFF


def is_false(flag: str | None) -> bool:
    """Reads a setting that is on if it is missing."""
    return flag in _OFF


def local_name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]
