"""Prepares a large dataset in a second process, while this one reads another."""

import contextlib
import json
import subprocess
import sys
from collections.abc import Iterator, Sequence

from mcmemnet.core.options import DataOptions
from mcmemnet.data.opening import is_tfds_name
from mcmemnet.files.storage import data_dir

_LARGE_BYTES = 50_000_000
"""Smaller archives are prepared in less time than a process takes to start."""
_START = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[1]);"
    "from mcmemnet.core.options import DataOptions; from mcmemnet.data import open_data;"
    "open_data(sys.argv[2], DataOptions(**json.loads(sys.argv[3])))"
)


@contextlib.contextmanager
def prepared_meanwhile(names: Sequence[str], options: DataOptions) -> Iterator[bool]:
    """Starts on the first of these datasets that is worth it, and stops at the end of the block.

    Yields whether there is one. Opening it in the block waits for the builder's lock. The other
    process is silent and downloads nothing: if it fails, this one does the work itself, and reports
    the error.
    """
    name = next((name for name in names if _is_large_and_unprepared(name, options)), None)
    if name is None:
        yield False
        return
    settings = {"data_dir": data_dir(options), "manual_dir": options.manual_dir, "download": False}
    arguments = json.dumps(sys.path, default=str), name, json.dumps(settings, default=str)
    with subprocess.Popen(
        [sys.executable, "-P", "-c", _START, *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as process:
        try:
            yield True
        finally:
            process.kill()


def _is_large_and_unprepared(name: str, options: DataOptions) -> bool:
    if not is_tfds_name(name):
        return False
    from mcmemnet.data.tfds_data import bytes_to_prepare

    return bytes_to_prepare(name, options) >= _LARGE_BYTES
