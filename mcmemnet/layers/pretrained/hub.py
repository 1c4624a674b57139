"""Finds a pretrained encoder's files: in a folder, in Hugging Face's cache, or on its hub."""

import contextlib
from pathlib import Path

from mcmemnet.core.errors import UserError

_MODEL = ("config.json", "model.safetensors")
_TOKENISERS = (
    ("tokenizer.json",),
    ("tokenizer_config.json", "vocab.txt"),
    ("tokenizer_config.json", "vocab.json", "merges.txt"),
)
"""Any one of these sets of files describes a tokeniser."""
_OPTIONAL = ("added_tokens.json", "special_tokens_map.json")
_WANTED = sorted({*_MODEL, *_OPTIONAL}.union(*_TOKENISERS))


def find(encoder: str, download: bool) -> tuple[Path, str | None]:
    """Returns the folder of a checkpoint, and its commit if `encoder` is `name[@revision]`."""
    folder, revision = Path(encoder).expanduser(), None
    if not folder.is_dir():
        folder = _fetch(encoder, download)
        revision = folder.name
    if missing := _missing(folder):
        raise UserError(
            f"--encoder={encoder} lacks {' and '.join(missing)}. It takes a BERT, DistilBERT or "
            "RoBERTa model in Hugging Face's layout, with its weights in one safetensors file: "
            "pickled weights are never loaded."
        )
    return folder, revision


def _missing(folder: Path) -> list[str]:
    missing = [name for name in _MODEL if not (folder / name).is_file()]
    if not any(all((folder / name).is_file() for name in names) for names in _TOKENISERS):
        missing.append("tokenizer.json (or a vocabulary with its tokenizer_config.json)")
    return missing


def _fetch(encoder: str, download: bool) -> Path:
    import huggingface_hub  # Slow to import, and a run folder has no need of it.

    name, _, revision = encoder.partition("@")
    with contextlib.suppress(OSError, ValueError):
        cached = huggingface_hub.try_to_load_from_cache(name, _MODEL[0], revision=revision or None)
        if isinstance(cached, str) and not _missing(Path(cached).parent):
            return Path(cached).parent
    reason = "--nodownload is set"
    if download:
        try:
            folder = huggingface_hub.snapshot_download(
                name, revision=revision or None, allow_patterns=_WANTED
            )
            return Path(folder)
        except Exception as error:  # The client lets through the errors of several transports.
            reason = f"{type(error).__name__}: {' '.join(str(error).split())[:200]}"
    raise UserError(
        f"--encoder={encoder} is not a folder, has no whole copy here and wasn't downloaded "
        f"({reason}). Save config.json, model.safetensors and the tokeniser's files from "
        f"https://huggingface.co/{name}/tree/{revision or 'main'} in one folder, and pass that "
        "folder as --encoder."
    )
