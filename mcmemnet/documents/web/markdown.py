"""Markdown, as GitHub shows it. Front matter, pictures and badges are not text."""

import re

from markdown_it import MarkdownIt

from mcmemnet.documents.outline import Text
from mcmemnet.documents.web import page as web_page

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
_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def read(content: bytes, encoding: str | None) -> Text:
    text = re.sub(r"\r\n?", "\n", content.decode())
    if front := _FRONT_MATTER.match(text):
        text, title = text[front.end() :], _TITLE.search(front[2])
        if title and not text.lstrip().startswith("# "):
            text = f"# {title[2]}\n\n{text}"
    return Text(web_page.blocks_of(web_page.parse(_PARSER.render(_EXTENSIONS.sub("", text)))))
