"""The manual's pages, and the code and prose in them."""

import re
import shlex
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
_BLOCK = re.compile(r"^ *```(\w*)\n(.*?)```", re.MULTILINE | re.DOTALL)


def blocks(page):
    """Returns the language and the text of each block of code."""
    return _BLOCK.findall(PAGES[page].read_text("utf-8"))


def prose(page):
    return _BLOCK.sub("", PAGES[page].read_text("utf-8"))


def commands(script):
    """Returns the words of each command."""
    lines = script.replace("\\\n", "").splitlines()
    return [words for line in lines if (words := shlex.split(line, comments=True))]
