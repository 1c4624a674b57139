"""Progress bars. The library is silent unless the `mcmemnet` logger is at level INFO."""

import contextlib
import logging
import os
import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


class _AsLines:
    """Turns each redrawing of a bar into a line of stderr."""

    def write(self, drawn: str) -> None:
        if drawn.strip():
            with contextlib.suppress(BrokenPipeError):  # The work goes on if nobody is reading.
                print(drawn.strip(), file=sys.stderr, flush=True)


def progress(items: Iterable[Any] | None, label: str, **settings: Any) -> tqdm:
    """Returns a tqdm bar on stderr. In a log file it is a plain line now and then."""
    live = {"mininterval": 0.2, "delay": 0.5}
    every = float(os.environ.get("TQDM_MININTERVAL", 15))
    logged = {"mininterval": every, "delay": min(every, 10), "file": _AsLines()}
    logged |= {"ncols": 0, "position": 0}
    return tqdm(
        items,
        desc=label,
        disable=not logging.getLogger("mcmemnet").isEnabledFor(logging.INFO),
        leave=False,
        **{"unit": " questions", **(live if sys.stderr.isatty() else logged), **settings},
    )
