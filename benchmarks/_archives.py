"""Archives of meaningless text, with the size and shape of the official ones. For timing only."""

import gzip
import hashlib
import itertools
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mcmemnet.core.progress import progress
from mcmemnet.files import writing


class Shape(NamedTuple):
    """A corpus: its questions in each split, distinct words, mean passage and most entities."""

    name: str
    questions: tuple[int, int, int]
    words: int
    tokens: int
    most_entities: int


CNN = Shape("cnn", (380_298, 3_924, 3_198), 118_497, 762, 527)
DAILY_MAIL = Shape("dailymail", (879_450, 64_835, 53_182), 208_045, 813, 371)

_QUESTIONS_A_PASSAGE = 4
_ENTITIES = 26
_MENTION_SHARE = 0.09
# Zipf's law, and past this rank a tail that leaves 55,000 questions about the paper's 41,000 words.
_KNEE, _TAIL = 8_000, 2.8


def write(path: Path, shape: Shape) -> None:
    folders = itertools.chain(
        *map(itertools.repeat, ("training", "validation", "test"), shape.questions)
    )
    members = zip(folders, _questions(shape), strict=False)
    with writing.whole(path) as partial, gzip.open(partial, "wb", compresslevel=1) as archive:
        for folder, content in progress(members, path.name, total=sum(shape.questions)):
            id = hashlib.sha1(content).hexdigest()
            member = tarfile.TarInfo(f"{shape.name}/questions/{folder}/{id}.question")
            member.size = len(content)
            padding = bytes(-len(content) % tarfile.BLOCKSIZE)
            archive.write(member.tobuf(tarfile.USTAR_FORMAT) + content + padding)
        archive.write(bytes(tarfile.RECORDSIZE))


def _questions(shape: Shape) -> Iterator[bytes]:
    random = np.random.default_rng(shape.words)
    words = np.array([",", ".", *map(_word, range(shape.words - 2))], object)
    markers = np.array([f"@entity{number}" for number in range(shape.most_entities)], object)
    rank = np.arange(1, shape.words + 1)
    frequency = np.minimum(1, (_KNEE / rank) ** (_TAIL - 1)) / (rank + 0.5)
    common = words[random.choice(shape.words, 4_000_000, p=frequency / frequency.sum())]
    for number in itertools.count():
        size = int(shape.tokens * random.uniform(0.2, 1.8))
        entities = max(2, round(_ENTITIES * min(size / shape.tokens, 2)))
        if not number:  # The widest question sets the width of every table of logits.
            size, entities = max(size, 2_000), shape.most_entities
        first = random.integers(len(common) - size)
        tokens = common[first : first + size].copy()
        mentions = max(entities, int(_MENTION_SHARE * size))
        places = random.permutation(size)[: mentions + 3]
        again = (entities * random.random(mentions - entities) ** 3).astype(int)
        tokens[places[:-3]] = markers[np.append(np.arange(entities), again)]
        tokens[places[-3:]] = words.take(3 * number + np.arange(3), mode="wrap")  # Uses them all.
        passage = " ".join(tokens)
        names = "\n".join(f"{marker}:Name {marker[7:]}" for marker in markers[:entities])
        for serial, at in enumerate(places[:_QUESTIONS_A_PASSAGE]):
            start = max(0, at - 6)
            near, other = tokens[start : at + 7], random.integers(len(common) - 13)
            asked = np.where(random.random(len(near)) < 0.5, near, common[other:][: len(near)])
            asked[at - start] = "@placeholder"
            parts = f"invented:{number}.{serial}", passage, " ".join(asked), tokens[at], names
            yield "\n\n".join(parts).encode()


def _word(number: int) -> str:
    """A word of its own for each number. Commoner words are shorter."""
    rest, syllable = divmod(number, 70)
    return "bcdfgklmnprtvz"[syllable // 5] + "aeiou"[syllable % 5] + (_word(rest) if rest else "")
