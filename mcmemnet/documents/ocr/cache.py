"""Keeps what was recognised in a picture, under the hash of its pixels, for its owner alone."""

import contextlib
import functools
import hashlib
import json
from pathlib import Path

from PIL import Image

from mcmemnet.documents import job
from mcmemnet.documents.ocr import engine
from mcmemnet.documents.ocr.engine import Recognised, RecognisedLine

_FOLDER = "ocr"


def recognised(picture: Image.Image, page: int, pages: int) -> Recognised:
    """Returns the lines of an RGB picture, which is one of a document's pages."""
    job.step(f"OCR, page {page} of {pages}")
    folder = job.cache_folder()
    if not folder:
        return engine.recognise(picture)
    digest = hashlib.sha256(_version() + repr(picture.size).encode())
    digest.update(picture.tobytes())
    path = folder / _FOLDER / f"{digest.hexdigest()}.json"
    with contextlib.suppress(OSError, ValueError, TypeError):  # It is missing, or damaged.
        lines, *rest = json.loads(path.read_bytes())
        return Recognised([RecognisedLine(*line) for line in lines], *rest)
    found = engine.recognise(picture)
    with contextlib.suppress(OSError):  # A full disk costs time, but no text.
        _keep(found, path)
    return found


def _keep(found: Recognised, path: Path) -> None:
    from mcmemnet.files import writing  # Only here, since most PDFs have no scans.

    for folder in (path.parents[1], path.parent):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with writing.whole(path) as partial:
        partial.touch(mode=0o600)
        partial.write_text(json.dumps(found), encoding="utf-8")


@functools.cache
def _version() -> bytes:
    """Only this folder counts, so that a change in how lines are laid out keeps hours of OCR."""
    import importlib.metadata

    code = (path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    return importlib.metadata.version("rapidocr").encode() + b"".join(code)
