"""Invented questions about text that is hard to split, on which to compare two readers."""

import random

from mcmemnet.core.question import Question

_WORDS = "the mill Ann Bo met was opened opening running bought buy ferries it of in US us".split()  # noqa: SIM905
_ODDITIES = (
    *("Dr. Kask", "Acme Co. Ltd.", "vitamin C. Then", "fig. 3", "J. Smith", "a .45", "mill.Then"),
    *("a.b.Name()", "it.12 Then", "it.[1] So", "(see it.)", "“Go!” she said", "don’t", "Ann's"),
    *("1,250.50", "10:30", "km²", "٣٤", "½", "MAX_WAIT", "--all-a", "well-known", "Lind–Kask"),
    *("fer-\nry", "well-\nknown", "Ann-\r\nBo", "a-\nb-\nc", "soft\xad\nly", "hy\u2010\u2028phen"),
    *("\n- item", "\n2. Second", "\n(b) third", "\n\n# Title\n", "\nTitle\n=====\n", "\n• dot"),
    *("\n\nRye\nOats\nFigs\n\n", "\n\nA Heading\nThen the mill was opened by Ann", "\r\r\n"),
    *("Zoe\u0308", "Café", "ﬁne", "İstanbul", "ΟΔΥΣΣΕΥΣ", "мельница", "हिन्दी", "مَرْحَبًا", "한국어"),
    *(
        "東京が見える。",
        "ภาษาไทย",
        "ＡＢ１２",
        "😀",
        "👩\u200d👧",
        "\ufeff",
        "a\u200bb",
        "\u0301",
        "\ufffd",
    ),
    *("\0", "\x1c", "\x85", "\xa0", "\u2029", "\ue000", "\ud83d", "<s>", "[SEP]", "##ing", "?!..."),
    *("z" * 130, "-" * 70, "@entity1", "@entity22", "___", "XXXXX", "[MASK]"),
)
_GAPS = (" ",) * 12 + ("", "", ". ", ". ", ", ", "\n", ".\n", "  ", "\t")


def odd_questions(count: int, seed: int = 0) -> list[Question]:
    """Some have candidates, some have names for their markers, and a few are empty."""
    draw = random.Random(seed)

    def text(parts: int, odd_share: float) -> str:
        return "".join(
            draw.choice(_ODDITIES if draw.random() < odd_share else _WORDS) + draw.choice(_GAPS)
            for _ in range(parts)
        )

    return [
        Question(
            id=str(number),
            passage=text(draw.choice((0, 1, 5, 20, 20, 60, 60, 200)), draw.choice((0.1, 0.5))),
            question=text(draw.choice((0, 3, 3, 6, 6, 6, 9, 40)), 0.2),
            candidates=tuple(
                text(draw.choice((1, 1, 2)), 0.2).strip() for _ in range(draw.choice((0, 0, 0, 6)))
            ),
            names=draw.choice(({}, {"@entity1": "Zoë Lind", "@entity22": "Oslo"})),
        )
        for number in range(count)
    ]
