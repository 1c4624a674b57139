"""Says why a folder gives no answer, and is no surer of that than what was read allows."""

from collections.abc import Sequence

from mcmemnet.search.snapshot import Snapshot, Within

NOT_SAID = "the documents don't seem to say"
BLANK = "the table's cell for that is blank"
_SUREST = 0.95
"""A document may say it in other words. Nor is one unread file among thousands rounded away."""


def not_named(names: Sequence[str]) -> str:
    listed = " together with ".join(f'"{name}"' for name in names)
    return f"no document mentions {listed}"


def qualified(snapshot: Snapshot, within: Within, why: str, confidence: float) -> tuple[str, float]:
    """Returns a refusal's reason and confidence, given that an unread file may hold the answer."""
    if not snapshot.size:
        return "the folder holds no text that could be read", 0.0
    unread = {file.name for file in snapshot.unread}
    if within is not None:
        unread &= {within} if isinstance(within, str) else set(within)
    if not unread:
        return why, min(confidence, _SUREST)
    files = "1 file was" if len(unread) == 1 else f"{len(unread):,} files were"
    read = snapshot.stamp_of.keys() - unread
    # A file that was read in part counts as half.
    partly = len(unread & snapshot.stamp_of.keys()) / 2
    share = min((len(read) + partly) / (len(read) + len(unread)), _SUREST)
    return f"{why}, but {files} not read, or not in full", confidence * share
