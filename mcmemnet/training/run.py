"""`mcmemnet.train`: from a configuration to a finished run folder."""

import dataclasses
import errno
import logging
import os
import platform
from collections.abc import Callable
from typing import Any, NamedTuple

import keras
import numpy as np
import tensorflow as tf

from mcmemnet import files
from mcmemnet.config import Config
from mcmemnet.encoding.encoder import Encoder
from mcmemnet.errors import UserError
from mcmemnet.models import model_class
from mcmemnet.models.base import task_of
from mcmemnet.text.finder import read_terms
from mcmemnet.text.vocabulary import Vocabulary
from mcmemnet.text.word_vectors import read_word_vectors
from mcmemnet.training import checkpoint, initial_model, run_folder
from mcmemnet.training.domains import Domains
from mcmemnet.training.loop import Loop
from mcmemnet.training.manifest import Manifest
from mcmemnet.training.plan import plan
from mcmemnet.training.prepared import Prepared
from mcmemnet.training.trained import Trained

OwnModel = keras.Model | Callable[[Vocabulary], keras.Model]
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
    try:
        with run_folder.locked(config.folder):
            return _train(config, model)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise UserError(
            f"The disk is full ({error.strerror}). Make room for {config.folder} and --data_dir, "
            "and run the same command again: it goes on from the last checkpoint."
        ) from error


def _train(config: Config, own: OwnModel | None) -> Run:
    folder = config.folder
    interrupted = run_folder.check(folder, config.flags, config.overwrite)
    earlier = _earlier_run(config)
    vectors = read_word_vectors(config.word_vectors) if config.word_vectors else None
    terms = tuple(
        dict.fromkeys([*(earlier.manifest.terms if earlier else ()), *read_terms(config.terms)])
    )
    kind = own if isinstance(own, keras.Model) else model_class(config.model)
    task = task_of(kind)
    domains = Domains(config, task, terms, text=getattr(kind, "needs_text", False))
    for warning in domains.warnings:
        _log.warning(warning)
    manifest = Manifest(
        task=task,
        flags=config.flags,
        data=domains.fingerprints,
        terms=list(terms),
        environment=_environment(),
    )
    if interrupted and (interrupted.data, interrupted.terms) != (manifest.data, manifest.terms):
        raise UserError(
            f"The data has changed since the run in {folder} began. Put it back as it was, choose "
            "another --workdir, or add --overwrite to start again."
        )

    known = earlier.vocabulary if earlier else Vocabulary()
    vocabulary = known.grown(domains.word_counts(), config.min_count)
    keras.utils.set_random_seed(config.seed)
    if own is not None:
        model = own if isinstance(own, keras.Model) else own(vocabulary)
    elif earlier:
        model = initial_model.grown_model(config, earlier.model, vocabulary)
    else:
        model = initial_model.new_model(config, vocabulary, vectors)
    stages = plan(config, domains)
    prepared = Prepared(model, Encoder(vocabulary, task), domains, folder)

    if not interrupted:
        run_folder.start(folder, manifest)
    run_folder.write_flags(folder, config.flags)
    vocabulary.save(folder / run_folder.VOCABULARY)
    state, saved = checkpoint.latest(folder)
    _log.info(f"{'Going on with the run' if saved else 'Training'} in {folder}")
    while True:
        Loop(config, model, prepared.training, stages[state.stage], prepared.measure).run(
            state, saved
        )
        model.load_weights(folder / run_folder.MODEL)
        if state.stage + 1 == len(stages):
            break
        seen = {word for source in domains.sources for word in source.corpus.word_counts()}
        initial_model.draw_new_words(model, vocabulary, seen | set(known.words), config.seed)
        state, saved = dataclasses.replace(state, stage=1, epoch=0, best=-1.0, stale=0), None

    seconds = state.seconds + prepared.training_seconds
    temperature, outcomes = prepared.outcomes()
    for split, scored in outcomes.items():
        scored.save(folder / run_folder.OUTCOMES / f"{split}.json")
    dataclasses.replace(manifest, temperature=temperature).write(folder)
    results = {
        **prepared.summaries(outcomes),
        "questions_per_second": round(state.questions / seconds, 1),
        "epochs": len(state.history),
        "weights": int(sum(np.prod(weight.shape) for weight in model.trainable_weights)),
        "target": domains.target.describe(),
        "sources": [source.describe() for source in domains.sources],
        "warnings": domains.warnings,
    }
    files.write_json(folder / run_folder.RESULTS, results)
    files.remove(folder / run_folder.EARLIER_CHECKPOINT)
    return Run(model, state.history, results)


def _earlier_run(config: Config) -> Trained | None:
    if not config.init_from:
        return None
    if config.word_vectors:
        raise UserError("--word_vectors has no effect with --init_from, which has its own weights.")
    earlier = Trained.load(config.init_from)
    if (kind := earlier.manifest.flags["model"]) != config.model:
        raise UserError(f"--model={config.model} contradicts {config.init_from}, a {kind} run.")
    return earlier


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
