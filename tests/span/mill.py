"""Invented questions whose answer is the number in the passage, if there is one."""

import random

from mcmemnet import Question
from tests import invented

_FILLERS = ("It rained all day.", "Bo fed the goats.", "The road was long.", "Nobody came.")


def questions(count, name):
    draw, asked = random.Random(name), []
    for number in range(count):
        year, silent = str(draw.randint(1000, 9999)), number % 4 == 3
        sentences = [
            *draw.sample(_FILLERS, 2),
            f"Ann left {name} {chr(97 + number % 26) * (1 + number // 26)}.",
        ]
        sentences += [] if silent else [f"The mill opened in {year}."]
        draw.shuffle(sentences)
        label = {"no_answer": True} if silent else {"answer": year}
        text = {"passage": " ".join(sentences), "question": "When did the mill open?"}
        asked.append(Question(id=f"{name}{number:03}", **text, **label))
    return asked


def config(folder, encoder, **settings):
    target = folder / "mill.jsonl"
    if not target.exists():
        sizes = {"train": 48, "validation": 40, "test": 20}
        invented.write(target, **{split: questions(size, split) for split, size in sizes.items()})
    usual = {"model": "span", "encoder": encoder, "trained_blocks": 1, "learning_rate": 0.02}
    unused = {"embedding_size": None, "min_count": None}
    return invented.config(folder, **usual | unused | {"target": target, "epochs": 6} | settings)
