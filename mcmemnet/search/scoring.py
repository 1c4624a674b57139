"""Orders the passages that the engine nominates, by more than it knows."""

import collections
import itertools
import math
from typing import NamedTuple

from mcmemnet.core.document import BETWEEN_BLOCKS
from mcmemnet.reading.bm25 import term_weight
from mcmemnet.search import words
from mcmemnet.search.passages import Passage, sentences_in
from mcmemnet.search.snapshot import Snapshot, Within

_NOMINATED = 24
_LENGTH_EFFECT, _USUAL_WORDS = 0.4, 100
_USUAL_RARITY = 20.0
_SYNONYM = 0.6
"""What a word of like meaning is worth, against the question's own."""


class Match(NamedTuple):
    """How a passage matches a question. Each is about 1 at best, and 0 at worst.

    Attributes:
        bm25: Of the telling words, in the passage and its title.
        sentence: Their share, by rarity, that the title and the best sentence have.
        pairs: The share of the question's pairs of adjacent words that it has.
        wording: The share of the question's words that aren't telling, and that it has.
    """

    bm25: float
    sentence: float
    pairs: float
    wording: float


WEIGHTS = Match(bm25=6.11, sentence=6.72, pairs=5.57, wording=4.27)
"""`python -m benchmarks.ranking_weights --search` fits them."""


class Hit(NamedTuple):
    """A passage that search found.

    Attributes:
        score: A logit, among the hits of one question, for being the passage with the answer.
        likeness: From 0 to about 1, for a passage that has the whole question in one sentence.
        topic: The question's telling words that only the passage's title has.
        match: What the score weighs, scaled by how much the question says.
        relevance: The rescorer's logit, if it has judged the passage.
    """

    passage: Passage
    score: float = 0.0
    likeness: float = 0.0
    topic: str = ""
    match: Match = Match(0.0, 0.0, 0.0, 0.0)
    relevance: float | None = None

    @property
    def shown(self) -> str:
        """What the reader gets. Without the topic it would refuse "It was written by Ivo"."""
        return BETWEEN_BLOCKS.join(filter(None, (self.topic, self.passage.text)))


def search(
    snapshot: Snapshot, question: str, document: Within = None, is_narrowed: bool = False
) -> list[Hit]:
    """Returns the best passages that share a telling word with the question, the best first.

    Args:
        is_narrowed: Whether the question's rarest words went to choose the documents. What is left
            then counts as much as a usual question.
    """
    rarities = {stem: snapshot.rarity(stem) for stem in words.asked_stems(question)}
    if not rarities:
        return []
    if is_narrowed and (whole := sum(rarities.values())) < _USUAL_RARITY:
        rarities = {stem: rarity * _USUAL_RARITY / whole for stem, rarity in rarities.items()}
    alike = {
        other: _SYNONYM * min(rarity, snapshot.rarity(other))
        for stem, rarity in rarities.items()
        for other in words.synonyms(stem)
    }
    asked = words.stems(question)
    nominated = snapshot.matching(alike | rarities, _NOMINATED, document)
    hits = [_hit(passage, question, asked, rarities) for passage in nominated]
    return sorted(hits, key=lambda hit: (-hit.score, hit.passage.document, hit.passage.start))


def _hit(passage: Passage, question: str, asked: list[str], rarities: dict[str, float]) -> Hit:
    title = words.stems(words.title_of(passage))
    sentences = [words.stems(passage.text[start:end]) for start, end in sentences_in(passage.text)]
    stems = list(itertools.chain(title, *sentences))
    counts, whole = collections.Counter(stems), sum(rarities.values())
    held = {stem: rarity / whole for stem, rarity in rarities.items() if stem in counts}
    unsaid = (held.keys() & title).difference(*sentences)
    unasked = counts.keys() - rarities.keys()
    for stem in rarities:
        if stem not in counts and (other := words.synonym_among(stem, unasked)):
            held[other] = _SYNONYM * rarities[stem] / whole
    relative_length = len(stems) / _USUAL_WORDS
    pairs = set(itertools.pairwise(asked))
    match = Match(
        bm25=sum(
            share * term_weight(counts[stem], relative_length, _LENGTH_EFFECT)
            for stem, share in held.items()
        ),
        sentence=max(
            sum(share for stem, share in held.items() if stem in each or stem in title)
            for each in sentences
        ),
        pairs=len(pairs.intersection(itertools.pairwise(stems))) / max(len(pairs), 1),
        wording=sum(stem in counts for stem in set(asked) - rarities.keys()) / max(len(asked), 1),
    )
    summed = sum(a * b for a, b in zip(match, WEIGHTS, strict=True))
    topic = words.with_stems(question, unsaid) if unsaid else ""
    # To match a long or unusual question says more than to match a short, common one.
    scale = math.sqrt(whole / _USUAL_RARITY)
    scaled = Match(*(scale * trait for trait in match))
    return Hit(passage, scale * summed, summed / sum(WEIGHTS), topic, scaled)
