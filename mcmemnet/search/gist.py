"""The sentences of a passage that have most of a question's words."""

import itertools

from mcmemnet.search import words
from mcmemnet.search.passages import sentences_in
from mcmemnet.search.snapshot import Snapshot

_SIZE = 400
"""In characters. The rescorer judges so many better than a whole passage, and in half the time."""


def gist_of(snapshot: Snapshot, question: str, text: str) -> str:
    """Returns the best sentence, and as many of the next best as fit, in the text's order."""
    if len(text) <= _SIZE:
        return text
    rarities = {stem: snapshot.rarity(stem) for stem in words.asked_stems(question)}
    sentences = [text[start:end] for start, end in sentences_in(text)]

    def held(number: int) -> float:
        own = set(words.stems(sentences[number]))
        return sum(rarity for stem, rarity in rarities.items() if stem in own)

    best = sorted(range(len(sentences)), key=held, reverse=True)
    sizes = itertools.accumulate(len(sentences[number]) for number in best)
    kept = best[: max(sum(size <= _SIZE for size in sizes), 1)]
    return " ".join(sentences[number].strip() for number in sorted(kept))
