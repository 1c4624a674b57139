"""Writes a run as a SavedModel for TF Serving."""

from pathlib import Path

import tensorflow as tf

from mcmemnet.core.errors import UserError
from mcmemnet.core.local_paths import refuse_url
from mcmemnet.export import warmup
from mcmemnet.files import writing
from mcmemnet.runs.answer_graph import AnswerGraph
from mcmemnet.runs.trained import Trained


def export(run: Trained, export_dir: str | Path, min_confidence: float = 0.0) -> Path:
    """Adds the next version folder to `export_dir`, whole or not at all, and returns it."""
    refuse_url(export_dir, "--export_dir")
    base = Path(export_dir).expanduser()
    if base.exists() and not base.is_dir():
        raise UserError(f"--export_dir={base} is a file. Give a folder.")
    if (base / "saved_model.pb").exists():
        raise UserError(f"--export_dir={base} is itself a version. Give the folder above it.")
    graph = AnswerGraph(run, min_confidence)
    serve = tf.function(graph.__call__).get_concrete_function(*run.task.graph.signature)

    # Saving the graph's own objects would bring along each layer, and state that only trains.
    served = tf.Module()
    served.weights = list(serve.variables)
    served.tables = [
        part
        for part in tf.train.TrackableView(graph).descendants()
        if isinstance(part, tf.saved_model.experimental.TrackableResource)
    ]
    # An empty whitelist refuses ops from any add-on library, which a server may lack.
    options = tf.saved_model.SaveOptions(
        namespace_whitelist=[], experimental_custom_gradients=False
    )
    with writing.scratch_folder(base) as scratch:
        written = scratch / "version"
        try:
            tf.saved_model.save(served, str(written), {"serving_default": serve}, options)
            warmup.write(written, run.task.graph.example)
        except tf.errors.OpError as error:
            raise UserError(
                f"{base} could not be written, so no version was added: {error.message[:300]}. "
                "Check that the disk has room and that you may write there."
            ) from error
        # Numbered only now, as another export may have finished meanwhile.
        versions = [int(path.name) for path in base.glob("[0-9]*") if path.name.isdecimal()]
        return written.rename(base / str(max(versions, default=0) + 1))
