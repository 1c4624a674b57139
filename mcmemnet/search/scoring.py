"""Orders the passages that the engine nominates, by more than it knows."""

import collections
from typing import NamedTuple

from mcmemnet.search import words
from mcmemnet.search.passages import Passage
from mcmemnet.search.snapshot import Snapshot

_NOMINATED = 24
_SATURATION, _LENGTH_EFFECT, _USUAL_WORDS = 0.9, 0.4, 100


class Hit(NamedTuple):
    """A passage that search found.

    Attributes:
        score: About 1 if it has each of the question's words once, and 0 if it has none.
        coverage: The share of the question's words that it or its title has, by their rarity.
    """

    passage: Passage
    score: float
    coverage: float


def search(snapshot: Snapshot, question: str, count: int, document: str | None = None) -> list[Hit]:
    """Returns up to `count` passages that share a word with the question, the best first."""
    rarities = {stem: snapshot.rarity(stem) for stem in words.asked_stems(question)}
    nominated = snapshot.matching(rarities, max(count, _NOMINATED), document) if rarities else []
    hits = [_scored(passage, rarities) for passage in nominated]
    return sorted(hits, key=lambda hit: (-hit.score, hit.passage.document, hit.passage.start))[
        :count
    ]


def _scored(passage: Passage, rarities: dict[str, float]) -> Hit:
    stems = words.stems(f"{words.title_of(passage)}\n{passage.text}")
    counts, whole = collections.Counter(stems), sum(rarities.values())
    half = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * len(stems) / _USUAL_WORDS)
    score = sum(
        rarity * counts[stem] * (1 + _SATURATION) / (counts[stem] + half)
        for stem, rarity in rarities.items()
    )
    return Hit(passage, score / whole, sum(r for s, r in rarities.items() if counts[s]) / whole)
