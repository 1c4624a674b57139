"""The rows of Tables 2 and 4, and the runs behind each."""

import dataclasses
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from mcmemnet.baselines import Baseline
from mcmemnet.core.errors import UserError
from mcmemnet.experiments.jobs.variations import varied, with_equal_updates
from mcmemnet.experiments.paper.baseline_runs import TABLE_2, TABLE_4, BaselineRun
from mcmemnet.experiments.paper.seeds import baseline_per_seed, training_per_seed
from mcmemnet.experiments.paper.study import Models, Study, mctest_name, size_name
from mcmemnet.runs.config import Config

PLAIN, CIT, BEST = "MemNN", "MemNN+CIT", "MemNN+W+CIT+Jo-train"
PRETRAIN, JOINT, WEIGHTED = "MemNN+Pre-train", "MemNN+Jo-train", "MemNN+W+Jo-train"
SOURCE_ONLY, REVERSED, SHUFFLED = "MemNN+SrcOnly", "MemNN+CIT reversed", "MemNN+CIT random"
UNTRAINED = "MemNN untrained"
PAPER, CONTROLS, OURS = "The paper's methods", "Controls", "Our own readers"

Column = int | str | None
"""A size of the target in Table 2, or a multiple-choice DATA in Table 4."""


@dataclasses.dataclass(frozen=True)
class Row:
    """A method on one column's data.

    Attributes:
        runs: One for each seed; just one if nothing in the method is random.
        control: The name of the row with random vectors in place of the transferred ones.
        vectors_of: If it takes its vectors from a trained MemNN, the size of that one's target.
        adds_word2vec: Whether it uses the given word vectors beside those.
        varies_plain: Whether it is plain MemNN with some settings changed.
    """

    name: str
    part: str
    column: Column
    runs: Sequence[Config | BaselineRun]
    control: str = ""
    vectors_of: tuple[int | None, ...] = ()
    adds_word2vec: bool = False
    varies_plain: bool = False

    @property
    def depends_on_seed(self) -> bool:
        """Whether it trains, or uses vectors that were trained or drawn at random."""
        run = self.runs[0]
        return isinstance(run, Config) or bool(run.needs) or self.part == CONTROLS


def plan_rows(study: Study, models: Models) -> list[Row]:
    """Returns every row whose inputs the study has, less those that it skips."""
    rows = [row for size in study.sizes for row in _cloze_rows(study, models, size)]
    rows += [row for data in study.mctest for row in _choice_rows(study, models, data)]
    skipped = {name.lower() for name in study.skip}
    return [row for row in rows if row.name.lower() not in skipped]


def check_skipped(study: Study, models: Models) -> None:
    rows = plan_rows(dataclasses.replace(study, skip=()), models)
    names = {row.name.lower(): row.name for row in rows}
    if unknown := [name for name in study.skip if name.lower() not in names]:
        raise UserError(f"--skip={unknown[0]} is not a row. They are: {'; '.join(names.values())}.")


def training_runs(study: Study, models: Models, rows: Sequence[Row]) -> list[Config]:
    """Returns the distinct training runs that the rows need, in order of seed."""
    runs = [run for row in rows for run in row.runs]
    needed = {folder for run in runs if isinstance(run, BaselineRun) for folder in run.needs}
    every = plan_rows(dataclasses.replace(study, skip=()), models)
    runs += [run for row in every for run in row.runs if run.folder in needed]
    distinct = {run.folder: run for run in runs if isinstance(run, Config)}
    return sorted(distinct.values(), key=lambda run: run.seed)


def spare_models(rows: Sequence[Row]) -> set[Path]:
    """Returns the runs with large models from which no baseline takes its vectors."""
    return {
        run.folder
        for row in rows
        for run in row.runs
        if row.name not in (PLAIN, SOURCE_ONLY)
        and isinstance(run, Config)
        and run.spec.large_weights
    }


def baseline_runs(rows: Sequence[Row]) -> list[BaselineRun]:
    """Returns the distinct baseline runs. First seeds lead, as they tune the others' weights."""
    runs = {run.folder: run for row in rows for run in row.runs if isinstance(run, BaselineRun)}
    return sorted(runs.values(), key=lambda run: run.settings != run.tuned_as)


