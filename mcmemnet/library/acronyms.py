"""Matches an acronym in a question to the words that the documents have for it, and back."""

import re
from collections.abc import Sequence, Set

from mcmemnet.english import lexicon
from mcmemnet.search import words
from mcmemnet.search.passages import Passage, sentences_in
from mcmemnet.search.snapshot import Snapshot, Within
from mcmemnet.values import names

_SHORT_WORD = re.compile(r"\b[A-Za-z]{2,6}\b")
_CAPITALS = re.compile("[A-Z]{2,}s?")
_CAPITALISED = re.compile(r"\b[A-Z][a-z]+(?: (?:of |and |for )?[A-Z][a-z]+){2,5}\b")
_JOINED_MODEL = re.compile(r"(?<![\w-])([A-Za-z]{1,5})(\d+)\b")
_NEAREST, _OPENING = 24, 300
"""The index has no initials, so only these many passages, near the question or not, are read."""


def as_in_documents(snapshot: Snapshot, question: str, within: Within) -> str:
    """Returns the question with the documents' own form of each acronym or model that they lack."""

    def is_absent(text: str) -> bool:
        return not snapshot.holding(words.stems(text), 1, within)

    def spelt_out(match: re.Match[str]) -> str:
        word = match[0]
        is_ordinary = word.lower() in lexicon.FUNCTION_WORDS | lexicon.COMMON_WORDS
        is_typed_small = word.islower() and len(word) == 3 and not is_ordinary
        could_be = is_typed_small or _CAPITALS.fullmatch(word)
        if not could_be or (is_ordinary and question.isupper()) or not is_absent(word):
            return word
        if word in names.REGIONS and not is_absent(names.REGIONS[word]):
            return names.REGIONS[word]
        acronym = word if word.islower() else word.removesuffix("s")
        rarities = {stem: snapshot.rarity(stem) for stem in words.asked_stems(question)}
        near = snapshot.matching(rarities, _NEAREST, within) if rarities else []
        written = _long_form(snapshot, near, acronym, within)
        return written or _set_phrase(snapshot, near, rarities.keys(), acronym, within) or word

    def shortened(match: re.Match[str]) -> str:
        short = names.initials(match[0]).upper()
        if not is_absent(match[0]):
            return match[0]
        passages = snapshot.holding(words.stems(short), _NEAREST, within)
        return short if any(short in passage.text for passage in passages) else match[0]

    def parted(match: re.Match[str]) -> str:
        apart = f"{match[1]}-{match[2]}"
        if not is_absent(match[0]):
            return match[0]
        passages = snapshot.holding(words.stems(apart), _NEAREST, within)
        return apart if any(apart.lower() in one.text.lower() for one in passages) else match[0]

    question = _JOINED_MODEL.sub(parted, question)
    return _CAPITALISED.sub(shortened, _SHORT_WORD.sub(spelt_out, question))


def _long_form(snapshot: Snapshot, near: Sequence[Passage], acronym: str, within: Within) -> str:
    """Capitalised words with these initials. Two letters would match too much by chance."""
    if len(acronym) < 3:
        return ""
    initials = (f"{letter}[a-z]+" for letter in acronym.upper())
    pattern = re.compile(r"\b" + "[ -](?:of |and |for )?".join(initials))
    for passage in [*near, *snapshot.opening(_OPENING, within)]:
        for found in pattern.findall(passage.text):
            if found.split()[0].lower() not in lexicon.FUNCTION_WORDS:
                return found
    return ""


def _set_phrase(
    snapshot: Snapshot, near: Sequence[Passage], asked: Set[str], acronym: str, within: Within
) -> str:
    """Words in any case with these initials, beside another of the question's, that come again."""
    if not acronym.isupper():
        return ""
    pattern = re.compile(r"(?i)\b" + " ".join(f"{letter}[a-z]{{3,}}" for letter in acronym))
    sentences = (one.text[start:end] for one in near for start, end in sentences_in(one.text))
    phrases = {
        tuple(words.stems(phrase)): phrase.lower()
        for sentence in sentences
        if not asked.isdisjoint(words.stems(sentence))
        for phrase in pattern.findall(sentence)
        if lexicon.FUNCTION_WORDS.isdisjoint(phrase.lower().split())
    }

    def comes_again(stems: tuple[str, ...], phrase: str) -> bool:
        passages = snapshot.holding(stems, _NEAREST, within)
        return sum(one.text.lower().count(phrase.removesuffix("s")) for one in passages) > 1

    new = {stems: phrase for stems, phrase in phrases.items() if asked.isdisjoint(stems)}
    found = [phrase for stems, phrase in new.items() if comes_again(stems, phrase)]
    return found[0] if len(found) == 1 else ""
