"""What a report's reader needs in order to judge it: data, settings, versions and departures."""

import importlib.metadata
import json
from collections.abc import Iterator
from pathlib import Path

from mcmemnet.experiments.paper import rows
from mcmemnet.experiments.paper.corpora import Corpora
from mcmemnet.experiments.paper.results import Results
from mcmemnet.experiments.paper.study import Models, Study, short_name
from mcmemnet.run_files import manifest
from mcmemnet.run_files.run_folder import RESULTS
from mcmemnet.runs.config import Config

_SAID_ELSEWHERE = ("target", "target_size", "source", "source_size", "seed")
_DEPARTURES = (
    "The paper doesn't say how it drew its subsets. Ours are the questions with the smallest ids.",
    "The paper searches a grid for each cell and reports one run. Here the MemNN rows share the "
    "settings above, with the number of chapters and γ fixed, and only the best epoch is chosen "
    "on validation. Tuning each row might change a verdict.",
    "A curriculum run has 2M / (M + 1) times the plain run's epochs in all, which gives it about "
    "as many updates. The paper calls that number the epochs of each chapter.",
    "A step sums the loss over a batch, where the paper seems to take one question at a time.",
    "Unless mean_losses is set, equation 6's two losses are sums over questions, so that F "
    "balances the two domains once.",
    "The paper gives no formula for the word-vector term, nor for SW on cloze questions. Their "
    "weights are chosen on validation (for multiple choice, with train), with a row's first seed.",
    "The controls, our own readers, the intervals and the tests are not in the paper.",
)


def warnings(corpora: Corpora) -> Iterator[str]:
    """Yields the warnings that head the report."""
    target = next(iter(corpora.columns.values()))
    every = [*corpora.columns.values(), *filter(None, [corpora.source])]
    if any(data.dataset.synthetic for data in every):
        yield "The data is synthetic. These figures say nothing about real text or about the paper."
    if not target.same_corpus:
        yield (
            "These are not the paper's CNN and Daily Mail corpora. Its figures, for its nearest "
            "size, are shown for reference only, and each verdict is about the data used here."
        )
    yield from dict.fromkeys(
        line
        for data in every
        for line in (
            data.dataset.source_warnings if data is corpora.source else data.dataset.warnings
        )
    )


def absent_inputs(study: Study, models: Models, corpora: Corpora) -> Iterator[str]:
    """Says which rows are left out for lack of an input, or at the user's wish."""
    if not study.source:
        yield "The rows that use a source: no --source was given."
    if not study.word_vectors:
        yield "The W2V rows: no --word_vectors were given."
    for name, reason in corpora.missing.items():
        yield f"{name} in Table 4. {reason}"
    if not study.mctest:
        yield "Table 4: no --mctest was given."
    readers = {"positional": models.positional, "match": models.match}
    if study.mctest:
        readers["choice"] = models.choice
    for name, config in readers.items():
        if config is None:
            yield f"The {name} reader: --{name}_model is empty."
    if study.skip:
        yield f"By --skip: {', '.join(study.skip)}."


def sections(study: Study, results: Results) -> dict[str, list[str]]:
    return {
        "Data": list(dict.fromkeys([*_data(study, results.corpora), *_not_trained_on(results)])),
        "Settings": list(dict.fromkeys(_settings(results))),
        "Departures from the paper": list(_DEPARTURES),
        "Versions": list(dict.fromkeys(_versions(results))),
    }


def _data(study: Study, corpora: Corpora) -> Iterator[str]:
    roles = [
        ("Multiple choice" if isinstance(column, str) else "Target", data)
        for column, data in corpora.columns.items()
    ]
    for role, data in roles + ([("Source", corpora.source)] if corpora.source else []):
        yield f"{role}: {short_name(data.dataset.name)}, fingerprint {data.dataset.fingerprint}."
    if study.word_vectors:
        yield f"Word vectors: {short_name(study.word_vectors)}."
    if study.categories:
        yield f"Categories: {short_name(study.categories)}."


def _trained_folders(results: Results, row: rows.Row) -> list[Path]:
    return results.folders(row.name, row.column) if isinstance(row.runs[0], Config) else []


def _not_trained_on(results: Results) -> Iterator[str]:
    """Counts the questions that training left out, which each run notes only in its own log."""
    for row in results.rows:
        for folder in _trained_folders(results, row)[:1]:
            run = json.loads((folder / RESULTS).read_bytes())
            for data in (run["target"], *run["sources"]):
                if data["trained_on"] < data["questions"]:
                    yield (
                        f"Of {data['questions']:,} training questions from "
                        f"{short_name(data['name'])}, {data['untrainable']:,} can't be trained on "
                        f"and {data['duplicates_dropped']:,} were dropped as copies of held-out "
                        "passages. Each run's log.txt says more."
                    )


def _settings(results: Results) -> Iterator[str]:
    """Yields each row's settings. A variant of MemNN lists only those that differ from it."""
    plain: dict[str, object] = {}
    for row in results.rows:
        run, folders = row.runs[0], results.folders(row.name, row.column)
        if not folders:
            continue
        where = f" on {results.corpora.columns[row.column].label}" * isinstance(row.column, str)
        if isinstance(run, Config):
            flags = {
                name: short_name(value) if isinstance(value, str) and "/" in value else value
                for name, value in run.flags.items()
                if name not in _SAID_ELSEWHERE and value not in (None, [])
            }
            plain = flags if row.name == rows.PLAIN else plain
            if plain and row.varies_plain:
                flags = {name: value for name, value in flags.items() if plain.get(name) != value}
                where = ", as MemNN but"
        else:
            flags = json.loads((folders[0] / RESULTS).read_bytes())["weights"]
        if flags:
            yield f"{row.name}{where}: {', '.join(f'{k}={v}' for k, v in flags.items())}."


def _versions(results: Results) -> Iterator[str]:
    packages = ("mcmemnet", "numpy", "scipy")
    yield f"Report: {', '.join(f'{p} {importlib.metadata.version(p)}' for p in packages)}."
    for row in results.rows:
        for folder in _trained_folders(results, row):
            environment = manifest.read(folder).environment
            yield f"Training: {', '.join(f'{name} {was}' for name, was in environment.items())}."
