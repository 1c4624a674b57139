"""Recognises what our own commands wrote inside a user's data folder, so that it isn't read."""

import json
from pathlib import Path

_RUN = {
    *("run.json", "run.flags", "results.json", "metrics.jsonl", "vocabulary.json", "passages.json"),
    *("model.keras", "checkpoint.npz", "checkpoint-before.npz", "outcomes", "tensorboard"),
}
_EXPORT = {"saved_model.pb", "fingerprint.pb", "variables", "assets", "assets.extra"}


def written_by_us(folder: Path, names: set[str]) -> set[str]:
    """Returns those of the `names` in a folder that belong to a run, an export or a cache."""
    ours = {"mcmemnet_cache"}
    if folder.name == "mcmemnet":  # Under --data_dir.
        ours |= {"made", "counts"}
    if "saved_model.pb" in names:
        ours |= _EXPORT
    if "run.json" in names and _is_manifest(folder / "run.json"):
        ours |= _RUN
    return ours & names


def _is_manifest(path: Path) -> bool:
    try:
        return {"format", "task", "flags"} <= json.loads(path.read_bytes()).keys()
    except (OSError, ValueError, AttributeError):
        return False
