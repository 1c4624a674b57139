"""Turns articles into a file of questions."""

import collections
import dataclasses
import itertools
import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mcmemnet.core import limits
from mcmemnet.core.errors import UserError
from mcmemnet.core.files import whole
from mcmemnet.core.hashes import passage_key
from mcmemnet.core.options import DataOptions
from mcmemnet.core.progress import progress
from mcmemnet.core.question import Question, Terms
from mcmemnet.data import storage
from mcmemnet.data.making import question_making
from mcmemnet.data.making.question_making import Material
from mcmemnet.formats import articles, own
from mcmemnet.formats.own_files import OwnFiles
from mcmemnet.formats.record import Columns
from mcmemnet.formats.terms import read_terms
from mcmemnet.text.finder import find_candidates

PER_ARTICLE = 10
SECTION_CHARACTERS = 8_000
"""A longer document without a summary is cut into passages, about as long as news articles."""

_BREAKS = (re.compile(r"\n"), re.compile(r"(?<=\w\w\w[.!?]) |(?<= [.!?]) "), re.compile(" "))
_log = logging.getLogger("mcmemnet")


class _Passage(NamedTuple):
    material: Material
    split: str
    article: int


def write_questions(
    path: Path,
    output: Path,
    *,
    columns: str | None = None,
    terms: Terms = (),
    per_article: int = PER_ARTICLE,
    seed: int = 0,
) -> dict[str, int]:
    """Writes questions about the articles under `path` as JSON Lines.

    Returns:
        The numbers of `articles`, `empty_articles`, other `articles_without_questions`, and
        `questions`.
    """
    if not path.exists():
        raise UserError(f"There is no file or folder named {str(path)!r}.")
    files = OwnFiles(path, Columns(columns))
    origins: list[str] = []
    empty: set[int] = set()
    made: collections.Counter[int] = collections.Counter()
    passages = _passages(files, terms, origins, empty)
    with whole(output) as partial, partial.open("w", encoding="utf-8", newline="\n") as file:
        while batch := list(itertools.islice(passages, question_making.BATCH)):
            results = question_making.make([p.material for p in batch], per_article, seed)
            for (material, split, article), questions in zip(batch, results, strict=True):
                key = passage_key(material.about.passage)
                for question in questions:
                    made[article] += 1
                    question = dataclasses.replace(
                        question, id=f"{question.id}-{made[article]:02d}"
                    )
                    file.write(own.to_line(question, passage_id=key, split=split))
        if not origins:
            raise files.nothing_found("articles")
        if not made:
            raise UserError(
                f"No question could be made of {path}. A text needs two names, one of them in two "
                "sentences. If what you ask about has no capital letters, list it in --terms=FILE."
            )
    barren = set(range(len(origins))) - empty - set(made)
    for what, numbers in (("are empty", empty), ("gave no question", barren)):
        if numbers:
            _log.warning(
                f"{len(numbers):,} of {len(origins):,} articles {what}, such as "
                f"{origins[min(numbers)]}."
            )
    return {
        "articles": len(origins),
        "empty_articles": len(empty),
        "articles_without_questions": len(barren),
        "questions": made.total(),
    }


def cached(path: Path, options: DataOptions) -> Path:
    """Returns a file of questions about the articles under `path`, making it the first time."""
    terms = read_terms(options.terms)
    settings = (question_making.VERSION, path.absolute().name, options.columns, terms)
    key = storage.fingerprint("made", repr(settings), path)
    output = storage.data_dir(options) / "mcmemnet" / "made" / key / "questions.jsonl"
    if not output.exists():
        write_questions(path, output, columns=options.columns, terms=terms)
    return output


def _passages(
    files: OwnFiles, terms: Terms, origins: list[str], empty: set[int]
) -> Iterator[_Passage]:
    """Yields the passages to ask about. Adds each article to `origins`, and maybe to `empty`."""
    for found in progress(files.articles(), "Making questions", unit=" articles"):
        article, number = articles.parse(found.record, found.default_id), len(origins)
        origins.append(article.origin)
        if not article.text:
            empty.add(number)
        size = len(question_making.GAP.join([article.text, *article.highlights]).encode())
        summed_up = article.highlights and size <= limits.PASSAGE_BYTES
        highlights = article.highlights if summed_up else ()
        for text in [article.text] if summed_up else _sections(article.text):
            candidates = find_candidates(text, terms)
            about = Question(id=article.id, passage=text, question="", candidates=candidates)
            if question_making.is_usable(about):
                yield _Passage(Material(about, highlights), found.split, number)


def _sections(text: str) -> Iterator[str]:
    """Halves a text until its parts are short enough, at a paragraph's end if one is near."""
    if len(text) <= SECTION_CHARACTERS:
        yield text.strip()
        return
    middle = len(text) // 2
    breaks = (pattern.search(text, middle, middle + middle // 2) for pattern in _BREAKS)
    cut = next((match.end() for match in breaks if match), middle)
    yield from _sections(text[:cut])
    yield from _sections(text[cut:])
