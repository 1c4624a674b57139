"""Recognises text files of questions in layouts that we don't read, lest they pass for prose."""

import re

_LAYOUTS = {
    "questions of the CNN or Daily Mail corpus, outside .question files": (
        r"@placeholder.*\s+^@entity[0-9]+\s*$"
    ),
    "numbered sentences and a line with XXXXX, as in the Children's Book Test": (
        r"^[0-9]+ .*XXXXX.*\t"
    ),
    "numbered stories with questions and answers, as in bAbI": r"^[0-9]+ [^\t\n]*\? *\t+\S",
    "questions in tab-separated rows without a header": (
        r"\A(?:.*(?:\t[^\t\n]*(?:\?|___|@placeholder)|\? *\t).*\n*){2,}+\Z"
    ),
    "lines that start with Passage:, Question: and Answer:": (
        r"(?i)^(?:passage|context|story|text) ?[0-9]*:[\s\S]*?^q(?:uestion)? ?[0-9]*:.*"
        r"\s+^a(?:nswer)? ?[0-9]*:"
    ),
}
_PATTERNS = {layout: re.compile(pattern, re.MULTILINE) for layout, pattern in _LAYOUTS.items()}
_LONGEST_LINE = 2_000


def layout_of(top: list[str]) -> str | None:
    """Describes the layout of a file that starts with these lines, or returns None for prose."""
    lines = (line.strip(" \r\n") for line in top)
    half = _LONGEST_LINE // 2
    text = "\n".join(
        line if len(line) <= _LONGEST_LINE else line[:half] + line[-half:] for line in lines if line
    )
    return next((layout for layout, pattern in _PATTERNS.items() if pattern.search(text)), None)
