"""Makes a folder of documents of a domain of questions."""

import functools
import hashlib
from pathlib import Path

from mcmemnet.core.options import DataOptions
from mcmemnet.core.question import Question
from mcmemnet.data import open_data
from mcmemnet.files import writing
from mcmemnet.search.passages import Passage

_OPENING = 60
"""A passage with so many of an answer's first characters has the answer."""


@functools.lru_cache(1)
def document_of(passage: str) -> str:
    """The name of a passage's text file. It is a hash, so that it tells search nothing."""
    return f"{hashlib.sha256(passage.encode()).hexdigest()[:12]}.txt"


def holds_answer(passage: Passage, question: Question) -> bool:
    is_own = passage.document == document_of(question.passage)
    return is_own and _plain(question.answers[0])[:_OPENING] in _plain(passage.text)


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def folder_of(domain: Path, parent: Path, kind: str = "txt") -> Path:
    """Returns a folder with a file for each passage of all splits, and makes it if it's missing."""
    folder = parent / f"{domain.stem}-{kind}"
    if folder.exists():
        return folder
    texts = {each.passage for each in open_data(str(domain), DataOptions()).questions("all")}
    passages = {Path(document_of(text)).stem: text for text in sorted(texts)}
    partial = folder.with_suffix(".partial")
    if kind == "txt":
        for name, text in passages.items():
            writing.write_text(partial / f"{name}.txt", text)
    else:
        from benchmarks._as_documents import write_documents

        write_documents(passages, partial, kind)
    return partial.rename(folder)
