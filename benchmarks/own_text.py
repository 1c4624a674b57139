"""Measures what a reader loses on text without markers, and without written questions.

python -m benchmarks.own_text --model_dir=runs/match --sample=deepmind-sample/cnn.tgz
python -m benchmarks.own_text --stories=stories --benchmark=cnn.tgz --benchmark=dailymail.tgz
"""

import dataclasses
import json
from collections.abc import Sequence
from pathlib import Path

from launch import _command, _flags
from mcmemnet.core.errors import UserError
from mcmemnet.core.options import DataOptions, option
from mcmemnet.core.question import Question
from mcmemnet.data import open_data
from mcmemnet.data.making import from_articles
from mcmemnet.files.walk import walk
from mcmemnet.questions import deepmind
from mcmemnet.questions.own_files import OwnFiles
from mcmemnet.records.columns import Columns
from mcmemnet.runs.config import Config


@dataclasses.dataclass(frozen=True, kw_only=True)
class Options(DataOptions):
    model_dir: str | None = option(None, "The run to ask about --sample.")
    sample: str | None = option(None, "Questions with markers, and the names behind those.")
    stories: str | None = option(None, "JSON Lines of articles, to make questions of and train on.")
    benchmark: tuple[str, ...] = option(
        (), "Each corpus that was made of --stories. The first one's test split is scored."
    )
    workdir: str = option("runs/own_text", "For the made questions and the run on them.")
    per_article: int = option(from_articles.PER_ARTICLE, "Most questions of an article.", least=1)
    train_flag: tuple[str, ...] = option((), "A flag for launch.train, after match.flags.")

    def __post_init__(self) -> None:
        super().__post_init__()
        pairs = [(self.model_dir, self.sample), (self.stories, self.benchmark)]
        if any(any(pair) != all(pair) for pair in pairs) or not any(map(all, pairs)):
            raise UserError("Give --model_dir and --sample, or --stories and --benchmark, or all.")


def with_names(question: Question) -> Question:
    """Returns a question as its user would have written it: with names, and without markers."""
    from mcmemnet.display.wording import named

    # Two markers may have one name.
    candidates: dict[str, str] = {}
    for name in (named(candidate, question) for candidate in question.candidates):
        candidates.setdefault(name.lower(), name)
    return Question(
        id=question.id,
        passage=named(question.passage, question),
        question=named(question.question, question),
        candidates=tuple(candidates.values()),
        answer=named(question.answer, question),
    )


def real_names(model_dir: str, marked: Sequence[Question]) -> None:
    """Prints the accuracy on each form of the same questions, and its difference from the first."""
    from mcmemnet.core.hashes import passage_number
    from mcmemnet.english.spelling import spelling
    from mcmemnet.evaluation.outcomes import Outcomes
    from mcmemnet.evaluation.paired import compare
    from mcmemnet.reader import Reader

    def outcomes(correct: Sequence[bool | None]) -> Outcomes:
        columns = {
            "ids": [question.id for question in marked],
            "passages": [passage_number(question.passage) for question in marked],
            "confidence": [None] * len(marked),
            "categories": [""] * len(marked),
        }
        return Outcomes(correct=correct, **columns)  # type: ignore[arg-type]

    reader = Reader.load(model_dir)
    named = list(map(with_names, marked))
    bare = [dataclasses.replace(question, candidates=()) for question in named]
    first = None
    for form, questions in {
        "markers": marked,
        "names": named,
        "names, no candidates": bare,
    }.items():
        answers = list(reader.answer_all(questions))
        scored = outcomes([answer.correct for answer in answers])
        row = {"form": form, **scored.summary()}
        if first is None:
            first = scored
        else:
            change = compare(scored, first)
            row["difference"] = round(change.difference, 2)
            row["difference_interval"] = [round(end, 2) for end in change.interval]
        if questions is bare:
            # `correct` lets the finder say which candidate is the answer's entity. This doesn't.
            pairs = zip(answers, named, strict=True)
            exact = [spelling(got.answer) == spelling(asked.answer) for got, asked in pairs]
            found = [got.question.answer in got.question.candidates for got in answers]
            row["exact_name"] = outcomes(exact).summary()["accuracy"]
            row["answer_among_candidates"] = outcomes(found).summary()["accuracy"]
        _command.print_json(row)


def keep_training_articles(stories: Path, corpora: Sequence[str], output: Path) -> int:
    """Copies the articles that no held-out question is about. Returns how many are left out."""
    held_out = {
        entry.content.splitlines()[0].decode().strip().removeprefix("story:")
        for corpus in corpora
        for entry in deepmind.entries(walk(Path(corpus)))
        if entry.split != "train"
    }
    left_out = set()
    with output.open("w", encoding="utf-8") as file:
        for record, _, default_id, _ in OwnFiles(stories, Columns()).articles():
            id = record.text("id") or default_id
            if id in held_out:
                left_out.add(id)
            else:
                file.write(json.dumps({**record.fields, "id": id}) + "\n")
    if not held_out or held_out - left_out:
        raise UserError(
            f"Only {len(left_out)} of the {len(held_out)} held-out articles are in {stories} under "
            "the id of their questions' first line, story:<id>, so they can't be left out."
        )
    return len(left_out)


def made_questions(stories: Path, options: Options) -> None:
    """Trains and validates on made questions alone, and prints the benchmark's test accuracy."""
    from mcmemnet.runs.evaluate import evaluate
    from mcmemnet.runs.trained import Trained
    from mcmemnet.training.run import train

    folder = Path(options.workdir).expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    articles, questions = folder / "articles.jsonl", folder / "questions.jsonl"
    flags = [f"--target={questions}", f"--workdir={folder / 'run'}", "--overwrite"]
    config = _flags.parse(Config, ["--flagfile=match.flags", *flags, *options.train_flag])
    config = dataclasses.replace(config, data_dir=options.data_dir)
    left_out = keep_training_articles(stories, options.benchmark, articles)
    counts = from_articles.write_questions(
        OwnFiles(articles, Columns()), questions, per_article=options.per_article
    )
    trained_on = train(config).results["target"]["trained_on"]
    summary, _ = evaluate(Trained.load(config.folder), options.benchmark[0], "test", options)
    origin = {"made": counts, "articles_left_out": left_out, "trained_on": trained_on}
    _command.print_json({"form": "trained on made questions", **summary, **origin})


def main(options: Options) -> None:
    if options.model_dir and options.sample:
        real_names(options.model_dir, list(open_data(options.sample, options).questions("all")))
    if options.stories:
        made_questions(Path(options.stories).expanduser(), options)


if __name__ == "__main__":
    _command.run(main, Options)
