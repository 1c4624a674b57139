"""The first hop: each sentence is a memory, and is scored by how it matches the question."""

import functools
import re
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from mcmemnet.answers import span_rules
from mcmemnet.answers.offsets import utf8
from mcmemnet.answers.span_rules import LENGTH_EFFECT, MEMORY_TOKENS
from mcmemnet.core.question import BLANKS, MARKER
from mcmemnet.english import sentence_rules, word_rules
from mcmemnet.reading import bm25, lines
from mcmemnet.reading.tokens import Tokens, shifted

_STEM_REWRITES = [(re.compile(pattern), rewrite) for pattern, rewrite in word_rules.STEM_REWRITES]
_UNSEEN = -1
"""The number of a stem that the passage doesn't have."""


class Memories:
    """A passage as M memories. Any number of questions may share it.

    Args:
        tokens: At least one.
        names: The real name behind each `@entityN` marker, where known.

    Attributes:
        sentence: `[N]`, the number of each token's sentence.
        memory: `[N]`, that of its memory.
        first, length: `[M]`, each memory's first token, and how many it has.
    """

    def __init__(self, tokens: Tokens, names: Mapping[str, str]) -> None:
        self.tokens, self.names = tokens, names
        meant_breaks = functools.partial(lines.meant_breaks, tokens)
        opens_sentence = sentence_rules.sentence_starts(tokens, meant_breaks)
        self.sentence = np.cumsum(opens_sentence) - 1
        opens_memory = opens_sentence | self._cuts_in_sentences(np.flatnonzero(opens_sentence))
        self.memory, self.first = np.cumsum(opens_memory) - 1, np.flatnonzero(opens_memory)
        self.length = np.diff(self.first, append=len(tokens))

        self._numbers: dict[str, int] = {}
        stems = [self._numbers.setdefault(_stem(word), len(self._numbers)) for word in tokens.types]
        is_word = ~tokens.match(word_rules.NO_WORD)
        words, holders = np.array(stems)[tokens.spelling[is_word]], self.memory[is_word]
        together = holders[:-1] == holders[1:]
        self._words = words, holders
        self._pairs = self._pairs_of(words)[together], holders[1:][together]

    def traits(self, question: Tokens) -> np.ndarray:
        """Returns `[M, len(TRAITS)]`. A memory's score is their weighted sum."""
        asked = self._stems_of(question)
        stop = {self._numbers.get(_stem(word)) for word in span_rules.STOP_WORDS}
        count = len(self.first)
        own, carried = np.zeros(count), np.zeros(count)
        for weights in self._bm25(set(asked.tolist()) - stop - {_UNSEEN}, *self._words):
            own += weights
            nearby = [share * shifted(weights, -step) for step, share in span_rules.CARRIED.items()]
            carried += np.max(nearby, 0)
        previous, following = shifted(carried, -1), shifted(carried, 1)
        words = carried + span_rules.FROM_PREVIOUS * previous + span_rules.FROM_NEXT * following
        both_seen = (asked[:-1] != _UNSEEN) & (asked[1:] != _UNSEEN)
        pairs = self._bm25(set(self._pairs_of(asked)[both_seen].tolist()), *self._pairs)
        matches = {"words": words, "word_pairs": sum(pairs, np.zeros(count)), "own_words": own}
        traits = {name: values / (1 + values.max()) for name, values in matches.items()}
        traits |= {"place": np.arange(count) / count, "length": np.log(self.length) / 4}
        return np.stack([traits[name] for name in span_rules.TRAITS], 1)

    def _cuts_in_sentences(self, sentence_starts: np.ndarray) -> np.ndarray:
        """Marks the tokens at which a long sentence is cut into equal parts."""
        tokens = self.tokens
        cost = np.ones(len(tokens), int)
        for token in np.flatnonzero(~tokens.match(span_rules.PLAIN_TOKEN)):
            size = len(utf8(written(tokens, int(token), self.names)))
            cost[token] = min((size + 1) // 2, MEMORY_TOKENS // 2)
        total = np.add.reduceat(cost, sentence_starts)
        part_size = np.ceil(total / np.ceil(total / MEMORY_TOKENS))
        before = np.cumsum(cost) - cost
        part = (before - before[sentence_starts][self.sentence]) // part_size[self.sentence]
        return part != shifted(part, -1)

    def _stems_of(self, question: Tokens) -> np.ndarray:
        """Numbers the question's words as those of the passage. A blank matches nothing."""
        stems = [self._numbers.get(_stem(word), _UNSEEN) for word in question.types]
        blank = question.match(BLANKS.pattern)
        asked = np.where(blank, _UNSEEN, np.array(stems, int)[question.spelling])
        return asked[blank | ~question.match(word_rules.NO_WORD)]

    def _pairs_of(self, stems: np.ndarray) -> np.ndarray:
        """Gives each two stems in a row one number."""
        return stems[:-1] * len(self._numbers) + stems[1:]

    def _bm25(
        self, terms: Iterable[int], words: np.ndarray, holders: np.ndarray
    ) -> Iterator[np.ndarray]:
        """Yields each term's weight in each memory. Rarity is counted in this passage alone."""
        count = len(self.first)
        length = np.bincount(holders, minlength=count)
        relative_length = length / max(length.mean(), 1)
        for term in sorted(terms):
            times = np.bincount(holders[words == term], minlength=count)
            holding = np.count_nonzero(times)
            rarity = np.log1p((count - holding + 0.5) / (holding + 0.5))
            yield rarity * bm25.term_weight(times, relative_length, LENGTH_EFFECT)


def written(tokens: Tokens, token: int, names: Mapping[str, str]) -> str:
    """Returns a token as its text has it, or the real name for which it stands."""
    word = tokens.text[tokens.start[token] : tokens.end[token]]
    return (names.get(word) or word) if names and MARKER.fullmatch(word) else word


@functools.lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    word = word_rules.FIRST_FORMS.get(word, word)
    for pattern, rewrite in _STEM_REWRITES:
        word = pattern.sub(rewrite, word)
    return word
