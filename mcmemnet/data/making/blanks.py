"""Judges which mentions, when blanked, make good questions."""

import collections
import itertools
import random
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mcmemnet.core import limits
from mcmemnet.core.question import BLANK, BLANKS, Question
from mcmemnet.english import lexicon, typography
from mcmemnet.text.identifiers import stands_alone

FEWEST_WORDS, USUAL_WORDS, MOST_WORDS = 3, 22, 60
"""The length of a question, without its blank. Summaries seldom run past USUAL_WORDS."""

_WORD = re.compile(r"\w+")
_SPEECH = frozenset({"i", "me", "my", "we", "our", "you", "your"})

Span = tuple[int, int]
Mention = tuple[int, int, int]
"""A mention's first character, its end, and the index of its candidate."""


class Blank(NamedTuple):
    score: float
    sentence: Span
    mention: Mention


def scored(
    about: Question, sentences: Sequence[Span], all_mentions: Sequence[Mention], rng: random.Random
) -> Iterator[Blank]:
    """Scores each fair blank by how much its sentence reads like a summary of the others.

    A sentence scores for words that it shares with the passage, above all with another sentence
    that mentions the answer. It loses for being long, and for being direct speech.
    """
    text = about.passage
    words = [_words(text[start:end]) for start, end in sentences]
    content = [{word[:5] for word in own if word not in lexicon.FUNCTION_WORDS} for own in words]
    spread = collections.Counter(itertools.chain(*content))
    copies = collections.Counter(map(tuple, words))
    mentions: list[list[Mention]] = [[] for _ in sentences]
    homes = collections.defaultdict(set)
    at = 0
    for mention in sorted(all_mentions) if sentences else ():
        while at + 1 < len(sentences) and sentences[at + 1][0] <= mention[0]:
            at += 1
        mentions[at].append(mention)
        homes[mention[2]].add(at)
    for at, sentence in enumerate(sentences):
        if copies[tuple(words[at])] > 1:  # Its twin would give the answer away.
            continue
        for mention in fair(about, text, sentence, mentions[at]):
            name = {word[:5] for word in _words(text[mention[0] : mention[1]])}
            own = content[at] - name
            others = sorted(homes[mention[2]] - {at})[:50]
            if own and others:
                shared = sum(spread[word] > 1 for word in own) / (len(own) + 1)
                beside = max(len(own & content[other]) for other in others) / (len(own) + 1)
                length = max(len(words[at]) - USUAL_WORDS, 0) / MOST_WORDS
                speech = not _SPEECH.isdisjoint(words[at])
                score = shared / 2 + beside - length - 0.2 * speech + 0.1 * rng.random()
                yield Blank(score, sentence, mention)


def fair(about: Question, text: str, sentence: Span, mentions: Sequence[Mention]) -> list[Mention]:
    """Those of a sentence's mentions that leave a fair question when blanked."""
    whole = text[sentence[0] : sentence[1]]
    if BLANKS.search(whole) or len(whole.encode()) + len(BLANK) > limits.QUESTION_BYTES:
        return []
    length = len(whole.split())
    counts = collections.Counter(candidate for _, _, candidate in mentions)
    return [
        (start, end, candidate)
        for start, end, candidate in mentions
        if counts[candidate] == 1
        and end <= sentence[1]
        and stands_alone(text, start, end)
        and FEWEST_WORDS <= length - len(text[start:end].split()) <= MOST_WORDS
        and (
            whole.islower()
            or not _is_common_word(text[start:end], about.candidates[candidate], text)
        )
        and not _gives_away(about.candidates[candidate], whole.replace(text[start:end], " ", 1))
    ]


def _words(text: str) -> list[str]:
    return _WORD.findall(typography.clean(text).lower())


def _is_common_word(form: str, candidate: str, text: str) -> bool:
    """Mentions are matched regardless of case, but a stray "apple" is no mention of "Apple"."""
    return form.islower() and text.count(form) < text.count(candidate)


def _gives_away(answer: str, question: str) -> bool:
    """Whether the question still holds a part of the name, such as the first name."""
    words = {word for word in _WORD.findall(answer) if word.istitle() and len(word) > 2}
    return len(words) > 1 and any(
        word.lower() not in lexicon.HEADS for word in words.intersection(_WORD.findall(question))
    )
