"""Proposes candidates for a question that has none."""

import dataclasses
import functools
import re
import unicodedata
from collections import defaultdict

from mcmemnet.core import limits
from mcmemnet.core.question import MARKER, Question, Terms
from mcmemnet.text.capital_runs import Name, plain
from mcmemnet.text.capitals import find_names
from mcmemnet.text.short_forms import full_names, is_short_for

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
    """Returns the passage's `@entityN` markers, or else its full names; then its terms."""
    if len(passage) > limits.PASSAGE_BYTES:  # The encoder refuses it, and says why.
        return ()
    own = _terms_in(passage, terms)
    names = MARKER.findall(passage) or map(" ".join, full_names(find_names(passage)))
    if not own:
        return tuple(dict.fromkeys(names))
    # "Zeta" is no candidate if it occurs only as a part of the term "Zeta 200".
    rest = _spaced(passage)
    for term in sorted(own, key=len, reverse=True):
        rest = rest.replace(_spaced(term), " \0 ")
    keys = [_spaced(term) for term in own]
    return (
        *(
            name
            for name in dict.fromkeys(names)
            if _spaced(name) in rest or not any(_spaced(name) in key for key in keys)
        ),
        *own,
    )


def same_entity(name: str, candidates: tuple[str, ...]) -> str | None:
    """Returns the one candidate that `name` spells, shortens or lengthens, if there is one."""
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
    key, text = _spaced(answer), _spaced(passage)
    longer = [candidate for candidate in candidates if key in _spaced(candidate)]
    if text.count(key) > sum(text.count(_spaced(candidate)) for candidate in longer):
        return candidates
    return tuple(candidate for candidate in candidates if candidate not in longer)


def _words(name: str) -> Name:
    return tuple(
        plain(word).removeprefix("al-") for word in unicodedata.normalize("NFC", name).split()
    )


def _tokens(text: str) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(unicodedata.normalize("NFC", text).lower().replace("’", "'")))


def _spaced(text: str) -> str:
    """A form in which `in` matches whole words, regardless of case and spacing."""
    return f" {'  '.join(_tokens(text))} "


def _terms_in(passage: str, terms: Terms) -> tuple[str, ...]:
    if not terms:
        return ()
    spelling, lengths = _index(terms)
    tokens = _tokens(passage)
    keys = (tokens[at : at + n] for at, token in enumerate(tokens) for n in lengths.get(token, ()))
    return tuple(dict.fromkeys(spelling[key] for key in keys if key in spelling))


@functools.lru_cache(maxsize=4)
def _index(terms: Terms) -> tuple[dict[Name, str], dict[str, list[int]]]:
    """Each term by its tokens, and the lengths of the terms that start with each token."""
    spelling = {_tokens(term): term for term in reversed(terms) if term.strip()}
    lengths = defaultdict(set)
    for key in spelling:
        lengths[key[0]].add(len(key))
    return spelling, {token: sorted(sizes) for token, sizes in lengths.items()}
