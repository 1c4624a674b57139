"""Proposes candidates for a question that has none."""

import dataclasses
import functools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from mcmemnet.core import limits
from mcmemnet.core.question import MARKER, Question, Terms
from mcmemnet.english import sentences, typography
from mcmemnet.text.capital_runs import Name, plain
from mcmemnet.text.capitals import find_names
from mcmemnet.text.identifiers import take_identifiers
from mcmemnet.text.short_forms import full_names, is_short_for

_NOT_NAMES = re.compile(r"XXXXX|\[MASK\]|-[LR][RSC]B-|\b[A-Z][a-z]{1,5}n['’]t\b")
_TOKEN = re.compile(r"[\u2e80-\u9fff]|[^\W\u2e80-\u9fff]+|\S")


def complete(question: Question, terms: Terms, add_answer: bool) -> Question:
    """Gives a question without candidates those of its passage, and renames its answer to match.

    Args:
        question: Returned as it is if it has candidates.
        terms: Those that are in the passage become candidates too.
        add_answer: Add an answer that was missed but is in the passage. For training only:
            otherwise the answer has no say in the candidates.
    """
    if question.candidates:
        return question
    candidates = find_candidates(question.passage, terms)
    answer = question.answer and same_entity(question.answer, candidates)
    if answer is None:
        answer = question.answer
        if add_answer and _spaced(answer) in _spaced(question.passage):
            candidates = (*_not_hiding(answer, candidates, question.passage), answer)
    return dataclasses.replace(question, candidates=candidates, answer=answer)


@functools.lru_cache(maxsize=64)  # Questions about one passage tend to come together.
def find_candidates(passage: str, terms: Terms = ()) -> tuple[str, ...]:
    """Returns the passage's `@entityN` markers, or else its names and identifiers; then terms."""
    if len(passage) > limits.PASSAGE_BYTES:  # The batcher refuses it, and says why.
        return ()
    passage = typography.clean(passage)
    names = tuple(dict.fromkeys(MARKER.findall(passage) or _names(passage)))
    if not terms:
        return names
    tokens = _tokens(passage)
    found = list(_index(terms).find(tokens))
    own = tuple(dict.fromkeys(term for _, _, term in found))
    # "Zeta" is no candidate if it occurs only as a part of the term "Zeta 200".
    covered = {place for start, end, _ in found for place in range(start, end)}
    listed = _Phrases(names)
    apart = {
        _tokens(name)
        for start, end, name in listed.find(tokens)
        if covered.isdisjoint(range(start, end))
    }
    in_terms = {_tokens(name) for term in own for *_, name in listed.find(_tokens(term))}
    hidden = in_terms - apart
    return (*(name for name in names if _tokens(name) not in hidden), *own)


def _names(passage: str) -> list[str]:
    """Returns a cleaned passage's full names, and then its identifiers."""
    identifiers, rest = take_identifiers(_NOT_NAMES.sub("_", sentences.unwrap(passage)))
    return [*map(" ".join, full_names(find_names(rest))), *identifiers]


def same_entity(name: str, candidates: tuple[str, ...]) -> str | None:
    """Returns the one candidate that `name` spells, shortens or lengthens, if there is one."""
    name = " ".join(typography.clean(name).split())
    if name in candidates:
        return name
    forms = [_words(name), _words(re.sub(r"(?i)^the |['’]s$", "", name))]
    # A title may be left off the name, but nothing else: "near Oslo" is not "Oslo".
    if all(word[0].isupper() for word in name.split()) and len(found := find_names(name)) == 1:
        forms += [_words(" ".join(words)) for words in found]
    known = {_words(candidate): candidate for candidate in candidates}
    for form in forms:
        if form in known:
            return known[form]
    for form in forms:
        related = [key for key in known if is_short_for(form, key)]
        if not related and name.istitle():
            related = [key for key in known if key[-1:] == form[-1:] and is_short_for(key, form)]
        if len(related) == 1:
            return known[related[0]]
    return None


def _not_hiding(answer: str, candidates: tuple[str, ...], passage: str) -> tuple[str, ...]:
    """The longest candidate wins a mention, so drops those that would leave the answer none."""
    key, tokens = _spaced(answer), _tokens(passage)
    longer = {candidate for candidate in candidates if key in _spaced(candidate)}
    if _spaced(passage).count(key) > sum(1 for _ in _Phrases(longer).find(tokens)):
        return candidates
    return tuple(candidate for candidate in candidates if candidate not in longer)


def _words(name: str) -> Name:
    return tuple(plain(word).removeprefix("al-") for word in typography.clean(name).split())


def _tokens(text: str) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(typography.clean(text).lower().replace("’", "'")))


def _spaced(text: str) -> str:
    """A form in which `in` matches whole words, regardless of case and spacing."""
    return f" {'  '.join(_tokens(text))} "


class _Phrases:
    """Finds any number of phrases in one pass over a text, regardless of case."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._spelling: dict[Name, str] = {}
        lengths = defaultdict(set)
        for phrase in phrases:
            if key := _tokens(phrase):
                self._spelling.setdefault(key, phrase)
                lengths[key[0]].add(len(key))
        self._lengths = {token: sorted(sizes) for token, sizes in lengths.items()}

    def find(self, tokens: Name) -> Iterator[tuple[int, int, str]]:
        """Yields each occurrence's first token, its end, and the phrase."""
        for start, token in enumerate(tokens):
            for length in self._lengths.get(token, ()):
                end = start + length
                if end <= len(tokens) and (phrase := self._spelling.get(tokens[start:end])):
                    yield start, end, phrase


@functools.lru_cache(maxsize=4)
def _index(terms: Terms) -> _Phrases:
    return _Phrases(terms)
