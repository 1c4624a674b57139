"""Makes cloze questions by blanking a candidate in a summary or in a passage's own sentence."""

import collections
import dataclasses
import itertools
import random
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from mcmemnet import limits
from mcmemnet.question import Question
from mcmemnet.text import lexicon

if TYPE_CHECKING:
    from mcmemnet.text.spans import Layout

VERSION = "1"
"""Keys caches. Change it with anything here, or in the finder, that changes the questions."""

BLANK = "@placeholder"
BATCH = 200
FEWEST_WORDS, USUAL_WORDS, MOST_WORDS = 4, 22, 60
"""Of a question, besides its blank. Summaries seldom run past the middle figure."""

_BLANKS = re.compile(r"(?i)@placeholder|XXXXX|___|\[MASK\]")
_WORD = re.compile(r"\w+")
_SPEECH = frozenset({"i", "me", "my", "we", "our", "you", "your"})

Mention = tuple[int, int, int]


class Material(NamedTuple):
    """A passage with its candidates (its question and answer are unused), and any summary."""

    about: Question
    highlights: tuple[str, ...] = ()


class _Blank(NamedTuple):
    score: float
    sentence: tuple[int, int]
    mention: Mention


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
    from mcmemnet.text.spans import locate  # It imports TensorFlow.

    materials = [
        Material(about, tuple(line for line in lines if len(line) <= limits.QUESTION_BYTES))
        for about, lines in materials
    ]
    texts = [[about.passage, *highlights] for about, highlights in materials]
    candidates = [m.about.candidates for m, own in zip(materials, texts, strict=True) for _ in own]
    layouts = iter(locate([*itertools.chain(*texts)], candidates) if materials else ())
    made = []
    for about, highlights in materials:
        layout, *summary = itertools.islice(layouts, 1 + len(highlights))
        rng = random.Random(f"{seed}:{about.passage}")
        questions = _from_summary(about, layout, highlights, summary, rng)
        made.append(
            questions[:most] or [*itertools.islice(_from_passage(about, layout, rng), most)]
        )
    return made


def _from_summary(
    about: Question,
    layout: "Layout",
    highlights: Sequence[str],
    layouts: Sequence["Layout"],
    rng: random.Random,
) -> list[Question]:
    mentioned = {candidate for _, _, candidate in layout.mentions}
    turns = []
    for highlight, own in dict(zip(highlights, layouts, strict=True)).items():
        blanks = _blanks(about, highlight, (0, len(highlight)), own.mentions)
        blanks = [mention for mention in blanks if mention[2] in mentioned and len(mentioned) > 1]
        rng.shuffle(blanks)
        turns.append([_question(about, highlight, mention, mentioned) for mention in blanks])
    # Under a cap, every highlight gets a question before any gets a second.
    return [question for turn in itertools.zip_longest(*turns) for question in turn if question]


def _from_passage(about: Question, layout: "Layout", rng: random.Random) -> Iterator[Question]:
    text = about.passage
    blanks = sorted(_scored_blanks(about, layout, rng), reverse=True)
    used: collections.Counter[object] = collections.Counter()
    while blanks:
        # Repeats are marked down, or the main entity would be the answer to nearly everything.
        best = max(
            blanks, key=lambda b: b.score - 0.3 * used[b.sentence] - 0.1 * used[b.mention[2]]
        )
        blanks.remove(best)
        (start, end), (first, last, answer) = best.sentence, best.mention
        remaining = {candidate for at, _, candidate in layout.mentions if not start <= at < end}
        if len(remaining) > 1:
            used.update([best.sentence, answer])
            before, after = text[:start].rstrip(" "), text[end:].lstrip(" ")
            joint = "" if before.endswith("\n") or after.startswith("\n") else " "
            rest = dataclasses.replace(about, passage=(before + joint + after).strip())
            yield _question(rest, text[start:end], (first - start, last - start, answer), remaining)


def _scored_blanks(about: Question, layout: "Layout", rng: random.Random) -> Iterator[_Blank]:
    """Scores each blank by how much its sentence is like a summary of the other sentences."""
    text, sentences = about.passage, layout.sentences
    words = [_WORD.findall(text[start:end].lower()) for start, end in sentences]
    content = [{word[:5] for word in own if word not in lexicon.FUNCTION_WORDS} for own in words]
    spread = collections.Counter(itertools.chain(*content))
    copies = collections.Counter(map(tuple, words))
    mentions: list[list[Mention]] = [[] for _ in sentences]
    homes = collections.defaultdict(set)
    at = 0
    for mention in sorted(layout.mentions):
        while at + 1 < len(sentences) and sentences[at + 1][0] <= mention[0]:
            at += 1
        mentions[at].append(mention)
        homes[mention[2]].add(at)
    for at, sentence in enumerate(sentences):
        if copies[tuple(words[at])] > 1:  # Its twin would give the answer away.
            continue
        for mention in _blanks(about, text, sentence, mentions[at]):
            name = {word[:5] for word in _WORD.findall(text[mention[0] : mention[1]].lower())}
            own = content[at] - name
            others = sorted(homes[mention[2]] - {at})[:50]
            if own and others:
                shared = sum(spread[word] > 1 for word in own) / (len(own) + 1)
                beside = max(len(own & content[other]) for other in others) / (len(own) + 1)
                length = max(len(words[at]) - USUAL_WORDS, 0) / MOST_WORDS
                speech = not _SPEECH.isdisjoint(words[at])
                score = shared / 2 + beside - length - 0.2 * speech + 0.1 * rng.random()
                yield _Blank(score, sentence, mention)


def _blanks(
    about: Question, text: str, sentence: tuple[int, int], mentions: Sequence[Mention]
) -> list[Mention]:
    """Those of a sentence's mentions that leave a fair question when blanked."""
    whole = text[sentence[0] : sentence[1]]
    if _BLANKS.search(whole) or len(whole.encode()) + len(BLANK) > limits.QUESTION_BYTES:
        return []
    length = len(whole.split())
    counts = collections.Counter(candidate for _, _, candidate in mentions)
    return [
        (start, end, candidate)
        for start, end, candidate in mentions
        if counts[candidate] == 1
        and end <= sentence[1]
        and FEWEST_WORDS <= length - len(text[start:end].split()) <= MOST_WORDS
        # Mentions are matched regardless of case, but "us" is no mention of "US".
        and (
            about.candidates[candidate].islower()
            or not text[start:end].islower()
            or whole.islower()
        )
    ]


def _question(about: Question, sentence: str, mention: Mention, mentioned: set[int]) -> Question:
    start, end, answer = mention
    return dataclasses.replace(
        about,
        question=f"{sentence[:start]}{BLANK}{sentence[end:]}".strip(),
        answer=about.candidates[answer],
        candidates=tuple(about.candidates[index] for index in sorted(mentioned)),
        category="",
    )