def _cloze_rows(study: Study, models: Models, size: int | None) -> Iterator[Row]:
    def trained(name: str, config: Config, part: str = PAPER, **changes: Any) -> Row:
        runs = training_per_seed(study, name, config, size, **changes)
        return Row(name, part, size, runs, varies_plain=part != OURS and name != PLAIN)

    def window(name: str, *vectors: Sequence[str], method: str = "sw", part: str = PAPER) -> Row:
        return Row(
            name,
            part,
            size,
            baseline_per_seed(study, name, study.target, TABLE_2, Baseline(method=method), vectors),
        )

    plain = _plain(models)
    cit = with_equal_updates(varied(plain, difficulty=models.paper.difficulty), study.chapters)
    yield window("SW")
    yield window("SW+D", method="sw_d")
    if study.word_vectors:
        yield window("SW+W2V", [study.word_vectors])
    yield trained(PLAIN, plain)
    yield trained(CIT, cit)
    if study.word_vectors:
        yield trained("MemNN+W2V", plain, word_vectors=study.word_vectors, embedding_size=None)
    if study.source:
        # As in the paper, one source-only model stands in every column.
        alone = training_per_seed(study, SOURCE_ONLY, plain, study.sizes[0], transfer="source_only")
        yield window("SW+Source", [str(run.folder) for run in alone])
        yield Row(SOURCE_ONLY, PAPER, size, alone, varies_plain=True)
        yield trained(PRETRAIN, plain, transfer="pretrain")
        yield trained(JOINT, plain, transfer="joint")
        yield trained("MemNN+CIT+Jo-train", cit, transfer="joint")
        yield trained(WEIGHTED, plain, transfer="weighted", gamma=study.gamma)
        yield trained(BEST, cit, transfer="weighted", gamma=study.gamma)
    if study.source or study.word_vectors:
        yield window("SW+random", _random_vectors(study), part=CONTROLS)
    # Such steps are lost in rounding, so this row shows what the start alone is worth.
    yield trained(UNTRAINED, plain, CONTROLS, epochs=1, learning_rate=1e-12)
    if study.order_controls:
        yield trained(REVERSED, cit, CONTROLS, order="hard_first")
        yield trained(SHUFFLED, cit, CONTROLS, order="random")
    if models.positional:
        transfer = models.positional.transfer if study.source else "none"
        yield trained("Positional", models.positional, OURS, transfer=transfer)
    if models.match:
        yield trained("Match", models.match, OURS, transfer="none")
        if study.source:
            yield trained("Match+Source", models.match, OURS, transfer=_transfer(models.match))


def _choice_rows(study: Study, models: Models, data: str) -> Iterator[Row]:
    def window(
        name: str, *vectors: Sequence[str], method: str = "sw_d", part: str = PAPER, **more: Any
    ) -> Row:
        label, settings = f"{name} {mctest_name(data)}", Baseline(method=method, ties=study.ties)
        return Row(
            name,
            part,
            data,
            baseline_per_seed(study, label, data, TABLE_4, settings, vectors),
            **more,
        )

    # Each source of vectors is tried alone, and then with word2vec.
    extras: dict[str, list[list[str]]] = {"": []}
    if study.word_vectors:
        extras["+W2V"] = [[study.word_vectors]]
    yield window("SW", method="sw")
    yield window("SW+D")
    if study.word_vectors:
        yield window("SW+D+W2V", [study.word_vectors], control="SW+D+random")
    for suffix, more in extras.items():
        for size in study.sizes:
            learned = [
                str(run.folder) for run in training_per_seed(study, PLAIN, _plain(models), size)
            ]
            name, control = f"SW+D+A({size_name(size)}){suffix}", f"SW+D+random{suffix}"
            yield window(
                name, learned, *more, control=control, vectors_of=(size,), adds_word2vec=bool(more)
            )
    for suffix, more in extras.items():
        yield window(f"SW+D+random{suffix}", _random_vectors(study), *more, part=CONTROLS)
    if models.choice:
        others = tuple(other for other in study.mctest if other != data)
        transfer = _transfer(models.choice) if others else "none"
        changes = {"target": data, "source": others, "source_size": None, "transfer": transfer}
        runs = training_per_seed(
            study, f"Choice {mctest_name(data)}", models.choice, None, **changes
        )
        yield Row("Choice", OURS, data, runs)


def _plain(models: Models) -> Config:
    """The paper's network without curriculum, transfer or word vectors."""
    unset = ("chapters", "difficulty", "order", "transfer", "word_vectors")
    return varied(models.paper, **{name: getattr(Config, name) for name in unset})


def _transfer(config: Config) -> str:
    return "weighted" if config.transfer == "none" else config.transfer


def _random_vectors(study: Study) -> list[str]:
    return [f"random:{seed}" for seed in range(study.seeds)]
