"""What is left to ask, and to read, once a question's names have chosen the documents."""

import re
from collections.abc import Container, Sequence

from mcmemnet.english.sentences import sentence_ends
from mcmemnet.library.names import Name, names_in
from mcmemnet.library.references import ALIAS
from mcmemnet.search import words
from mcmemnet.search.passages import SIZE, sentences_in
from mcmemnet.search.scoring import Hit
from mcmemnet.search.snapshot import Snapshot
from mcmemnet.values import dates

_JOINS_NAMES = rf"(?i)\.?,? (?:and|&|{ALIAS})(?: the)? "
_LEADS_TO_NAME = (
    rf",?\s+(?:between|among|with|of|for|from|by|in|at|under|to|and|&|{ALIAS})(?: the)?"
)
_OPENING = 3
"""The passages at the top of a document that may hold its preamble."""
_LEAST_FOCUSED, _MORE_TO_SAY = 3, 6
"""The telling words of a question, and a sentence's other words, for it to be read alone."""


def with_partners(
    question: str, named: Sequence[Name], owners: Container[Name]
) -> tuple[Name, ...]:
    """Adds the names that are listed with those that chose the documents: "Alder and the Press"."""
    lists: list[list[Name]] = []
    for name in named:
        gap = question[lists[-1][-1].end : name.start] if lists else ""
        if re.fullmatch(_JOINS_NAMES, gap) or (gap == " of " and len(lists[-1]) > 1):
            lists[-1].append(name)
        else:
            lists.append([name])
    return tuple(name for one in lists if any(name in owners for name in one) for name in one)


def without(question: str, named: Sequence[Name]) -> str:
    """Leaves out the names that a question can do without: "the lease with Alder Ltd"."""
    for name in sorted(named, key=lambda name: -name.start):
        before, after = question[: name.start], question[name.end :].removeprefix(".")
        lead = re.search(rf"(?i)(?:{_LEADS_TO_NAME}|,)\s+\Z", before)
        if after.startswith(("'s ", "’s ")):
            question = f"{before.removesuffix('the ')}the{after[2:]}"
        elif lead and re.match(rf"(?i)\s*(?:[?,]|$)|{_LEADS_TO_NAME}\b", after):
            question = before[: lead.start()] + after
    return question


def focused(text: str, question: str) -> str:
    """Puts spaces for the other sentences, if some have the whole question and more to say.

    Without its names a question is so general that headings and neighbours draw the reader away.
    """
    asked = set(words.asked_stems(question))
    cuts = sentences_in(text)
    sentences = [text[start:end] for start, end in cuts]
    kept = [
        asked <= set(words.stems(one)) and len(one.split()) >= len(asked) + _MORE_TO_SAY
        for one in sentences
    ]
    if len(asked) < _LEAST_FOCUSED or not any(kept) or re.search(r":\s*\n", text):
        return text
    return "".join(
        one if keep else " " * len(one) for one, keep in zip(sentences, kept, strict=True)
    )


def in_own_sections(hits: Sequence[Hit], seen: Sequence[Hit], named: Sequence[Name]) -> list[Hit]:
    """Where one of the `seen` is headed by just a name, leaves out other names' sections beside it.

    One that mentions this name stays.
    """
    headed = {(_head(one), _parent(one)) for one in seen}
    own = [(name, parent) for head, parent in headed for name in named if head == name.stems]
    return [
        hit
        for hit in hits
        if not any(
            parent == _parent(hit) and _head(hit) and not name.is_in(words.with_title(hit.passage))
            for name, parent in own
        )
    ]


def _parent(hit: Hit) -> tuple[str, ...]:
    return hit.passage.document, *hit.passage.headings[:-1]


def _head(hit: Hit) -> tuple[str, ...]:
    """The stems of the name that is all of its last heading, if that is below another."""
    _, *lower = hit.passage.headings or ("",)
    found = names_in(f"of {lower[-1]}") if lower else []
    is_whole = found and found[0].text == lower[-1] and not found[0].may_be_a_word
    return found[0].stems if is_whole else ()


def with_openings(snapshot: Snapshot, hits: Sequence[Hit], documents: Sequence[str]) -> list[Hit]:
    """A document says when and by whom it was made at its top, in words that no question has.

    So the first passage with a date there, or else the very first, is put level with the best.
    """
    tops = [snapshot.opening(_OPENING, name) for name in documents]
    chosen = [next((one for one in top if dates.find(one.text)), top[0]) for top in tops]
    best = hits[0] if hits else Hit(chosen[0])
    first = [best._replace(passage=passage, topic="") for passage in chosen]
    return first + [hit for hit in hits if hit.passage not in chosen]


def with_clause(snapshot: Snapshot, hit: Hit, question: str) -> Hit:
    """If a passage ends with a heading on the question's subject, adds the sentence after it."""
    passage = hit.passage
    last = words.stems(passage.text[max(sentence_ends(passage.text), default=0) :])
    if len(last) > _MORE_TO_SAY or len(set(words.asked_stems(question)).intersection(last)) < 2:
        return hit
    end = passage.start + len(passage.text)
    after = snapshot.document(passage.document).text[end : end + SIZE]
    size = next((at for at in sentence_ends(after) if after[:at].strip()), len(after))
    return hit._replace(passage=passage._replace(text=passage.text + after[:size].rstrip()))
