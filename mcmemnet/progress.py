"""Progress bars. The library is silent unless the `mcmemnet` logger is at level INFO."""

import logging
import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress(items: Iterable[Any] | None, label: str, **settings: Any) -> tqdm:
    """Returns a tqdm bar on stderr, which redraws rarely when stderr is a log file."""
    return tqdm(
        items,
        desc=label,
        disable=not logging.getLogger("mcmemnet").isEnabledFor(logging.INFO),
        mininterval=0.2 if sys.stderr.isatty() else 15,
        leave=False,
        **{"unit": " questions", "delay": 0.5 if sys.stderr.isatty() else 10, **settings},
    )
