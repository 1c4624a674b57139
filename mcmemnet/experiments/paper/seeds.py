"""Makes a row's runs, one for each seed, and gives each its folder."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mcmemnet.baselines import Baseline
from mcmemnet.experiments.jobs.runner import data_options, folder_name, placed_under
from mcmemnet.experiments.jobs.variations import varied
from mcmemnet.experiments.paper.baseline_runs import BaselineRun, Procedure
from mcmemnet.experiments.paper.study import Study
from mcmemnet.runs.config import Config


def training_per_seed(
    study: Study, name: str, config: Config, size: int | None, **changes: Any
) -> list[Config]:
    """Returns a run for each seed, on the study's data unless `changes` name other data."""
    data = {"target": study.target, "source": study.source or (), "source_size": study.source_size}
    changes = vars(data_options(study)) | data | {"target_size": size, "overwrite": False} | changes
    return [
        placed_under(
            study.folder / "runs",
            f"{name} {size or 'all'} seed {seed}",
            varied(config, seed=seed, **changes),
        )
        for seed in range(study.seeds)
    ]


def baseline_per_seed(
    study: Study,
    label: str,
    data: str,
    procedure: Procedure,
    base: Baseline,
    vectors: Sequence[Sequence[str]],
) -> list[BaselineRun]:
    """Returns a baseline's run for each seed.

    Each item of `vectors` adds a word-vector term, and lists one source for all seeds or one each.
    """
    by_seed = [
        dataclasses.replace(
            base,
            task=procedure.task,
            word_vectors=tuple(term[seed % len(term)] for term in vectors),
        )
        for seed in range(max(map(len, vectors), default=1))
    ]

    def place(settings: Baseline, label: str) -> Path:
        key = [
            data,
            base.method,
            base.ties,
            [Path(source).name for source in settings.word_vectors],
        ]
        return study.folder / "baselines" / folder_name(label, key)

    tuning = place(by_seed[0], f"{label} weights") / "weights.json"
    runs = []
    for seed, settings in enumerate(by_seed):
        sources = map(Path, (*settings.word_vectors, *by_seed[0].word_vectors))
        needs = tuple(path for path in sources if path.parent == study.folder / "runs")
        folder, options = place(settings, f"{label} seed {seed}"), data_options(study)
        runs.append(
            BaselineRun(folder, settings, data, options, procedure, by_seed[0], tuning, needs)
        )
    return runs
