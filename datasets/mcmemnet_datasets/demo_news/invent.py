"""Invents news from a seed. Any change to its output needs a new version of the dataset.

A passage says what each of several people did, and the question asks who did one of those things.
Who is asked about is drawn at random, so neither frequency nor position gives the answer away.
"""

import random
from collections.abc import Iterator

from mcmemnet.core.question import Question

_DEEDS = [
    # Two ways in which passages say it, then two that only questions use. Both domains share them.
    ("bought", "purchased", "acquired", "paid for"),
    ("sold", "auctioned", "offloaded", "parted with"),
    ("repaired", "mended", "fixed", "patched up"),
    ("praised", "applauded", "commended", "spoke well of"),
    ("criticised", "condemned", "denounced", "hit out at"),
    ("designed", "sketched", "planned", "drew up"),
    ("inspected", "examined", "checked", "looked over"),
    ("closed", "shut", "sealed", "locked up"),
    ("opened", "unveiled", "launched", "inaugurated"),
    ("funded", "financed", "sponsored", "bankrolled"),
    ("damaged", "wrecked", "ruined", "smashed"),
    ("visited", "toured", "explored", "called at"),
    ("photographed", "filmed", "pictured", "took shots of"),
    ("guarded", "protected", "defended", "watched over"),
    ("cleaned", "scrubbed", "washed", "hosed down"),
    ("enlarged", "extended", "expanded", "widened"),
    ("rented", "leased", "hired", "chartered"),
    ("abandoned", "deserted", "quit", "walked out of"),
    ("painted", "decorated", "coloured", "brightened"),
    ("valued", "appraised", "priced", "costed"),
]
_PLACES = {
    "target": "pier lighthouse ferry library chapel boatyard school bandstand museum market",
    "source": "warehouse factory refinery showroom depot laboratory mill tower foundry terminal",
}
_WITNESSES = {
    "target": "neighbours residents councillors fishermen villagers",
    "source": "analysts investors traders auditors shareholders",
}
_TIMES = ["on monday", "on friday", "last week", "in the spring", "this morning", "a year ago"]
_REPORTS = [
    "{who} {deed} the {place} {time} .",
    "{time} , {who} {deed} the old {place} .",
    "{witnesses} said that {who} {deed} the {place} .",
    "according to {witnesses} , {who} {deed} the {place} {time} .",
]
_FAR_REPORT = "{who} , as {witnesses} later found out , {deed} the {place} ."
_ASIDES = [
    "{who} could not be reached for comment .",
    "{witnesses} have known {who} for many years .",
    "a statement from {who} is expected soon .",
    "{who} met some {witnesses} {time} .",
]
_QUESTIONS = [
    "@placeholder {deed} the {place}",
    "report says @placeholder {deed} the {place}",
    "{witnesses} : @placeholder {deed} a {place}",
]
_CATEGORIES = {"exact": 0.25, "paraphrase": 0.65, "distant": 0.1}
"""The question repeats the verb; rewords it; or rewords a verb too far off for a short window."""
_SYLLABLES = ["bra", "dor", "fen", "gal", "kes", "lim", "mor", "nev", "ost", "quil", "tav", "zan"]


def invent(domain: str, split: str, size: int) -> Iterator[Question]:
    """Yields the same `size` questions at every call, in order of id."""
    for number in range(size):
        id = f"synthetic-{domain}-{split}-{number:04}"
        yield _question(id, domain, random.Random(id))


def _question(id: str, domain: str, rng: random.Random) -> Question:
    def fill(template: str, **words: str) -> str:
        witnesses = rng.choice(_WITNESSES[domain].split())
        return template.format(witnesses=witnesses, time=rng.choice(_TIMES), **words)

    people = [f"@entity{number}" for number in rng.sample(range(30), rng.randint(8, 10))]
    deeds = rng.sample(_DEEDS, len(people))
    place = rng.choice(_PLACES[domain].split())  # One for all, or it would point to the answer.
    verbs = [rng.choice(deed[:2]) for deed in deeds]
    (category,) = rng.choices(list(_CATEGORIES), list(_CATEGORIES.values()))

    # The first person is the answer. Two reports are far, so elimination leaves a guess.
    far = (0, 1) if category == "distant" else (1, 2)
    sentences = [
        fill(_FAR_REPORT if index in far else rng.choice(_REPORTS), who=who, deed=verb, place=place)
        for index, (who, verb) in enumerate(zip(people, verbs, strict=True))
    ]
    talked_about = [rng.choice(people)] * 3 + rng.sample(people, 3)
    sentences += [fill(rng.choice(_ASIDES), who=who) for who in talked_about]
    rng.shuffle(sentences)
    passage = " ".join(sentences)

    asked = verbs[0] if category == "exact" else rng.choice(deeds[0][2:])
    candidates = tuple(dict.fromkeys(word for word in passage.split() if word in people))
    return Question(
        id=id,
        passage=passage,
        question=fill(rng.choice(_QUESTIONS), deed=asked, place=place),
        candidates=candidates,
        answer=people[0],
        names=dict(zip(candidates, _names(len(candidates), rng), strict=True)),
        category=category,
    )


def _names(count: int, rng: random.Random) -> list[str]:
    words = rng.sample([(a + b).title() for a in _SYLLABLES for b in _SYLLABLES], 2 * count)
    return [f"{first} {last}" for first, last in zip(words[::2], words[1::2], strict=True)]
