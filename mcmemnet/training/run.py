"""`mcmemnet.train`: from a configuration to a finished run folder."""

import contextlib
import dataclasses
import errno
import logging
import os
import platform
from typing import Any, NamedTuple

import keras
import numpy as np
import tensorflow as tf

from mcmemnet.core.errors import UserError
from mcmemnet.data.corpus import cache_folder
from mcmemnet.encoding.encoder import Encoder
from mcmemnet.formats.terms import read_terms
from mcmemnet.formats.word_vectors import read_word_vectors
from mcmemnet.models import model_class
from mcmemnet.readers.base import task_of
from mcmemnet.runs import run_folder
from mcmemnet.runs.config import Config
from mcmemnet.runs.manifest import Manifest
from mcmemnet.runs.trained import Trained
from mcmemnet.text.vocabulary import Vocabulary
from mcmemnet.training import first_hop, initial_model
from mcmemnet.training.distributed import followers
from mcmemnet.training.distributed.team import Team, joined
from mcmemnet.training.domains import Domains
from mcmemnet.training.initial_model import OwnModel
from mcmemnet.training.plan import plan
from mcmemnet.training.prepared import Prepared
from mcmemnet.training.stages import train_stages

_log = logging.getLogger("mcmemnet")


class Run(NamedTuple):
    """The best model, the lines of `metrics.jsonl`, and the contents of `results.json`."""

    model: keras.Model
    history: list[dict[str, Any]]
    results: dict[str, Any]


def train(config: Config, model: OwnModel | None = None) -> Run:
    """Trains as `launch.train` does, or goes on with the interrupted run in the same folder.

    Args:
        config: With `model`, its `model` field only chooses the optimiser and the defaults.
        model: Your own, or a function that makes it of the vocabulary. See `models.Scores`.

    Raises:
        UserError: Where the command would exit with status 2.
    """
    if model is not None and (config.init_from or config.word_vectors):
        raise UserError(
            "init_from and word_vectors have no effect on a model of your own. Leave them out, "
            "and set its first weights yourself."
        )
    try:
        with joined(config) as team:
            if not team.chief:
                return _train(config, model, team)
            with run_folder.locked(config.folder):
                run = _train(config, model, team)
            followers.dismiss(team, *run)
            return run
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        then = "starts again" if config.overwrite else "goes on from the last checkpoint"
        raise UserError(
            f"The disk is full ({error.strerror}). Make room for {config.folder} and --data_dir, "
            f"and run the same command again: it {then}."
        ) from error


def _train(config: Config, own: OwnModel | None, team: Team) -> Run:
    folder = config.folder if team.chief else cache_folder(config)
    interrupted = run_folder.check(folder, config.flags, config.overwrite) if team.chief else None
    earlier = Trained.load(config.init_from) if config.init_from else None
    if rereads := config.model == "reread" and own is None:
        earlier = first_hop.rereader(config, earlier, train)
    vectors = (
        read_word_vectors(config.word_vectors) if config.word_vectors and not earlier else None
    )
    terms = tuple(
        dict.fromkeys([*(earlier.manifest.terms if earlier else ()), *read_terms(config.terms)])
    )
    kind = earlier.model if earlier else model_class(config.model)
    kind = own if isinstance(own, keras.Model) else kind
    task, text = task_of(kind), getattr(kind, "needs_text", False)
    domains = Domains(config, task, terms, text)
    for warning in domains.warnings:
        _log.warning(warning)

    known = earlier.vocabulary if earlier else Vocabulary()
    # A frozen first hop must go on seeing the frequencies that it was trained with.
    vocabulary = known if rereads else known.grown(domains.word_counts(), config.min_count)
    keras.utils.set_random_seed(config.seed)
    if own is not None:
        model = initial_model.own_model(own, vocabulary, task)
    elif earlier:
        model = initial_model.grown_model(earlier.model, vocabulary)
    else:
        model = initial_model.new_model(config, vocabulary, vectors)
    if getattr(model, "needs_text", False) and not text:  # A function's model shows it only now.
        domains = Domains(config, task, terms, text=True)
    stages = plan(config, domains)
    width = (
        {"embedding_size": model.embedding_size}
        if vectors and "embedding_size" not in config.flags
        else {}
    )
    manifest = Manifest(
        task=task,
        flags=config.flags | width,
        data=domains.fingerprints + [stages[0].digest()] * (config.difficulty != Config.difficulty),
        terms=list(terms),
        environment=_environment() | {"replicas": team.replicas},
    )
    changed = interrupted and (interrupted.data, interrupted.terms) != (manifest.data, list(terms))
    if changed or (rereads and first_hop.is_stale(config, domains.fingerprints)):
        raise UserError(
            f"The data has changed since the run in {folder} began. Put it back as it was, choose "
            "another --workdir, or add --overwrite to start again."
        )
    followers.line_up(team, config, model, domains)
    prepared = Prepared(model, Encoder(vocabulary, task), domains, folder)
    if not team.chief:
        return Run(model, *followers.follow(team, config, model, prepared, stages))

    def after_pretraining() -> None:
        taught = {word for source in domains.sources for word in source.corpus.word_counts()}
        taught |= {*known.words, *map(str.lower, vectors.words if vectors else ())}
        initial_model.draw_new_words(model, vocabulary, taught, config.seed)

    with contextlib.nullcontext() if interrupted else run_folder.started(folder, manifest):
        run_folder.write_flags(folder, manifest.flags)
        vocabulary.save(folder / run_folder.VOCABULARY)
        state = train_stages(config, model, prepared, stages, after_pretraining, team)
        temperature, outcomes = prepared.outcomes()
        for split, scored in outcomes.items():
            scored.save(folder / run_folder.OUTCOMES / f"{split}.json")
        dataclasses.replace(manifest, temperature=temperature).write(folder)
        seconds = state.seconds + prepared.training_seconds
        results = {
            **prepared.summaries(outcomes),
            "questions_per_second": round(state.questions / seconds, 1),
            "epochs": len(state.history),
            "weights": int(sum(np.prod(weight.shape) for weight in model.trainable_weights)),
            "target": domains.target.describe(),
            "sources": [source.describe() for source in domains.sources],
            "warnings": domains.warnings,
        }
        run_folder.finish(folder, results)
    return Run(model, state.history, results)


def _environment() -> dict[str, Any]:
    return {
        "python": platform.python_version(),
        "tensorflow": tf.__version__,
        "keras": keras.__version__,
        "machine": platform.machine(),
        "cores": os.cpu_count(),
        "threads": tf.config.threading.get_intra_op_parallelism_threads()
        or os.environ.get("TF_NUM_INTRAOP_THREADS", "default"),
        "onednn": os.environ.get("TF_ENABLE_ONEDNN_OPTS", "default"),
    }
