"""Times a command of this checkout of the project, or of another, in this Python."""

import io
import os
import subprocess
import sys
import time
from pathlib import Path

OWN = Path(__file__).parents[1]
_IMPORTS = (
    "import mcmemnet.training.run, mcmemnet_datasets as builders;"
    "print(mcmemnet.__file__, builders.__file__, sep='\\n')"
)


class Checkout:
    """A folder of the project's code. Making one caches its bytecode and that of the libraries.

    Args:
        folder: Made by `git worktree add` or `git archive`, for example.
        scratch: Where to keep the bytecode.
    """

    def __init__(self, folder: str | Path, scratch: str | Path) -> None:
        self._folder, scratch = Path(folder).resolve(), Path(scratch).resolve()
        packages = self._folder / "datasets"
        self._environment = os.environ | {
            "PYTHONPATH": os.pathsep.join(map(str, (self._folder, packages))),
            "PYTHONPYCACHEPREFIX": str(scratch / "bytecode"),
            "PYTHONDONTWRITEBYTECODE": "",
        }
        process = self._start("-c", _IMPORTS, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        found = [Path(line).resolve() for line in process.communicate()[0].splitlines()]
        if not found or not all(path.is_relative_to(self._folder) for path in found):
            raise SystemExit(f"The project can't be imported from {self._folder}.")

    def measure(self, command: str, *arguments: str) -> dict[str, float]:
        """Runs a module from start to exit. The memory is that of its largest process."""
        start = time.perf_counter()
        process = self._start(
            "-m", command, *arguments, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        )
        with process.stderr or io.StringIO() as stream:
            stderr = stream.read()
        _, process.returncode, usage = os.wait4(process.pid, 0)
        if process.returncode:
            raise SystemExit(f"{stderr}Failed in {self._folder}: {command} {' '.join(arguments)}")
        return {
            "seconds": round(time.perf_counter() - start, 2),
            "processor_seconds": round(usage.ru_utime + usage.ru_stime, 2),
            "peak_gb": round(usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9, 2),
            "lines_of_stderr": len(stderr.splitlines()),
        }

    def output(self, *arguments: str) -> str:
        """Returns what Python prints, given these arguments."""
        return self._start(*arguments, stdout=subprocess.PIPE).communicate()[0]

    def _start(self, *arguments: str, stdout: int, stderr: int | None = None) -> subprocess.Popen:
        return subprocess.Popen(
            [sys.executable, *arguments],
            cwd=self._folder,
            env=self._environment,
            stdout=stdout,
            stderr=stderr,
            text=True,
        )
