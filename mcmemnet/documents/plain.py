"""Plain text: paragraphs that may be wrapped, lists, and headings that are underlined."""

import re
from collections.abc import Iterator

from mcmemnet.core.document import Block
from mcmemnet.documents import typed_tables
from mcmemnet.documents.line_breaks import ITEM, STOP
from mcmemnet.documents.outline import Outline
from mcmemnet.english import hyphens

_BLANK_LINES = re.compile(r"\n\s*\n")
_EDITOR_MODE = re.compile(r"\A(.*?)-\*-.*-\*-")
_RULE = re.compile(r"\s*([-=~*^#+_])\1{2,}\s*")
_HASHES = re.compile(r"(#{1,6}) +(\S.*)")
_BORDER = re.compile(r"[-=+|:\s─-╿]+")
_COLUMNS = re.compile(r"[^\s.!?:]\s{3,}\S|\S\t+\S|^\s*[|│]")
_FIELD = re.compile(r"\s*[A-Z][\w-]*(?: [\w-]+){0,3}:(?:\s|$)")
_CUT_AT_HYPHEN = re.compile(r"[a-z]-\n[a-z]|(?<![\d.,])\d+-\n\d")
"""A word, an address or a range. An amount such as "4.50-" is a negative one."""
_NARROWEST, _WIDEST = 40, 135
"""The margins at which text is wrapped. A longer line is a whole paragraph."""


def read(text: str) -> list[Block]:
    """Returns the blocks of a text. Only spacing changes, and words that a margin cut."""
    outline, underlines = Outline(is_plain=True), []
    if "\r" in text:
        text = re.sub(r"\r\r?\n|\r", "\n", text)
    text = _EDITOR_MODE.sub(r"\1", text[:200]) + text[200:]
    words = hyphens.Words(text)
    for chunk in _BLANK_LINES.split(text):
        lines = [line.rstrip() for line in chunk.splitlines() if line.strip()]
        if len(lines) > 2 and _add_table(lines, outline):
            continue
        prose: list[str] = []
        for at, line in enumerate(lines):
            title, level = "", 0
            if line[-1].isalnum() and line[0] != "#":  # Most lines, which are no rule or title.
                prose.append(line)
                continue
            if rule := _RULE.fullmatch(line):
                if _is_underlined(prose, line):
                    if rule[1] not in underlines:
                        underlines.append(rule[1])
                    title, level = prose.pop(), underlines.index(rule[1]) + 1
            elif not at and (marked := _HASHES.fullmatch(line)) and _stands_alone(lines):
                title, level = marked[2].rstrip("# "), len(marked[1])
            elif not _BORDER.fullmatch(line) or len(line) < 4:
                prose.append(line)
                continue
            for paragraph in _unwrapped(prose, words):
                outline.paragraph(paragraph)
            prose = []
            outline.heading(title, level)
        for paragraph in _unwrapped(prose, words):
            outline.paragraph(paragraph)
    return outline.blocks


def _add_table(lines: list[str], outline: Outline) -> bool:
    """Adds lines that are a table, maybe right below its caption. Returns whether they were."""
    has_caption = not typed_tables.has_gap(lines[0]) and not _BORDER.fullmatch(lines[0])
    rows = typed_tables.rows_of(lines[has_caption:])
    if rows:
        outline.paragraph(lines[0] if has_caption else "")
        outline.table(rows)
    return bool(rows)


def _is_underlined(lines: list[str], rule: str) -> bool:
    """Whether a rule underlines the last of the lines, and doesn't merely follow it."""
    if not lines or _COLUMNS.search(lines[-1].strip()):
        return False
    fits = abs(len(lines[-1].strip()) - len(rule.strip())) <= 3
    return fits or (len(lines) == 1 and not lines[0].endswith("."))


def _stands_alone(lines: list[str]) -> bool:
    """Several lines that start with # are a comment in a program."""
    return len(lines) == 1 or not lines[1].startswith("#")


def _unwrapped(lines: list[str], words: hyphens.Words) -> Iterator[str]:
    """Yields the paragraphs, items and rows among lines that have no empty one between them."""
    if len(lines) < 2:
        yield from lines
        return
    margin = max((len(line) for line in lines if " " in line.strip()), default=0)
    start = 0
    for at in range(1, len(lines) + 1):
        if at == len(lines) or not _goes_on(lines[at - 1], lines[at], margin, lines[start]):
            text = "\n".join(line.lstrip() for line in lines[start:at])
            yield hyphens.rejoined(text, words) if margin <= _WIDEST else text
            start = at


def _goes_on(above: str, line: str, margin: int, first: str) -> bool:
    """Whether only the margin parts a line from the one above. `first` starts their paragraph."""
    word = line.split(maxsplit=1)[0]
    ended = STOP.search(above[-6:])
    if ITEM.match(line) and (ended or ITEM.match(first) or len(above) + len(word) < 0.8 * margin):
        return False
    if _CUT_AT_HYPHEN.search(f"{above[-8:]}\n{word}"):
        return True
    if margin > _WIDEST:
        return not ended and word[0].islower()
    if _COLUMNS.search(above.strip()) and _COLUMNS.search(line.strip()):
        return False
    if _FIELD.match(line) and _FIELD.match(first):
        return False
    full = margin >= _NARROWEST and len(above) + len(word) >= 0.85 * margin
    return full or (not ended and word[0].islower() and " " in above.strip())
