"""Sentence and line ends in plain Python, for code that runs before or without the graph.

It follows the main rules of `sentences` and `lines`, which decide what a model sees.
"""

import re
from collections.abc import Iterator

from mcmemnet.english import abbreviations, lexicon

BULLETS = "•‣◦▪▫●○■□►▸➤✓✔☐\uf0b7\uf0a7"
NUMBERING = r"\d{1,2}(?:\.\d{1,2})*|[a-z]|[ivx]{2,4}"
SHORT_LINE = 0.75
"""A line is short if it would fill less than this share of the width even with one more word."""
FOOTNOTES = r"(?:[*†‡¹²³⁰⁴-⁹]|\d{1,3}+(?:[,–-]\d{1,3}+)*+| ?\[[\w ,–-]{1,20}\])*+"

_END = re.compile(
    r"(?<![.!?])[.!?]++(?!(?<=\d\.)\d)"  # The digits after the point of 4.20 are no footnote.
    rf"[\"'”’»)\]]*+{FOOTNOTES}\s+(?=[\"'“‘]?(\w*))|\n"
)
_WORDS_BEFORE = re.compile(r"(?:(\w+|°) ?)??\b(\w+)\Z")
_ITEM = re.compile(rf"[{BULLETS}]|(?:[-–—*+·|]|#+|\(?(?:{NUMBERING})[.)]) ")
_UNDERLINE = re.compile(r"[-=~*^_ ]{4,}")
_STOP = re.compile(r"[.!?](?!\w)")


def sentence_ends(text: str) -> Iterator[int]:
    """Yields the offset at which each sentence but the first starts. A line's end counts."""
    for end in _END.finditer(text):
        stop = end.start()
        may_be_shortened = text[stop] == "." and "\n" not in end[0]
        words = _WORDS_BEFORE.search(text, max(stop - 30, 0), stop) if may_be_shortened else None
        if not words or abbreviations.ends_sentence(words[1] or "", words[2], end[1]):
            yield end.end()


def unwrap(text: str) -> str:
    """Puts a space for each line feed that only wraps a paragraph of cleaned text."""
    if "\n" not in text:
        return text
    paragraphs = (part.strip() for part in re.split(r"\n\s*\n", text))
    return "\n".join("".join(_lines(part.split("\n"))) for part in paragraphs if part)


def _lines(raw: list[str]) -> Iterator[str]:
    """Yields a paragraph's lines, and between them a line feed or a space."""
    lines = [line.strip() for line in raw]
    width = max(map(len, lines))
    bare_list = len(lines) > 2 and all(
        line[0].isupper() and not _STOP.search(line) for line in lines
    )
    fresh = True
    yield lines[0]
    for above, line in zip(lines, lines[1:], strict=False):
        short = len(above) + 1 + len(line.split()[0]) < SHORT_LINE * width
        titled = _ITEM.match(above) or (fresh and above[0].isupper() and not _STOP.search(above))
        heading = titled and short and line[0].isupper() and not _runs_on(above, line)
        markup = above.startswith("#") or _UNDERLINE.fullmatch(above)
        yield "\n" if heading or markup or bare_list or _ITEM.match(line) else " "
        yield line
        fresh = short or above.endswith((*".!?:",))


def _runs_on(above: str, line: str) -> bool:
    """Whether a short line ends inside a phrase, or between a first name and a surname."""
    *earlier, last = above.split()
    if last.lower() in lexicon.FUNCTION_WORDS or last.endswith((",", "-")):
        return True
    first, second, *_ = [*line.split(), ""]
    alone = not _is_uncommon("".join(earlier[-1:])) and not second[:1].isupper()
    return alone and _is_uncommon(last) and _is_uncommon(first)


def _is_uncommon(word: str) -> bool:
    plain = word.lower()
    common = plain in lexicon.FUNCTION_WORDS or plain in lexicon.COMMON_WORDS
    return word[:1].isupper() and not common and not lexicon.INFLECTED.fullmatch(plain)
