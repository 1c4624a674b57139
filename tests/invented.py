"""A few invented questions, and the smallest runs that can be made of them."""

import dataclasses
import random

import numpy as np

import mcmemnet
from mcmemnet import Question
from mcmemnet.questions.own import to_line

DEEDS = ("rang", "sold", "dug", "lit", "hid", "fed", "won", "cut")
THINGS = ("bells", "figs", "wells", "lamps", "keys", "goats", "races", "ropes")


def questions(count, name="q", things=THINGS):
    """Each asks who did one of its passage's three to five deeds."""
    draw = random.Random(name)
    made = []
    for number in range(count):
        people = [f"@entity{n}" for n in draw.sample(range(40), draw.randint(3, 5))]
        facts = [
            f"{deed} {draw.choice(things)} in {name}{number} by {draw.choice(things)} today ."
            for deed in draw.sample(DEEDS, len(people))
        ]
        told = [*zip(people, facts, strict=True), (people[0], "slept .")]
        who, fact = draw.choice(told[:-1])
        made.append(
            Question(
                id=f"{name}{number:03d}",
                passage=" ".join(map(" ".join, told)),
                question=f"@placeholder {fact}",
                candidates=tuple(people),
                answer=who,
            )
        )
    return made


def write(path, **splits):
    """Writes JSON Lines. By default 40 questions to train on, 12 to validate and 10 to test."""
    sizes = {"train": 40, "validation": 12, "test": 10}
    splits = {split: questions(size, split) for split, size in sizes.items()} | splits
    lines = [to_line(question, split=split) for split in splits for question in splits[split]]
    path.write_text("".join(lines), encoding="utf-8")
    return path


def config(folder, **settings):
    """A run in `folder`/run, on `folder`/target.jsonl, which is written if it isn't there."""
    target = folder / "target.jsonl"
    if not target.exists():
        write(target)
    small = {"embedding_size": 8, "epochs": 2, "batch_size": 8, "min_count": 2, "download": False}
    return mcmemnet.Config(**{"target": target, "workdir": folder / "run", **small, **settings})


def changed(question, /, **fields):
    return dataclasses.replace(question, **fields)


def same_weights(one, other):
    pairs = zip(one.get_weights(), other.get_weights(), strict=True)
    return all(np.array_equal(*pair) for pair in pairs)


def contents(folder):
    """Every file of a folder, but for its lock."""
    found = [path for path in folder.rglob("*") if path.is_file() and path.name != ".lock"]
    return {str(path.relative_to(folder)): path.read_bytes() for path in found}


def mislabelled(question):
    """The same text, with another candidate as its answer."""
    return changed(question, answer=min(set(question.candidates) - {question.answer}))


def source(path, made=None):
    """Writes 80 questions of another domain, without splits."""
    made = made or questions(80, "source", (*THINGS[:4], "owls", "kites", "drums"))
    path.write_text("".join(map(to_line, made)), encoding="utf-8")
    return path


def last_state(folder):
    """The bytes of the weights and the optimiser in a run's last checkpoint."""
    with np.load(folder / "checkpoint.npz") as arrays:
        return [arrays[name].tobytes() for name in arrays.files if name.isdecimal()]
