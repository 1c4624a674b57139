"""`launch.train` in another process, whose log says how far it has come."""

import collections
import contextlib
import os
import re
import subprocess
from collections.abc import Callable, Sequence

from mcmemnet.core.errors import UserError

_BAR = re.compile(r"(Features|Training|Scoring): +(\d+)%")
_STAGES = {
    "Features": "Reading the labels",
    "Training": "Training",
    "Scoring": "Checking on held-out labels",
}


class Training:
    """Starts the command at a low priority, so that questions are still answered promptly."""

    def __init__(self, command: Sequence[str]) -> None:
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            env=os.environ | {"TQDM_MININTERVAL": "0.5", "PYTHONIOENCODING": "utf-8"},
            encoding="utf-8",
            errors="replace",
            # Ctrl-C is for the server. In a new session, Linux would disregard the priority.
            process_group=0,
        )
        with contextlib.suppress(AttributeError, OSError):  # Windows has no such call.
            os.setpriority(os.PRIO_PROCESS, self._process.pid, 10)

    def wait(self, report: Callable[[str, float], None]) -> None:
        """Reports each stage with the share of it that is done.

        Raises:
            UserError: With the end of the log, if the process fails or is killed.
        """
        last: collections.deque[str] = collections.deque(maxlen=6)
        trained = False
        with self._process:
            for line in self._process.stderr or ():
                if not (bar := _BAR.match(line)):
                    last.append(line)
                elif bar[1] == "Training" or not trained:  # Scoring also comes between epochs.
                    report(_STAGES[bar[1]], int(bar[2]) / 100)
                    trained = bar[1] == "Training" and bar[2] != "100"
        if (status := self._process.returncode) < 0:
            raise UserError(
                f"Training was ended by signal {-status}, as happens when memory runs out."
            )
        if status:
            raise UserError("".join(last).rpartition("Error: " if status == 2 else "\0")[2].strip())

    def kill(self) -> None:
        self._process.kill()
