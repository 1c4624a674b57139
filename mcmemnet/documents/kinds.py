"""Tells a file's kind, and reads one that is a single document."""

import dataclasses
import functools
import hashlib
import importlib.metadata
import importlib.util
import io
import re
from pathlib import PurePosixPath
from typing import NamedTuple

from mcmemnet.core import limits
from mcmemnet.core.hashes import DOCUMENT_CODE, code_version
from mcmemnet.documents import plain, worker
from mcmemnet.documents.outline import Text, Unreadable
from mcmemnet.documents.spacing import COLOUR_CODES
from mcmemnet.files.lines import WrongEncoding, read_lines, unpacked, unpacked_name
from mcmemnet.files.walk import Member, damage_reported
from mcmemnet.records import articles


class Kind(NamedTuple):
    """A kind of document, the module here that reads it, and the libraries that this imports."""

    title: str
    module: str
    libraries: tuple[str, ...] = ()


PLAIN = Kind("plain text", "plain")
PDF = Kind("PDF", "pdf", ("pypdfium2",))
WORD = Kind("Word", "word", ("docx", "lxml"))
HTML = Kind("HTML", "web_page", ("lxml",))
MARKDOWN = Kind("Markdown", "markdown", ("markdown_it", "lxml"))
RST = Kind("reStructuredText", "rst", ("docutils", "lxml"))

INSTALL = "pip install 'mcmemnet[documents]'"

_PACKAGES = {
    "docutils": "docutils",
    "docx": "python-docx",
    "lxml": "lxml",
    "markdown_it": "markdown-it-py",
    "pypdfium2": "pypdfium2",
}
_ENDINGS = {
    PDF: (".pdf",),
    WORD: (".docx", ".docm", ".dotx"),
    HTML: (".html", ".htm", ".xhtml", ".shtml"),
    MARKDOWN: (".md", ".markdown", ".mdown", ".mkd"),
    RST: (".rst", ".rest", ".rst.txt"),  # Sphinx publishes its sources under the last.
    PLAIN: (".txt", ".text", ".story", ".readme"),
}
_SAVE_AS = {
    **dict.fromkeys((".doc", ".odt", ".rtf", ".pages", ".wpd"), ".docx or PDF"),
    **dict.fromkeys((".ppt", ".pptx", ".odp", ".epub", ".ps", ".djvu", ".xps"), "PDF"),
}
_AN_ENDING = re.compile(r"\.(?=\d*[a-z])[a-z\d]{1,10}~?")
_NOTES = re.compile(r"(README|NEWS|TODO|COPYING|LICEN[CS]E|INSTALL|CHANGES|(?i:changelog))\.")
_MEDIA = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".css", ".js", ".py", ".json", ".xml")
_WEB_PAGE = re.compile(rb"(?is)(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)")
_PROGRAM = re.compile(rb"#! ?/|['.]\\\"|\.TH ")
_MARKUP = {
    MARKDOWN: re.compile(r"\]\(https?://|^```[a-z]+$", re.MULTILINE),
    RST: re.compile(r"^\.\. (?:[\w-]+::|_[^:\n]+: https?:)", re.MULTILINE),
}
_MARKUP_CHARACTERS = 10_000
_STRAY_ZEROS = 2
_START_BYTES, _PART_BYTES = 1_024, 65_536


def kind_by_name(member: Member) -> Kind | None:
    """The kind that a file's ending shows. A file without an ending may be plain text."""
    name = unpacked_name(member)
    for kind, endings in _ENDINGS.items():
        if name.name.lower().endswith(endings):
            return kind
    suffix = name.suffix.lower()
    is_note = _NOTES.match(name.name) and suffix not in (*_MEDIA, *_SAVE_AS)  # README.Debian
    return PLAIN if is_note or not _AN_ENDING.fullmatch(suffix) else None


