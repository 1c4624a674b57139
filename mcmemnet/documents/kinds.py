"""Tells a file's kind, and reads one that is a single document."""

import contextlib
import dataclasses
import functools
import hashlib
import importlib.metadata
import importlib.util
import io
import re
from typing import NamedTuple

import puremagic

from mcmemnet.core import limits
from mcmemnet.core.hashes import DOCUMENT_CODE, code_version
from mcmemnet.documents import plain, separated, worker
from mcmemnet.documents.outline import Text, Unreadable
from mcmemnet.documents.spacing import COLOUR_CODES
from mcmemnet.files.lines import decoded, unpacked, unpacked_name
from mcmemnet.files.walk import Member, damage_reported
from mcmemnet.records import articles


class Kind(NamedTuple):
    """A kind of document, the module here that reads it, and the libraries that this imports."""

    title: str
    module: str
    libraries: tuple[str, ...] = ()


_FOR_MARKUP = ("lxml", "selectolax", "tinycss2")
PLAIN = Kind("plain text", "plain")
CSV = Kind("CSV", "separated")
PDF = Kind("PDF", "pdf", ("pypdfium2", "pikepdf", "PIL"))
PICTURE = Kind("a picture", "picture", ("PIL", "pypdfium2"))
WORD = Kind("Word", "office.word", _FOR_MARKUP)
EXCEL = Kind("Excel", "office.excel", ("lxml",))
POWERPOINT = Kind("PowerPoint", "office.slides", ("lxml",))
HTML = Kind("HTML", "web.page", _FOR_MARKUP)
MARKDOWN = Kind("Markdown", "web.markdown", ("markdown_it", *_FOR_MARKUP))
RST = Kind("reStructuredText", "web.rst", ("docutils", *_FOR_MARKUP))
MAIL = Kind("e-mail", "mail")
OUTLOOK = Kind("Outlook's e-mail", "mail", ("oxmsg",))

INSTALL = "pip install 'mcmemnet[documents]'"

