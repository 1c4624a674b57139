"""Training in another process, which reports how far it has come and why it failed."""

import contextlib
import json
import logging
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence

from mcmemnet.core.errors import UserError
from mcmemnet.core.progress import Progress
from mcmemnet.teaching.readers import Base

PROGRAM = (sys.executable, "-m", "launch._teach")
"""It takes the flags of `launch.train`, and says there what it reports."""
_STAGES = {
    "Features": "Reading the labels",
    "Training": "Training",
    "Scoring": "Checking on held-out labels",
}
_LOW_PRIORITY = 10
_LOGGED_CHARACTERS = 2000


def training_flags(base: Base, more: Iterable[str]) -> list[str]:
    """All the flags for teaching `base` but `--target` and `--workdir`."""
    start = "init_from" if base.folder else "encoder"
    # A few validation labels would discard good training by chance. Here the user decides.
    return ["--model=span", f"--{start}={base.source}", "--nokeep_untrained", *more]


class Training:
    """Starts the command at a low priority, so that questions are still answered promptly."""

    def __init__(self, command: Sequence[str]) -> None:
        self._log = tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace")  # noqa: SIM115
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,  # It closes even if we are killed, and that ends the training.
            stdout=subprocess.PIPE,
            stderr=self._log,
            umask=0o077,  # Its caches hold the words of the labels.
            # Ctrl-C is for us. In a new session, Linux would disregard the priority.
            process_group=0,
        )
        with contextlib.suppress(AttributeError, OSError):  # Windows has no such call.
            os.setpriority(os.PRIO_PROCESS, self._process.pid, _LOW_PRIORITY)

    def wait(self, report: Callable[[str, float | None], None]) -> None:
        """Reports each stage with the share of it that is done.

        Raises:
            UserError: If the process fails or is killed.
        """
        with self._log, self._process:
            error = self._follow(report)
            status = self._process.wait()
            if status < 0:
                raise UserError(
                    f"Training was ended by signal {-status}, as happens when memory runs out."
                )
            if status and status != 2:  # That status is a user's mistake, and this is ours.
                self._log.seek(0)
                logging.getLogger("mcmemnet").warning(self._log.read()[-_LOGGED_CHARACTERS:])
            if status:
                raise UserError(error or f"Training ended with status {status}. See the log.")

    def kill(self) -> None:
        self._process.kill()

    def _follow(self, report: Callable[[str, float | None], None]) -> str | None:
        """Returns the error that the process reported, if any."""
        error, is_training = None, False
        for message in map(json.loads, self._process.stdout or ()):
            if "error" in message:
                error = message["error"]
                continue
            label, done, total = Progress(**message["progress"])
            was_training = is_training
            if label == "Training":
                is_training = done != total
            # Scoring also comes between epochs, where it is part of training.
            if label in _STAGES and (label == "Training") == (is_training or was_training):
                report(_STAGES[label], done / total if total else None)
        return error
