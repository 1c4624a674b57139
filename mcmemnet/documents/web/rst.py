"""reStructuredText. Sphinx's roles and directives keep their text. No other file is opened."""

import re
from typing import Any

import docutils.core
from docutils import nodes
from docutils.parsers import rst
from docutils.parsers.rst import directives, roles
from docutils.writers import html5_polyglot

from mcmemnet.documents.outline import Text
from mcmemnet.documents.web import page, seen, styles

_DIRECTIVE = re.compile(r"\.\. +(?:\|[^|\n]+\| +)?([\w:.+-]+?) ?::")
_ROLE = re.compile(r":([\w.+-]+(?::[\w.+-]+)*):`")
_OPTION = re.compile(r":[\w -]+:(?: |$)")
_MARKUP_LINE = re.compile(r"(?m)^\s*(?:\.\. +[\w:.+-]+ ?::|:[\w -]+:(?: .*)?$)")
_TARGET = re.compile(r"(?<=\S)\s*<[^<>]*>$|^[~!]")
_BY_DOCUTILS = {
    "replace",
    "unicode",
    "table",
    "list-table",
    "csv-table",
    "role",
    "rubric",
    "sectnum",
}
_ROLES_BY_DOCUTILS = {"sub", "subscript", "sup", "superscript"}
_NOT_TEXT = {
    *("contents", "toctree", "index", "meta", "raw", "include", "literalinclude", "highlight"),
    *("module", "currentmodule", "default-role", "tabularcolumns", "image", "class"),
    *("rst-class", "header", "footer", "autosummary", "automodule", "testsetup", "graphviz"),
}
_CODE = {"code", "code-block", "sourcecode", "doctest", "math", "parsed-literal", "testcode"}
_ONLY_CONTENT = {"figure", "only", "container", "ifconfig"}
"""Their first line is a file's name or a setting."""
_LEAD_INS = {
    "deprecated": "Deprecated since version ",
    "versionadded": "Added in version ",
    "versionchanged": "Changed in version ",
}
_SETTINGS = {
    "_disable_config": True,
    "doctitle_xform": False,
    "embed_stylesheet": False,
    "file_insertion_enabled": False,
    "halt_level": 5,
    "line_length_limit": 1_000_000,
    "raw_enabled": False,
    "report_level": 2,
    "traceback": True,
    "warning_stream": False,
}


class _AnyDirective(rst.Directive):
    """Stands for a directive with whatever options, since docutils drops one that it can't read."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        name, lines = self.name.lower(), self.content
        if name in _NOT_TEXT:
            return [nodes.inline()] if isinstance(self.state, rst.states.SubstitutionDef) else []
        has_argument = bool(self.block_text.partition("\n")[0].partition("::")[2].strip())
        if has_argument and name in (*_CODE, *_ONLY_CONTENT) and name != "math":
            lines, has_argument = lines[1:], False
        while len(lines) > has_argument and _OPTION.match(lines[int(has_argument)]):
            del lines[int(has_argument)]
        if name in _CODE:
            return [nodes.literal_block(text="\n".join(lines))]
        if name in _LEAD_INS and has_argument:
            lines[0] = _LEAD_INS[name] + lines[0]
        holder = nodes.container()
        self.state.nested_parse(lines, self.content_offset, holder)
        return [holder]


def _any_role(name: str, raw: str, text: str, *_: Any, **__: Any) -> tuple[list[Any], list[Any]]:
    lead_in = f"{name.upper()} " if name.lower() in ("pep", "rfc") else ""
    return [nodes.Text(lead_in + _TARGET.sub("", text))], []


def read(content: bytes, encoding: str | None) -> Text:
    text = content.decode()
    for name in {name.lower() for name in _DIRECTIVE.findall(text)} - _BY_DOCUTILS:
        directives.register_directive(name, _AnyDirective)
    for name in set(_ROLE.findall(text)) - _ROLES_BY_DOCUTILS:
        roles.register_local_role(name, _any_role)
    writer = html5_polyglot.Writer()
    parts = docutils.core.publish_parts(text, writer=writer, settings_overrides=_SETTINGS)
    root = styles.parse(parts["html_body"])
    for complaint in root.find_class("system-message"):
        _keep_source(complaint)
    for section in root.find_class("system-messages"):
        seen.drop(section)
    return Text(page.blocks_of(root))


def _keep_source(complaint: Any) -> None:
    """Docutils puts a complaint in the place of what it can't parse, such as an uneven table."""
    source = "\n".join(each.text_content() for each in complaint.iter("pre"))
    is_warning = "WARNING" in complaint.findtext("p", "")
    is_title = is_warning and "itle" in complaint.text_content()  # Which it has kept all the same.
    seen.drop(complaint)
    if not is_title:
        complaint.tag, complaint.text = "pre", _MARKUP_LINE.sub("", source)
