"""Why a question has no answer."""

import enum

from mcmemnet.core import limits


class Status(enum.IntEnum):
    """Users see the name, in lower case."""

    OK = 0
    TOO_LONG = 1
    NO_CANDIDATE = 2
    NO_BLANK = 3
    LOW_CONFIDENCE = 4
    NO_ANSWER = 5


REASONS = {
    Status.TOO_LONG: (
        f"it is too long (the limits are {limits.PASSAGE_BYTES:,} bytes of passage, "
        f"{limits.QUESTION_BYTES:,} of question, and {limits.CANDIDATES:,} candidates of "
        f"{limits.CANDIDATE_BYTES} bytes)"
    ),
    Status.NO_CANDIDATE: "none of its candidates is in the passage",
    Status.NO_BLANK: (
        "it has neither a blank (@placeholder, XXXXX, ___ or [MASK]) nor a question word"
    ),
}
