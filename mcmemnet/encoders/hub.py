"""Finds a pretrained encoder's files: in a folder, in Hugging Face's cache, or on its hub."""

import contextlib
import threading
from concurrent.futures import Future
from pathlib import Path
from typing import Any, NamedTuple

from mcmemnet.core.errors import UserError

DEFAULT_READER = "deepset/tinyroberta-squad2"
"""The span reader's encoder, unless another is named."""
PINNED = {DEFAULT_READER: "12b287c9df677e28b07f0a023850dba68c997dbf"}
"""The commit that a name without a revision means, so that no upload changes our answers."""
RESCORER = "cross-encoder/ms-marco-MiniLM-L6-v2@233902d25c440f23af6f7d6e94d2946bac0bee0a"
"""It judges the passages that a folder's search finds."""

STALLED_SECONDS = 90
"""A download that reports no progress for so long is given up. It reports every 10 MB."""

_MODEL = ("config.json", "model.safetensors")
_TOKENISERS = (
    ("tokenizer.json",),
    ("tokenizer_config.json", "vocab.txt"),
    ("tokenizer_config.json", "vocab.json", "merges.txt"),
)
"""Any one of these sets of files describes a tokeniser."""
_OPTIONAL = ("added_tokens.json", "special_tokens_map.json")
_WANTED = sorted({*_MODEL, *_OPTIONAL}.union(*_TOKENISERS))


class Found(NamedTuple):
    """A checkpoint's name as given, its folder, and its commit if it came from the hub."""

    name: str
    folder: Path
    revision: str | None


def find(encoder: str, download: bool) -> Found:
    """Takes a folder or `name[@revision]`. With `download`, fetches what isn't in the cache."""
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
    return Found(encoder, folder, revision)


def files_in(folder: Path) -> list[Path]:
    """Returns those files of a checkpoint that are read."""
    return [folder / name for name in _WANTED if (folder / name).is_file()]


def _missing(folder: Path) -> list[str]:
    missing = [name for name in _MODEL if not (folder / name).is_file()]
    if not any(all((folder / name).is_file() for name in names) for names in _TOKENISERS):
        missing.append("tokenizer.json (or a vocabulary with its tokenizer_config.json)")
    return missing


def _fetch(encoder: str, download: bool) -> Path:
    import huggingface_hub  # Slow to import, and a run folder has no need of it.
    from huggingface_hub import constants

    name, _, revision = encoder.partition("@")
    revision = revision or PINNED.get(name, "")
    if revision:  # Where a commit lies is documented, and asking takes half a second of imports.
        repository = f"models--{name.replace('/', '--')}"
        snapshot = Path(constants.HF_HUB_CACHE, repository, "snapshots", revision)
        if not _missing(snapshot):
            return snapshot
    with contextlib.suppress(OSError, ValueError):
        cached = huggingface_hub.try_to_load_from_cache(name, _MODEL[0], revision=revision or None)
        if isinstance(cached, str) and not _missing(Path(cached).parent):
            return Path(cached).parent
    reason = "--nodownload is set"
    if download:
        try:
            return _download(name, revision or None)
        except Exception as error:  # The client lets through the errors of several transports.
            reason = f"{type(error).__name__}: {' '.join(str(error).split())[:200]}"
    raise UserError(
        f"--encoder={encoder} is not a folder, has no whole copy here and wasn't downloaded "
        f"({reason}). Save config.json, model.safetensors and the tokeniser's files from "
        f"https://huggingface.co/{name}/tree/{revision or 'main'} in one folder, and pass that "
        "folder as --encoder."
    )


def _download(name: str, revision: str | None) -> Path:
    """Waits while the download advances. Not all of the client's own waits have a limit."""
    import huggingface_hub

    advanced, folder = threading.Event(), Future[Path]()

    class Progress(huggingface_hub.utils.tqdm):
        def update(self, n: float | None = 1) -> Any:
            if n:
                advanced.set()
            return super().update(n)

    def fetch(file: str, revision: str | None) -> Path:
        advanced.set()
        path = huggingface_hub.hf_hub_download(name, file, revision=revision, tqdm_class=Progress)
        return Path(path)

    def fetch_all() -> None:
        try:
            snapshot = fetch(_MODEL[0], revision).parent
            held = huggingface_hub.HfApi().list_repo_files(name, revision=snapshot.name)
            # The weights come last, so that a copy that has them is whole.
            for file in [*(each for each in _WANTED if each not in _MODEL), _MODEL[1]]:
                if file in held:
                    fetch(file, snapshot.name)
            folder.set_result(snapshot)
        except Exception as error:
            folder.set_exception(error)
        advanced.set()

    threading.Thread(target=fetch_all, daemon=True).start()
    while not folder.done():
        if not advanced.wait(STALLED_SECONDS):
            raise TimeoutError(f"the download stalled for {STALLED_SECONDS} seconds")
        advanced.clear()
    return folder.result()