def opened(member: Member) -> tuple[Kind, Member]:
    """Returns a file's kind, by its name and its first bytes, and the file unpacked in memory.

    The file is opened once, since going back in a compressed tar means unpacking it from its start.

    Raises:
        Unreadable: If it is of no kind that is read, or too large.
    """
    kind, suffix = kind_by_name(member), unpacked_name(member).suffix.lower()
    if not kind:
        advice = f". Save it as {_SAVE_AS[suffix]}" if suffix in _SAVE_AS else ""
        raise Unreadable(f"its kind ({suffix}) isn't read{advice}")
    member = unpacked(member)
    with damage_reported(member.origin), member.open() as file:
        content = bytearray(file.read(_START_BYTES))
        kind = _kind_by_start(bytes(content), kind, suffix, member.encoding)
        while part := file.read(_PART_BYTES):
            content += part
            if len(content) > limits.DOCUMENT_BYTES:
                raise Unreadable(f"it is over the limit of {limits.DOCUMENT_BYTES:,} bytes")
    return kind, dataclasses.replace(member, open=functools.partial(io.BytesIO, bytes(content)))


def is_installed(kind: Kind) -> bool:
    return all(map(_can_import, kind.libraries))


def read(kind: Kind, member: Member) -> Text:
    """Returns the text of a document that was `opened`, which has at least one block.

    Raises:
        Unreadable: If the file gives no text.
        UserError: If it can't be decoded.
    """
    if not is_installed(kind):
        raise Unreadable(f"reading {kind.title} needs more libraries: {INSTALL}")
    if kind in (PLAIN, MARKDOWN, RST):
        source = _text(member)
        if kind is PLAIN and unpacked_name(member).suffix.lower() not in _ENDINGS[PLAIN]:
            kind = _kind_by_markup(source)
        is_plain = kind is PLAIN
        text = Text(plain.read(source)) if is_plain else worker.read(kind.module, source.encode())
    else:
        text = worker.read(kind.module, member.open().read(), member.encoding)
    if not text.blocks:
        raise Unreadable("it holds no text")
    if sum(len(block.text) for block in text.blocks) > limits.DOCUMENT_CHARACTERS:
        raise Unreadable(f"it is over the limit of {limits.DOCUMENT_CHARACTERS:,} characters")
    return text


@functools.cache
def reader_version() -> str:
    """Changes whenever a file might be read differently: with this code, or with its libraries."""
    digest = hashlib.sha256(code_version(DOCUMENT_CODE).encode())
    for library, package in _PACKAGES.items():
        if _can_import(library):
            digest.update(f"{package} {importlib.metadata.version(package)}".encode())
    return digest.hexdigest()[:16]


@functools.cache
def _can_import(library: str) -> bool:
    return importlib.util.find_spec(library) is not None


def _kind_by_start(start: bytes, named: Kind, suffix: str, encoding: str | None) -> Kind:
    if not start:
        raise Unreadable("it is empty")
    if start.startswith(b"%PDF-"):
        return PDF
    if named in (PDF, WORD) and _WEB_PAGE.match(start):
        raise Unreadable(f"it is a web page that is named {suffix}, as when a download fails")
    if named is PLAIN and suffix not in _ENDINGS[PLAIN]:
        if _WEB_PAGE.match(start):
            return HTML
        if _PROGRAM.match(start):
            raise Unreadable("it is a program, or the source of a manual page")
    if named in (PLAIN, MARKDOWN, RST):
        _check_is_text(start, encoding)
    return named


def _kind_by_markup(text: str) -> Kind:
    """A README without an ending is often Markdown or reStructuredText."""
    found = (kind for kind, signs in _MARKUP.items() if signs.search(text, 0, _MARKUP_CHARACTERS))
    return next(filter(is_installed, found), PLAIN)


def _check_is_text(start: bytes, encoding: str | None) -> None:
    """Refuses a file with many zero bytes, unless its encoding has them."""
    if b"\0" in "a".encode(encoding or "utf-8"):
        return
    if start.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise Unreadable("it is UTF-16 text. Save it as UTF-8, or pass --text_encoding=utf-16")
    if start.rstrip(b"\0").count(0) > _STRAY_ZEROS:
        raise Unreadable("it holds binary data, not text")


def _text(member: Member) -> str:
    try:
        text = articles.whole_text(read_lines(member, limits.DOCUMENT_CHARACTERS), member.origin)
    except WrongEncoding as error:  # Its own advice is about spreadsheets.
        raise Unreadable(
            f"{error.where} is not {member.encoding or 'UTF-8'} text. Save it as UTF-8, or name "
            "its encoding, as in --text_encoding=cp1252"
        ) from error
    text = COLOUR_CODES.sub("", text).replace("\xa0", " ").replace("\0", "")
    is_story = PurePosixPath(unpacked_name(member)).suffix.lower() == ".story"
    return articles.HIGHLIGHT.sub("", text) if is_story else text
