"""Finds identifiers, such as MAX_RETRIES, --force and README.md, which must stay whole."""

import re

from mcmemnet.english import abbreviations

_CHUNK = re.compile(r"(?<!\S)[^\s_./\\@+#-]*+[_./\\@+#-]\S*")
"""Text between spaces that has one of the marks of an identifier or an address."""
_ADDRESS = re.compile(r"://|^\W*www\.|\w@\w[\w-]*+\.\w|^[(\[<`'\"]*+[~.]*+/[\w.]|\w:?\\\w")
_IDENTIFIER = re.compile(
    r"(?:^|(?<=[(\[`'\"“‘|,]))--?[A-Za-z][\w-]*+(?<!-)"  # -V, --dry-run
    r"|(?<![\w.])(?:[A-Z]\w*+(?:\+\+|#)(?!\w)"  # C++, F#
    r"|\w++(?:\.[^\W\d]\w*+)*+)"  # A word, with any dotted parts: `_is_code` judges it.
)
_LOST_SPACE = re.compile(r"[^\W_]{3,}\.(?:[A-Z][a-z]+|[AI])")
_DOMAIN = re.compile(r"[^\W_]+\.(?i:com|org|net)")
_EMPHASIS = re.compile(r"_[^\W_]+_?|[^\W_]+_")
_OPENING = re.compile(r"(?:^|\s|—|--)[(\[\"'“‘«`*]*\Z")
_CLOSING = re.compile(
    r"(?:['’]s)?[)\]\"'”’»`*]*(?:[.,;:!?…]+[)\]\"'”’»]*)?(?:\[\d+\])*(?:\s|—|--|$)"
)
_UNSPACED = re.compile("[\u0e00-\u0eff\u2e80-\ud7ff\uff00-\uffef]")
_CONTEXT = 8


def take_identifiers(text: str) -> tuple[list[str], str]:
    """Returns the identifiers in order, and the text with "_" for each of them.

    URLs, e-mail addresses and paths are blanked out as well, but not returned.
    """
    found = []

    def word(match: re.Match[str]) -> str:
        if not _is_code(match[0]):
            return match[0]
        found.append(match[0])
        return "_"

    def chunk(match: re.Match[str]) -> str:
        if _ADDRESS.search(match[0]):
            return "_." if match[0].endswith(".") else "_"
        return _IDENTIFIER.sub(word, match[0])

    rest = _CHUNK.sub(chunk, text)
    return found, rest


def _is_code(word: str) -> bool:
    if word.startswith("-") or word.endswith(("+", "#")):
        return True
    if "_" in word:
        return any(map(str.isalpha, word)) and not _EMPHASIS.fullmatch(word)
    parts = word.split(".")
    return (
        len(parts) > 1
        and word != word.lower()
        and min(map(len, parts)) > 1
        and parts[0].lower() not in abbreviations.LEADING | abbreviations.LIKE_INITIALS
        and not (_LOST_SPACE.fullmatch(word) or _DOMAIN.fullmatch(word) or word == "Ph.D")
    )


def stands_alone(text: str, start: int, end: int) -> bool:
    """Whether `text[start:end]` is whole words, and no part of an identifier, a path or a URL."""
    before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
    if len(before) == _CONTEXT:
        before = "x" + before  # The text doesn't start here.
    opens = _OPENING.search(before) or _UNSPACED.match(before[-1:])
    if before.endswith("--") and not before[-3:-2].isalnum():  # An option, and not a dash.
        return False
    return bool(opens and (_CLOSING.match(text, end) or _UNSPACED.match(after)))
