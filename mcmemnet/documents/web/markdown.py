"""Markdown, as GitHub shows it. A site's settings, pictures and badges are not text."""

import re
from typing import Any

import lxml.html.defs
from markdown_it import MarkdownIt

from mcmemnet.documents import symbols
from mcmemnet.documents.outline import Text
from mcmemnet.documents.web import page, styles

_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*\n(?=[\w\"-]+ ?[:=]|#.*\n[\w-]+:)(.*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|\Z)",
    re.DOTALL,
)
_TITLE = re.compile(r"""^title ?[:=] *(["']?)(\w.*?)\1 *$""", re.MULTILINE)
_EXTENSIONS = re.compile(
    r"(?m)(?<=\S) +\{ ?[#:][^{}\n]*\}$"  # A heading's anchor.
    r"|^:::+.*$|(?<=^> )\[![A-Z]+\]|^\[TOC\]$"  # The marks of a note, and of a table of contents.
    r"|\{\{[<%].*?[>%]\}\}"  # Hugo's short codes.
)
_SHOWN_FIELD = re.compile(
    r"(?im)^(?!(?:title|layout|permalink|slug|weight|draft|toc|template|image|sidebar\w*|nav\w*)\b)"
    r"""(\w[\w -]*?) ?[:=] *(["']?)(\w.*?)\2 *$"""
)
_FOOTNOTE = re.compile(r"(?m)^\[\^([\w-]+)\]:")
_FOOTNOTE_MARK = re.compile(r"\[\^([\w-]+)\]")
_TAG = re.compile(r"<(?:(!--)|([A-Za-z][\w-]*)(?=[\s/>]))")
_CODE = re.compile(r"(?ms)^ *(```|~~~).*?^ *\1|`[^`\n]+`")
_END_TAG = re.compile(r"</([A-Za-z][\w-]*)\s*>|-->")
_NEEDS_NO_END = {
    *lxml.html.defs.empty_tags,
    "p",
    "li",
    "dt",
    "dd",
    "tr",
    "td",
    "th",
    "div",
    "center",
    "details",
    "wbr",
    "source",
}
_SWALLOWING = {
    "title",
    "textarea",
    "xmp",
    "plaintext",
    "noembed",
    "noframes",
    "script",
    "style",
    "iframe",
}
"""A browser takes all that follows one of these for its content, up to its end tag."""
_LESS_THAN = "\ue000"
_TASK = re.compile(r"(<li>\s*(?:<p>)?)\[([ xX])\] ")
_BAR = re.compile(r"(?<!\\)\|")
_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def read(content: bytes, encoding: str | None) -> Text:
    text = content.decode()
    if front := _FRONT_MATTER.match(text):
        text, title = text[front.end() :], _TITLE.search(front[2])
        fields = "".join(
            f"{name}: {value}\n\n" for name, _, value in _SHOWN_FIELD.findall(front[2])
        )
        heading = f"# {title[2]}\n\n" if title and not text.lstrip().startswith("# ") else ""
        text = heading + fields + text
    text = _with_footnotes_as_text(_EXTENSIONS.sub("", text))
    if _TAG.search(text):
        text = _with_named_tags_as_text(text)
    tokens = _PARSER.parse(text)
    _keep_extra_cells(tokens, text.split("\n"))
    markup = _PARSER.renderer.render(tokens, _PARSER.options, {}).replace(_LESS_THAN, "&lt;")
    markup = _TASK.sub(
        lambda f: f"{f[1]}{symbols.UNTICKED if f[2] == ' ' else symbols.TICKED} ", markup
    )
    has_html = _TAG.search(text) or "</" in text
    return Text(page.blocks_of(styles.parse(markup) if has_html else styles.tree_of(markup)))


def _with_footnotes_as_text(text: str) -> str:
    """The parser would take a note of one word for a link's address, and drop it."""
    names = set(_FOOTNOTE.findall(text))
    if not names:
        return text
    text = _FOOTNOTE.sub(r"\n\\[\1]", text)
    return _FOOTNOTE_MARK.sub(lambda mark: f" \\[{mark[1]}]" if mark[1] in names else mark[0], text)


def _with_named_tags_as_text(text: str) -> str:
    """A tag that is never closed is one that the prose speaks of, or a gap such as <name>."""
    prose = _CODE.sub(lambda code: " " * len(code[0]), text)
    last_end = {(end[1] or "!--").lower(): end.start() for end in _END_TAG.finditer(prose)}

    def checked(tag: re.Match[str]) -> str:
        name, start = (tag[1] or tag[2]).lower(), tag.start()
        is_markup = name in _NEEDS_NO_END or last_end.get(name, -1) > start
        if name in _SWALLOWING:  # As markup it would start its line.
            is_markup &= (
                name in ("script", "style", "iframe")
                and not text[max(start - 80, 0) : start].rpartition("\n")[2].strip()
            )
        is_address = text[start - 1 : start] == "(" or text[max(start - 3, 0) : start] == "]: "
        is_escaped = text[start - 1 : start] == "\\"
        return tag[0] if is_markup or is_address or is_escaped else _LESS_THAN + tag[0][1:]

    return _TAG.sub(checked, text)


def _keep_extra_cells(tokens: list[Any], lines: list[str]) -> None:
    """The parser drops the cells that a row has beyond its header's. They join its last."""
    line = ""
    cells: list[Any] = []
    for token in tokens:
        if token.type == "tr_open":
            line, cells = lines[token.map[0]], []
        elif token.type == "inline":
            cells.append(token)
        elif token.type == "tr_close":
            extra = _BAR.split(line.strip("> \t").removeprefix("|"))[len(cells) :]
            if words := ", ".join(filter(None, map(str.strip, extra))):
                cells[-1].children += _PARSER.parseInline(f", {words}")[0].children
