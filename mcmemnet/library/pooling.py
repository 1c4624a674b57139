"""Pools the answers of the passages that were read, and says how likely each is to be right."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from mcmemnet.answers.fitted import Fitted
from mcmemnet.library import ranking, wanted
from mcmemnet.library.answer import Found, Source
from mcmemnet.library.inquiry import Inquiry, Reading, spelling

_LISTED, _LEAST_LISTED = 5, 0.001


class _Guess(NamedTuple):
    """An answer of a reading, with the chance that it is right and that its passage is."""

    own_chance: float
    share: float
    reading: Reading
    source: Source

    @property
    def chance(self) -> float:
        return self.own_chance * self.share

    @property
    def sources(self) -> list[Source]:
        """It, and the same place in each copy of its passage."""
        first, *copies = self.reading.hits
        shift = self.source.passage.start - first.passage.start
        start, end = self.source.start + shift, self.source.end + shift
        is_within = start >= 0 and end <= len(first.passage.text)
        if not is_within or self.source.passage.document != first.passage.document:
            # A definition or a reply, from elsewhere.
            return [self.source]
        return [
            self.source,
            *(Source(hit.passage, start, end, self.source.units) for hit in copies),
        ]


class Pooled(NamedTuple):
    """The likeliest answers, the best first, and what is known of that one.

    Attributes:
        share: That of its passages, among those that were read. Its confidence never exceeds this,
            so documents that disagree divide the confidence among them.
    """

    found: tuple[Found, ...]
    is_supported: bool
    share: float
    support: ranking.Support
    trust: ranking.Trust


def pooled(inquiry: Inquiry) -> Pooled | None:
    """It is None if no passage that was read gave a guess."""
    groups = _by_answer(inquiry)
    if not groups:
        return None
    answers = inquiry.answers
    best, chances = groups[0][0].reading, [_chance(group) for group in groups]
    share = sum({id(guess.reading): guess.share for guess in groups[0]}.values())
    support = inquiry.support(best.hits[0], best.margin)
    trust = _trust(inquiry, groups[0][0], chances[0] / share, share)
    confidence = share * ranking.chance_of(ranking.weighed(trust, ranking.TRUST))
    if inquiry.fitted.span_weights != Fitted().span_weights:
        # A trained reader's confidence was fitted to the user's labels, and search can't add to it.
        confidence = min(confidence, chances[0])
    if not (answers(best) or inquiry.fitted.always_answer):
        # What is refused isn't likely, however sure the reader is of its place in the passage.
        logit = min(inquiry.backing(support), 0.0)
        confidence = min(confidence, ranking.chance_of(logit))
    # The others keep their odds against the best, within what that leaves of 1.
    scale = min(confidence / chances[0], (1 - confidence) / (sum(chances[1:]) or 1))
    found = [
        _found(first, [each for each in more if _is_first(each) and answers(each.reading)], chance)
        for (first, *more), chance in zip(
            groups, [confidence, *(scale * chance for chance in chances[1:])], strict=True
        )
    ]
    others = (other for other in found[1:] if other.confidence >= _LEAST_LISTED)
    return Pooled((found[0], *others), answers(best), share, support, trust)


def _trust(inquiry: Inquiry, guess: _Guess, own_chance: float, share: float) -> ranking.Trust:
    scope, read = inquiry.scope, [reading.rank for reading in inquiry.readings]
    # A passage that wasn't read might have done as well as the best.
    best, traits = guess.reading, guess.reading.traits
    unread = [ranking.rank_of(copies[0], *traits) for copies in inquiry.unread]
    alike = sum(hit.passage.document == best.hits[0].passage.document for hit in scope.hits)
    return ranking.Trust(
        chance=ranking.logit_of(own_chance),
        share=share * sum(ranking.shares(read + unread)[: len(read)]),
        is_value=wanted.is_asked_value(scope.question, guess.source.text),
        crowding=0.0 if scope.given else math.log(alike),
        length=0.0 if scope.given else traits[1],
    )


def _by_answer(inquiry: Inquiry) -> list[list[_Guess]]:
    """Returns the guesses that give each of the likeliest answers. The best come first."""
    readings = inquiry.readings
    shares = ranking.shares(reading.rank for reading in readings)
    every = [
        _Guess(chance, share, reading, source)
        for reading, share in zip(readings, shares, strict=True)
        for source, chance in reading.guesses
        if chance * share
    ]
    groups: list[list[_Guess]] = []
    for guess in sorted(every, key=lambda guess: -guess.chance):
        if same := next((group for group in groups if _agree(group[0], guess)), None):
            same.append(guess)
        else:
            groups.append([guess])
    return sorted(groups, key=lambda group: -_chance(group))[:_LISTED]


def _chance(group: Sequence[_Guess]) -> float:
    return sum(guess.chance for guess in group)


def _agree(one: _Guess, other: _Guess) -> bool:
    """Whether they have the same words, or one has more of the same sentence in another passage."""
    a, b = one.source, other.source
    shorter, longer = sorted((spelling(a.text), spelling(b.text)), key=len)
    if shorter == longer:
        return True
    apart = one.reading is not other.reading
    return apart and shorter in longer and spelling(a.evidence) == spelling(b.evidence)


def _found(best: _Guess, agreeing: Sequence[_Guess], chance: float) -> Found:
    kept = [best, *(each for each in agreeing if each.reading is not best.reading)]
    by_place: dict[tuple[str, int], Source] = {}
    for source in (source for guess in kept for source in guess.sources):
        by_place.setdefault((source.passage.document, source.passage.start + source.start), source)
    sources = tuple(by_place.values())
    return Found(sources[0].text, chance, sources)


def _is_first(guess: _Guess) -> bool:
    return guess.source == guess.reading.guesses[0][0]
