"""Where a folder's review is kept: with the user's data, not with the documents or a cache."""

import hashlib
import os
import re
from pathlib import Path

import platformdirs

from mcmemnet.core.errors import UserError
from mcmemnet.core.local_paths import refuse_url
from mcmemnet.review.store import Store

_NAME_CHARACTERS = 40


def default_path(documents: Path) -> Path:
    """Such as ~/.local/share/mcmemnet/reviews/leases-3f2a9c1b.jsonl, for a folder `leases`."""
    real = documents.expanduser().resolve()
    name = re.sub(r"[^\w-]+", "-", real.name)[:_NAME_CHARACTERS].strip("-") or "documents"
    return _home() / f"{name}-{hashlib.sha256(os.fsencode(real)).hexdigest()[:8]}.jsonl"


def path_of(review: str | Path | None, documents: Path) -> Path:
    """The file that a user means: the one named, another folder's review, or else this one's."""
    if not review:
        return default_path(documents)
    refuse_url(review, "A review")
    path = Path(review).expanduser()
    if not path.is_dir():
        return path
    if not (its := default_path(path)).exists():
        raise UserError(
            f"The folder {review} has no review. Begin one with `mcmemnet serve`, or name its file."
        )
    return its


def orphans() -> dict[Path, str]:
    """The reviews in the default place whose folder is no longer there, each with that folder."""
    found = {}
    for path in sorted(_home().glob("*.jsonl")):
        try:
            folders = {seen.folder for seen in Store(path).contents().whereabouts.values()}
        except UserError:  # Whoever opens that one will be told.
            continue
        if folders and not any(map(os.path.exists, folders)):
            found[path] = min(folders)
    return found


def _home() -> Path:
    return platformdirs.user_data_path("mcmemnet", appauthor=False) / "reviews"
