"""A run as the workers other than the chief see it: line up, follow, and be dismissed."""

import hashlib
import json
import logging
from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf

from mcmemnet.readers.base import make_weights
from mcmemnet.runs.config import Config
from mcmemnet.training import interrupts
from mcmemnet.training.distributed.team import Team
from mcmemnet.training.domains import Domains
from mcmemnet.training.loop import Loop
from mcmemnet.training.plan import Stage
from mcmemnet.training.prepared import Prepared

History = list[dict[str, Any]]

# Each machine may keep its copies elsewhere.
_PATHS = ("target", "source", "terms", "init_from", "word_vectors", "difficulty")
_log = logging.getLogger("mcmemnet")


def line_up(team: Team, config: Config, model: keras.Model, domains: Domains) -> None:
    """Checks that all workers mean the same run, and gives them the chief's first weights."""
    if team.workers == 1:
        return
    make_weights(model)
    team.agree(
        {f"--{name}": value for name, value in config.flags.items() if name not in _PATHS}
        | {
            "its training data": _describe(domains),
            "its count of weights": model.count_params(),
            "its TensorFlow": tf.__version__,
            "its Keras": keras.__version__,
        }
    )
    # Features may depend on frozen weights, such as word vectors.
    model.set_weights(team.exchange(*(model.get_weights() if team.chief else ()))[0].arrays)


def follow(
    team: Team, config: Config, model: keras.Model, prepared: Prepared, stages: Sequence[Stage]
) -> tuple[History, dict[str, Any]]:
    """Takes part in the chief's steps. Ends with its best weights, history and results."""
    _log.info(f"Training as one of {team.workers} workers. The chief reports and writes the run.")
    with interrupts.deferred() as stop:
        while "results" not in (order := team.exchange()[0]).fields:
            if "stage" in order.fields:
                stage = stages[order.fields["stage"]]
                loop = Loop(config, model, prepared.training, stage, prepared.measure, team)
            else:
                loop.follow(order, stop)
    model.set_weights(order.arrays)
    return order.fields["history"], order.fields["results"]


def dismiss(team: Team, model: keras.Model, history: History, results: dict[str, Any]) -> None:
    """The chief's last message."""
    if team.workers > 1:
        team.exchange(*model.get_weights(), history=history, results=results, last=True)


def _describe(domains: Domains) -> str:
    """Goes by content: a dataset's fingerprint may depend on where and when it was copied."""
    digest = hashlib.sha256()
    for domain in domains.training:
        corpus = domain.corpus
        digest.update(json.dumps(corpus.words).encode())
        for values in (domain.rows, corpus.counts, corpus.answers, corpus.passages):
            digest.update(values.tobytes())
    questions = sum(len(domain.rows) for domain in domains.training)
    return f"{questions:,} questions with digest {digest.hexdigest()[:8]}"