_PACKAGES = {
    "docutils": "docutils",
    "ftfy": "ftfy",
    "lxml": "lxml",
    "markdown_it": "markdown-it-py",
    "openpyxl": "openpyxl",
    "oxmsg": "python-oxmsg",
    "PIL": "pillow",
    "pikepdf": "pikepdf",
    "pypdfium2": "pypdfium2",
    "rapidocr": "rapidocr",
    "selectolax": "selectolax",
    "tinycss2": "tinycss2",
}
_ENDINGS = {
    PDF: (".pdf",),
    PICTURE: (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp"),
    WORD: (".docx", ".docm", ".dotx", ".dotm"),
    EXCEL: (".xlsx", ".xlsm", ".xltx", ".xltm"),
    POWERPOINT: (".pptx", ".pptm", ".ppsx", ".potx"),
    CSV: (".csv", ".tsv", ".tab"),
    HTML: (".html", ".htm", ".xhtml", ".shtml"),
    MARKDOWN: (".md", ".markdown", ".mdown", ".mkd"),
    RST: (".rst", ".rest", ".rst.txt"),  # Sphinx publishes its sources under the last.
    MAIL: (".eml", ".mht", ".mhtml"),
    OUTLOOK: (".msg",),
    PLAIN: (".txt", ".text", ".story", ".readme"),
}
_OLD = {".doc": WORD, ".xls": EXCEL, ".ppt": POWERPOINT, ".pps": POWERPOINT}
"""Programs also export web pages under these endings, and people rename newer files to them."""
_SAVE_AS = {
    **dict.fromkeys((".odt", ".rtf", ".pages", ".wpd", ".dot"), ".docx or PDF"),
    **dict.fromkeys((".ods", ".xlsb", ".numbers"), "CSV or .xlsx"),
    **dict.fromkeys((".odp", ".key"), ".pptx or PDF"),
    **dict.fromkeys((".epub", ".ps", ".djvu", ".xps"), "PDF"),
    **dict.fromkeys((".mbox", ".pst", ".ost", ".emlx"), ".eml files"),
    **dict.fromkeys((".heic", ".heif", ".gif"), ".jpg or .png"),
}
_AS_TEXT = (PLAIN, CSV, MARKDOWN, RST)
_AN_ENDING = re.compile(r"\.(?=\d*[a-z])[a-z\d]{1,10}~?")
_NOTES = re.compile(r"(README|NEWS|TODO|COPYING|LICEN[CS]E|INSTALL|CHANGES|(?i:changelog))\.")
_NOT_NOTES = (".svg", ".css", ".js", ".py", ".json", ".xml", *_SAVE_AS, *_OLD)
_PROGRAM = re.compile(r"#! ?/|['.]\\\"|\.TH ")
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
    is_note = _NOTES.match(name.name) and suffix not in _NOT_NOTES  # README.Debian
    return PLAIN if is_note or not _AN_ENDING.fullmatch(suffix) else None


def opened(member: Member) -> tuple[Kind, Member]:
    """Returns a file's kind, by its name and its first bytes, and the file unpacked in memory.

    The file is opened once, since going back in a compressed tar means unpacking it from its start.

    Raises:
        Unreadable: If it is of no kind that is read, or too large.
    """
    suffix = unpacked_name(member).suffix.lower()
    kind = kind_by_name(member) or _OLD.get(suffix)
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


def check_installed(kind: Kind) -> None:
    if not is_installed(kind):
        raise Unreadable(f"reading {kind.title} needs more libraries: {INSTALL}")


def read(kind: Kind, member: Member) -> Text:
    """Returns the text, of at least one block, of a file that was `opened` and is no e-mail.

    Raises:
        Unreadable: If the file gives no text.
    """
    check_installed(kind)
    if kind in _AS_TEXT:
        text = _read_text(kind, member)
    else:
        text = worker.read(kind.module, member.open().read(), member.encoding)
    if not text.blocks:
        raise Unreadable(text.left_out or "it holds no text")
    _check_size(sum(len(block.text) for block in text.blocks))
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
    """Prose may start like a picture ("BMW"), so only signs that it never has outweigh a name."""
    if not start:
        raise Unreadable("it is empty")
    is_unnamed = named is PLAIN and suffix not in _ENDINGS[PLAIN]
    signs, found = start.lstrip(b"\xef\xbb\xbf \t\r\n"), ""
    # It takes longer than reading a short text, which it could only find to be a PDF or RTF.
    if signs and not (named in (*_AS_TEXT, HTML) and not is_unnamed and signs[:1] not in b"%{"):
        with contextlib.suppress(puremagic.PureError):
            found = puremagic.from_string(signs)
    if found == ".pdf":
        return PDF
    if found == ".html" and (is_unnamed or suffix in _OLD):
        return HTML
    if found == ".html" and named in (PDF, PICTURE, WORD, EXCEL, POWERPOINT):
        raise Unreadable(f"it is a web page that is named {suffix}, as when a download fails")
    if found == ".rtf":
        raise Unreadable(f"it is in Rich Text Format. Save it as {_SAVE_AS[found]}")
    if suffix in _OLD and found not in (".docx", ".xlsx", ".pptx", ".zip"):
        raise Unreadable(
            f"it is an old kind of {named.title} file. Save it as {_ENDINGS[named][0]}"
        )
    if named in _AS_TEXT:
        text = decoded(start, encoding)
        if text.rstrip("\0").count("\0") > _STRAY_ZEROS:
            raise Unreadable("it holds binary data. If it is text, name its --text_encoding")
        if is_unnamed and _PROGRAM.match(text):
            raise Unreadable("it is a program, or the source of a manual page")
    return named


def _read_text(kind: Kind, member: Member) -> Text:
    suffix = unpacked_name(member).suffix.lower()
    source = decoded(member.open().read(), member.encoding)
    _check_size(len(source))
    source = COLOUR_CODES.sub("", source).replace("\xa0", " ").replace("\0", "")
    source = re.sub(r"\r\r?\n|\r", "\n", source.replace("\ufeff", ""))
    if kind is PLAIN and suffix not in _ENDINGS[PLAIN]:
        kind = _kind_by_markup(source)
    if kind is CSV:
        return Text(separated.read(source))
    if kind is PLAIN:
        return Text(
            plain.read(articles.HIGHLIGHT.sub("", source) if suffix == ".story" else source)
        )
    return worker.read(kind.module, source.encode())


def _kind_by_markup(text: str) -> Kind:
    """A README without an ending is often Markdown or reStructuredText."""
    found = (kind for kind, signs in _MARKUP.items() if signs.search(text, 0, _MARKUP_CHARACTERS))
    return next(filter(is_installed, found), PLAIN)


def _check_size(characters: int) -> None:
    if characters > limits.DOCUMENT_CHARACTERS:
        raise Unreadable(f"it is over the limit of {limits.DOCUMENT_CHARACTERS:,} characters")
