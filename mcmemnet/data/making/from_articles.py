"""Turns articles into a file of questions."""

import collections
import dataclasses
import itertools
import json
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mcmemnet.core import limits
from mcmemnet.core.errors import UserError
from mcmemnet.core.hashes import code_version, passage_key
from mcmemnet.core.options import DataOptions
from mcmemnet.core.progress import progress
from mcmemnet.core.question import Question, Terms
from mcmemnet.data.making import question_making
from mcmemnet.data.making.question_making import Material
from mcmemnet.documents import reader_version
from mcmemnet.english.sentences import sentence_ends
from mcmemnet.files import storage
from mcmemnet.files.writing import whole
from mcmemnet.questions import own
from mcmemnet.questions.own_files import OwnFiles
from mcmemnet.questions.terms import read_terms
from mcmemnet.records import articles, table
from mcmemnet.records.columns import suggests_questions
from mcmemnet.text.finder import find_candidates

PER_ARTICLE = 10
SECTION_CHARACTERS = 8_000
"""A longer document without a summary is cut into passages, about as long as news articles."""

_TITLES = ("title", "headline", "heading", "subject")
"""Columns of articles that may end in a question mark."""
_log = logging.getLogger("mcmemnet")


class _Passage(NamedTuple):
    material: Material
    split: str
    article: int


def write_questions(
    files: OwnFiles,
    output: Path,
    *,
    terms: Terms = (),
    per_article: int = PER_ARTICLE,
    seed: int = 0,
) -> dict[str, int]:
    """Writes questions about the articles in `files` as JSON Lines.

    Returns:
        The numbers of `articles`, `empty_articles`, other `articles_without_questions`, and
        `questions`.
    """
    origins: list[str] = []
    empty: set[int] = set()
    written: collections.Counter[int] = collections.Counter()
    passages = _passages(files, terms, origins, empty)
    with whole(output) as partial, partial.open("w", encoding="utf-8", newline="\n") as file:
        while batch := list(itertools.islice(passages, question_making.BATCH)):
            results = question_making.make([p.material for p in batch], per_article, seed)
            for (material, split, article), questions in zip(batch, results, strict=True):
                key = passage_key(material.about.passage)
                for question in questions:
                    written[article] += 1
                    question = dataclasses.replace(
                        question, id=f"{question.id}-{written[article]:02d}"
                    )
                    file.write(own.to_line(question, passage_id=key, split=split))
        if not origins:
            raise files.nothing_found("articles")
        if not written:
            raise UserError(
                f"No question could be made of {files.path}. A text needs two names, one of them "
                "in two sentences. If what you ask about has no capital letters, list it in "
                "--terms=FILE."
            )
    without_questions = set(range(len(origins))) - empty - set(written)
    for what, numbers in (("are empty", empty), ("gave no question", without_questions)):
        if numbers:
            _log.warning(
                f"{len(numbers):,} of {len(origins):,} articles {what}, such as "
                f"{origins[min(numbers)]}."
            )
    return {
        "articles": len(origins),
        "empty_articles": len(empty),
        "articles_without_questions": len(without_questions),
        "questions": written.total(),
    }


def unasked_warnings(files: OwnFiles) -> list[str]:
    """What to tell a user who gave articles where questions were expected.

    Raises:
        UserError: If the files seem to hold the user's own questions, which would go unread.
    """
    for stray in files.contents.strays:
        if stray.seems_labelled:
            raise stray.error
    unused: dict[str, None] = {}
    for record in files.contents.first_articles:
        unused |= dict.fromkeys(filter(None, record.unused))
        for name, value in () if "article" in files.columns.given else record.unused.items():
            asks = isinstance(value, str) and name.lower() not in _TITLES and table.asks(value)
            if asks or suggests_questions(name):
                raise UserError(
                    f"{record.origin} has no column named question, but {name!r} suggests that "
                    "the file holds some. Name your columns, as in --columns=question=Query,"
                    "answer=Label. To make questions of its text instead, name that column, as "
                    "in --columns=article=text."
                )
    files.articles()  # Notes any split names that are ignored.
    ignored = f" These columns are not used: {', '.join(list(unused)[:12])}." if unused else ""
    return [
        f"{files.path} holds articles: its questions and their answers are rule-made.{ignored}",
        *files.contents.unread_beside_articles(),
        *files.notes,
    ]


def cached(files: OwnFiles, options: DataOptions) -> list[Path]:
    """Returns a file of questions about the articles in `files`, making it the first time.

    After it come the files that other releases made of them, which an interrupted run needs.
    """
    path, terms = files.path, read_terms(options.terms, options.text_encoding)
    settings = ("1", path.absolute().name, options.columns, terms)  # The first release's key.
    key = storage.fingerprint("made", repr(settings), path, *storage.encoding_of(options))
    folder = storage.data_dir(options) / "mcmemnet" / "made" / key
    output = folder / f"{code_version()}-{reader_version()}" / "questions.jsonl"
    notes = output.with_name("notes.json")  # What reading passed over, to be told each time.
    if output.exists() and notes.exists():
        files.notes = list(dict.fromkeys([*files.notes, *json.loads(notes.read_bytes())]))
    else:
        write_questions(files, output, terms=terms)
        with whole(notes) as partial:
            partial.write_text(json.dumps(files.notes), "utf-8")
    return [output, *sorted(set(folder.rglob(output.name)) - {output})]


def _passages(
    files: OwnFiles, terms: Terms, origins: list[str], empty: set[int]
) -> Iterator[_Passage]:
    """Yields the passages to ask about. Adds each article to `origins`, and maybe to `empty`."""
    for placed in progress(files.articles(), "Making questions", unit=" articles"):
        article, number = articles.parse(placed.record, placed.default_id), len(origins)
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
                yield _Passage(Material(about, highlights), placed.split, number)


def _sections(text: str) -> Iterator[str]:
    """Halves a text until its parts are short enough, at a paragraph's end if one is near."""
    if len(text) <= SECTION_CHARACTERS:
        yield text.strip()
        return
    middle = len(text) // 2
    near = text[middle : middle + middle // 2]
    cut = middle + (near.find("\n") + 1 or next(sentence_ends(near), near.find(" ") + 1))
    yield from _sections(text[:cut])
    yield from _sections(text[cut:])
