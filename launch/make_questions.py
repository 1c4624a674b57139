"""Makes cloze questions of articles: from their summaries, or else by blanking sentences.

python -m launch.make_questions --input=documents/ --output=questions.jsonl

A summary is a `highlights` column, or the sentences after `@highlight` lines. Without one, a
sentence of the article is blanked and left out of the passage, and a long document is cut into
passages. The passage always mentions the answer, but some questions can't be answered from it.
"""

import dataclasses
import logging
from pathlib import Path

from launch._command import print_json, run
from mcmemnet.core.errors import UserError
from mcmemnet.core.options import Options, option
from mcmemnet.data.making import from_articles
from mcmemnet.files import walk
from mcmemnet.files.writing import refuse_to_replace
from mcmemnet.questions.own_files import OwnFiles
from mcmemnet.questions.terms import read_terms
from mcmemnet.records.columns import Columns


@dataclasses.dataclass(frozen=True, kw_only=True)
class MakeOptions(Options):
    input: str = option(
        None, "A folder, archive or file of documents, or a table of articles.", required=True
    )
    output: str = option(None, "The .jsonl file to write.", required=True)
    overwrite: bool = option(False, "Replace the output file if it exists.")
    columns: str | None = option(None, "Your names for ours, as in article=Body,highlights=Lead.")
    text_encoding: str | None = option(
        None, "Encoding of your text files, such as cp1250. Default: Unicode or Windows-1252."
    )
    terms: str | None = option(None, "File of your own candidate terms, one a line.")
    per_article: int = option(
        from_articles.PER_ARTICLE,
        "Most questions of an article, or of a section of a long one.",
        least=1,
    )
    seed: int = option(0, "Seed that chooses among the possible questions.", least=0)


def main(options: MakeOptions) -> None:
    source, output = Path(options.input).expanduser(), Path(options.output).expanduser()
    if output.suffix.lower() != ".jsonl":
        raise UserError(f"--output must end in .jsonl, not {options.output!r}.")
    if not source.exists():
        raise UserError(f"There is no file or folder named {str(source)!r}.")
    files = OwnFiles(source, Columns(options.columns), options.text_encoding)
    refuse_to_replace(output, "--output", {"--input": _read(files), "--terms": [options.terms]})
    if output.exists() and not options.overwrite:
        raise UserError(f"{output} exists. Pass --overwrite to replace it.")
    counts = from_articles.write_questions(
        files,
        output,
        terms=read_terms(options.terms, options.text_encoding),
        per_article=options.per_article,
        seed=options.seed,
    )
    for warning in [*files.contents.unread_beside_articles(), *dict.fromkeys(files.notes)]:
        logging.getLogger("mcmemnet").warning(warning)
    print_json(counts)


def _read(files: OwnFiles) -> list[str]:
    """The files that --input names, but for questions in a folder: an earlier output may be one."""
    if not files.path.is_dir():
        return [str(files.path)]
    return [
        each.origin for each in walk.walk(files.path) if each.name not in files.contents.questions
    ]


if __name__ == "__main__":
    run(main, MakeOptions)
