"""The batch that every model takes: a dict of flat tensors, without padding.

An axis, such as `token`, has `token_count [B]` and `token_row [N]`, and each other `token_*` entry
has one value for each of its N items. Entries on no axis have one value a question. An entry that
points into another axis counts from the start of its own row. docs/extending.md lists them all.
"""

from collections.abc import Collection

import tensorflow as tf

Batch = dict[str, tf.Tensor]
TEXT = (
    *("passage", "question", "candidate_text"),
    *("token_start", "token_end", "query_start", "query_end"),
)
"""The entries that training keeps only for a model that sets `needs_text`."""


def axis_of(name: str, names: Collection[str]) -> str | None:
    """Returns the axis of the entry `name`, or None if it has one value a question."""
    axis, _, rest = name.partition("_")
    return axis if rest != "count" and f"{axis}_count" in names else None
