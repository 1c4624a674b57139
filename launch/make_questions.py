"""Makes cloze questions of articles: from their summaries, or else by blanking sentences.

python -m launch.make_questions --input=documents/ --output=questions.jsonl
"""

import dataclasses
from pathlib import Path

from launch._command import print_json, run
from mcmemnet.core.errors import UserError
from mcmemnet.core.options import Options, option
from mcmemnet.data.making import from_articles
from mcmemnet.formats.terms import read_terms


@dataclasses.dataclass(frozen=True, kw_only=True)
class MakeOptions(Options):
    input: str = option(
        None, "Folder, archive or file of .txt or .story files, or JSON Lines.", required=True
    )
    output: str = option(None, "The .jsonl file to write.", required=True)
    overwrite: bool = option(False, "Replace the output file if it exists.")
    columns: str | None = option(None, "Your names for ours, as in article=Body,highlights=Lead.")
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
    if output.resolve() == source.resolve():
        raise UserError("--output is the same file as --input. Give it another name.")
    if output.exists() and not options.overwrite:
        raise UserError(f"{output} exists. Pass --overwrite to replace it.")
    counts = from_articles.write_questions(
        source,
        output,
        columns=options.columns,
        terms=read_terms(options.terms),
        per_article=options.per_article,
        seed=options.seed,
    )
    print_json(counts)


if __name__ == "__main__":
    run(main, MakeOptions)
