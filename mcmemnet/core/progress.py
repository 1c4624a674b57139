"""How far long work has come: as a bar, or as data for a listener.

The library is silent unless the `mcmemnet` logger is at level INFO.
"""

import contextlib
import io
import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from tqdm import tqdm

_REPORT_SECONDS = 0.5


class Progress(NamedTuple):
    """`done` of the `total` items of the work called `label`. The total may be unknown."""

    label: str
    done: float
    total: float | None


_listeners: list[Callable[[Progress], None]] = []


@contextlib.contextmanager
def reported_to(listener: Callable[[Progress], None]) -> Iterator[None]:
    """Gives the progress of every thread to `listener`, in place of drawing bars."""
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


class _Reported(tqdm):
    """Tells the listeners whenever a bar would be drawn."""

    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        for listener in _listeners:
            listener(Progress(self.desc, self.n, self.total))

    def close(self) -> None:
        """Work that stopped early is over too."""
        if not self.disable:
            self.total = self.n
            self.display()
        super().close()


class _AsLines:
    """Turns each redrawing of a bar into a line of stderr."""

    def write(self, drawn: str) -> None:
        if drawn.strip():
            with contextlib.suppress(BrokenPipeError):  # The work goes on if nobody is reading.
                print(drawn.strip(), file=sys.stderr, flush=True)


def progress(items: Iterable[Any] | None, label: str, **settings: Any) -> tqdm:
    """Returns a tqdm bar on stderr. In a log file it is a plain line now and then."""
    if _listeners:
        paced = {
            "mininterval": _REPORT_SECONDS,
            "miniters": 0,
            "leave": False,
            "file": io.StringIO(),
        }
        return _Reported(items, desc=label, **settings | paced)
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
