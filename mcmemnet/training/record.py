"""What a run writes down about itself: its manifest at the start, and its results at the end."""

import dataclasses
import logging
import os
import platform
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from mcmemnet.run_files import run_folder
from mcmemnet.run_files.manifest import Manifest
from mcmemnet.training.checkpoint import State
from mcmemnet.training.setup import ENOUGH_TO_TELL, Setup
from mcmemnet.training.split_features import SplitFeatures


def manifest_of(setup: Setup, replicas: int) -> Manifest:
    flags, earlier = setup.inputs.start.flags, setup.inputs.earlier
    chapters = [setup.stages[0].digest()] if flags["difficulty"] != "frequency" else []
    inherited_revision = earlier.manifest.encoder_revision if earlier else None
    return Manifest(
        task=setup.inputs.task.name,
        flags=flags,
        data=setup.domains.fingerprints + chapters,
        terms=list(setup.inputs.terms),
        encoder_revision=setup.inputs.start.encoder_revision or inherited_revision,
        environment=_environment() | {"replicas": replicas},
    )


def write_results(
    folder: Path, manifest: Manifest, setup: Setup, features: SplitFeatures, state: State
) -> dict[str, Any]:
    """Calibrates and scores the best model. Writing `results.json`, the last step, ends the run."""
    calibration, warnings, outcomes, summaries = features.judge()
    gain = {}
    if state.untrained is not None:
        gain = {
            "untrained": {
                f"validation_{setup.inputs.task.metric}": state.untrained,
                "kept": state.keeps_start,
            }
        }
        warnings += _about_the_gain(state, state.untrained, len(outcomes["validation"]))
    for warning in warnings:
        logging.getLogger("mcmemnet").warning(warning)
    for split, scored in outcomes.items():
        scored.save(folder / run_folder.OUTCOMES / f"{split}.json")
    dataclasses.replace(manifest, calibration=dict(calibration)).write(folder)
    seconds = state.seconds + features.training_seconds
    results = {
        **summaries,
        **gain,
        "questions_per_second": round(state.questions / seconds, 1),
        "epochs": len(state.history),
        "weights": int(sum(np.prod(weight.shape) for weight in setup.model.trainable_weights)),
        "target": setup.domains.target.describe(),
        "sources": [source.describe() for source in setup.domains.sources],
        "warnings": setup.domains.warnings + warnings,
    }
    run_folder.finish(folder, results)
    return results


def _about_the_gain(state: State, before: float, questions: int) -> list[str]:
    lines, after = [], state.best
    if state.keeps_start:
        lines.append(
            f"No epoch beat the {before:.1f} that the reader scored on validation untrained, so "
            "this run keeps the weights that it started with."
        )
    elif after < before:
        lines.append(
            f"Validation fell from {before:.1f} to {after:.1f}, which may be chance with "
            f"{questions} questions, so this run keeps what it learned."
        )
    if questions < ENOUGH_TO_TELL:
        lines.append(
            f"With {questions} validation questions it can't be told whether training helps (they "
            f"score {before:.1f} before and {after:.1f} after), nor how far confidence can be "
            "trusted on your documents. Put a hundred in the validation split to find out."
        )
    return lines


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
