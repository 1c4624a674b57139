"""Words and their counts, numbered after a block of reserved ids."""

import dataclasses
import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from mcmemnet.core.question import MARKER
from mcmemnet.files import writing

PADDING, UNKNOWN, BLANK, OTHER_ENTITY, FIRST_CANDIDATE = range(5)
"""A mention of the candidate that is mentioned i-th has the id FIRST_CANDIDATE + i."""
FIRST_WORD = 1004
"""Stored models depend on it. Should there be more candidates than ids, the last id is shared."""
_RAREST = 13.0


@dataclasses.dataclass(frozen=True)
class Vocabulary:
    """Word i has the id FIRST_WORD + i. `len` counts the reserved ids too.

    Attributes:
        words: In lower case, commonest first; words added by `grown` follow.
        counts: How often each was seen in training.
        total: How many words were seen, rare ones included.
    """

    words: tuple[str, ...] = ()
    counts: tuple[int, ...] = ()
    total: int = 0

    def __len__(self) -> int:
        return FIRST_WORD + len(self.words)

    def grown(self, counts: Mapping[str, int], min_count: int) -> "Vocabulary":
        """Adds `counts`, and the new words seen `min_count` times. No word changes its id."""
        merged = {
            word: count + counts.get(word, 0)
            for word, count in zip(self.words, self.counts, strict=True)
        }
        for word, count in sorted(counts.items(), key=lambda item: (-item[1], item[0])):
            # An accent with no letter folds to the empty word.
            if word and count >= min_count and not MARKER.fullmatch(word):
                merged.setdefault(word, count)
        return Vocabulary(tuple(merged), tuple(merged.values()), self.total + sum(counts.values()))

    def rarity(self) -> np.ndarray:
        """Returns each id's negative log frequency, scaled so that 1 is an unknown word's."""
        surprise = np.log(max(self.total, 1) / np.array(self.counts, np.float64))
        words = np.minimum(surprise / _RAREST, 1)
        return np.concatenate([np.ones(FIRST_WORD), words]).astype(np.float32)

    def save(self, path: Path) -> None:
        writing.write_text(path, json.dumps(vars(self), ensure_ascii=False))

    @classmethod
    def load(cls, path: Path) -> "Vocabulary":
        stored = json.loads(path.read_text("utf-8"))
        return cls(tuple(stored["words"]), tuple(stored["counts"]), stored["total"])
