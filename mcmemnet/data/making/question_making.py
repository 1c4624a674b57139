"""Makes cloze questions by blanking a candidate in a summary or in a passage's own sentence."""

import collections
import dataclasses
import itertools
import random
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from mcmemnet.core import limits
from mcmemnet.core.question import BLANK, Question
from mcmemnet.data.making import blanks
from mcmemnet.data.making.blanks import Mention, Span
from mcmemnet.english import typography

if TYPE_CHECKING:
    from mcmemnet.data.making.layout import Layout

GAP = "\n\n"
BATCH = 200


class Material(NamedTuple):
    """A passage with its candidates (its question and answer are unused), and any summary."""

    about: Question
    highlights: tuple[str, ...] = ()


def is_usable(about: Question) -> bool:
    """Whether a passage has candidates to choose among, and is within the limits."""
    return (
        2 <= len(about.candidates) <= limits.CANDIDATES
        and len(about.passage.encode()) <= limits.PASSAGE_BYTES
        and all(len(name.encode()) <= limits.CANDIDATE_BYTES for name in about.candidates)
    )


def make(materials: Sequence[Material], most: int, seed: int) -> list[list[Question]]:
    """Returns up to `most` questions for each of a batch of passages, the best first.

    They come from the highlights. If those give none, each comes from a sentence of the passage,
    which is then left out. The answer and another candidate are always mentioned in what remains.
    A passage's questions don't depend on the rest of the batch.
    """
    from mcmemnet.data.making.layout import locate  # It imports TensorFlow.

    # A summary is read after its passage, which tells whom a surname stands for.
    texts = [GAP.join([about.passage, *highlights]) for about, highlights in materials]
    layouts = locate(texts, [about.candidates for about, _ in materials])
    made = []
    for (about, highlights), text, layout in zip(materials, texts, layouts, strict=True):
        rng = random.Random(f"{seed}:{about.passage}")
        questions = _from_summary(about, text, highlights, layout.mentions, rng)[:most]
        made.append(questions or [*itertools.islice(_from_passage(about, layout, rng), most)])
    return made


def _from_summary(
    about: Question,
    text: str,
    highlights: Sequence[str],
    mentions: Sequence[Mention],
    rng: random.Random,
) -> list[Question]:
    end = len(about.passage)
    names = _names(about, [mention for mention in mentions if mention[1] <= end])
    turns = {}
    for highlight in highlights if len(names) > 1 else ():
        start, end = end + len(GAP), end + len(GAP) + len(highlight)
        own = [mention for mention in mentions if start <= mention[0] < end]
        fair = [blank for blank in blanks.fair(about, text, (start, end), own) if blank[2] in names]
        rng.shuffle(fair)
        turns[highlight] = [_question(about, text, (start, end), blank, names) for blank in fair]
    # Under a cap, every highlight gets a question before any gets a second.
    return [
        question for turn in itertools.zip_longest(*turns.values()) for question in turn if question
    ]


def _from_passage(about: Question, layout: "Layout", rng: random.Random) -> Iterator[Question]:
    text = about.passage
    sentences = [sentence for sentence in layout.sentences if sentence[1] <= len(text)]
    mentions = [mention for mention in layout.mentions if mention[1] <= len(text)]
    left = list(blanks.scored(about, sentences, mentions, rng))
    used: collections.Counter[object] = collections.Counter()
    while left:
        # Repeats are marked down, or the main entity would be the answer to nearly everything.
        best = max(left, key=lambda b: b.score - 0.3 * used[b.sentence] - 0.1 * used[b.mention[2]])
        left.remove(best)
        start, end = best.sentence
        names = _names(about, [mention for mention in mentions if not start <= mention[0] < end])
        if len(names) > 1:
            used.update([best.sentence, best.mention[2]])
            before, after = text[:start].rstrip(), text[end:].lstrip()
            joint = max(text[len(before) : start], text[end : len(text) - len(after)], " ", key=len)
            question = _question(about, text, best.sentence, best.mention, names)
            yield dataclasses.replace(question, passage=(before + joint + after).strip())


def _names(about: Question, mentions: Sequence[Mention]) -> dict[int, str]:
    """Spells each candidate of these mentions: in full, unless only a short form is left."""
    longest: dict[int, str] = {}
    for start, end, candidate in mentions:
        form = typography.clean(about.passage[start:end])
        if len(form) > len(longest.get(candidate, "")):
            longest[candidate] = form
    return {
        candidate: form if form.isalnum() and not name.isalnum() else name
        for candidate, form in sorted(longest.items())
        for name in [about.candidates[candidate]]
    }


def _question(
    about: Question, text: str, sentence: Span, mention: Mention, names: dict[int, str]
) -> Question:
    start, end, answer = mention
    blanked = f"{text[sentence[0] : start]}{BLANK}{text[end : sentence[1]]}"
    return dataclasses.replace(
        about,
        question=" ".join(typography.clean(blanked).split()),
        answer=names[answer],
        candidates=tuple(names.values()),
        category="",
    )
