"""Where prepared data is kept, and how a change in its sources is noticed."""

import hashlib
import os
from pathlib import Path

from mcmemnet.core.hashes import sha256
from mcmemnet.core.local_paths import refuse_url
from mcmemnet.core.options import DataOptions
from mcmemnet.files.walk import files


def data_dir(options: DataOptions) -> Path:
    """Returns the folder for prepared datasets and caches. The default is that of TFDS."""
    folder = options.data_dir or os.environ.get("TFDS_DATA_DIR") or "~/tensorflow_datasets"
    refuse_url(folder, "TFDS_DATA_DIR")  # --data_dir has been checked.
    return Path(folder).expanduser()


def encoding_of(options: DataOptions) -> tuple[str, ...]:
    """The part that --text_encoding adds to a fingerprint. Stored runs have none for UTF-8."""
    return (options.text_encoding,) if options.text_encoding else ()


def fingerprint(*parts: Path | str) -> str:
    """Hashes strings, files and folders. A folder counts by its files' names, sizes and times."""
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, str):
            digest.update(repr(part).encode())
        elif part.is_dir():
            for file in files(part.absolute()):
                status = file.stat()
                digest.update(repr((str(file), status.st_size, status.st_mtime_ns)).encode())
        else:
            digest.update(sha256(part).encode())
    return digest.hexdigest()[:32]
