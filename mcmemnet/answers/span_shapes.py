"""What counts for a span beside the encoder's logits: its length, and where it starts and stops.

The encoder was trained on short answers, and scores a start and an end apart. So it stops in
mid-phrase, and joins the start of one answer to the end of another. The marks here are worked out
by the same code on tensors and on NumPy's arrays.
"""

from typing import Any, NamedTuple

from mcmemnet.answers.span_rules import STOP_WORDS
from mcmemnet.english.sentence_rules import Flags, Tokens
from mcmemnet.english.word_rules import NO_WORD

LENGTH_UNIT = 20
"""In tokens."""
_SAYING_NOTHING = (*STOP_WORDS, "is", "are", "was", "were", "does", "did", "has", "had")


class Shape(NamedTuple):
    """The traits of a span, or the weight of each. Their weighted sum is its logit.

    Where candidates were given, only the margin counts.

    Attributes:
        margin: By how much its logit exceeds that of "no answer".
        length: In `LENGTH_UNIT`s.
        value_length: The log of its length, if it opens with a number or a name.
        crosses: Whether it runs over the end of a sentence.
        echo: How many of the question's telling words it has, as a share of them.
        opens_sentence, follows_pause: Of its first token.
        closes_sentence, precedes_pause, goes_on, dangles: Of its last. See `Marks`.
    """

    margin: Any = 0.0
    log_length: Any = 0.0
    length: Any = 0.0
    value_length: Any = 0.0
    crosses: Any = 0.0
    echo: Any = 0.0
    opens_sentence: Any = 0.0
    follows_pause: Any = 0.0
    closes_sentence: Any = 0.0
    precedes_pause: Any = 0.0
    goes_on: Any = 0.0
    dangles: Any = 0.0


PRETRAINED = Shape(
    margin=0.73,
    log_length=0.29,
    length=0.67,
    value_length=-0.39,
    crosses=-2.76,
    echo=-1.12,
    opens_sentence=-0.33,
    follows_pause=-0.01,
    closes_sentence=0.76,
    precedes_pause=0.26,
    goes_on=-1.04,
    dangles=-0.69,
)
TAUGHT = Shape(0.98, -0.11, -0.15, 0.0, -1.06, -0.32, 0.69, 0.49, 0.15, 0.73, 0.7, -0.49)
"""Where a run's fit starts. `python -m benchmarks.shape_weights` fits both."""


class Marks(NamedTuple):
    """A flag for each token, which says what it means for a span to start or end there.

    Attributes:
        is_value: It is a number, or has a capital in mid-sentence.
        closes_sentence: At most one token, such as a full stop, is left of its sentence.
        goes_on: "And", "or" or "of" comes next.
        dangles: It is a word that says nothing alone.
    """

    is_value: Flags
    opens_sentence: Flags
    follows_pause: Flags
    closes_sentence: Flags
    precedes_pause: Flags
    goes_on: Flags
    dangles: Flags


def marks_of(tokens: Tokens, opens_sentence: Flags) -> Marks:
    continues = ~opens_sentence
    return Marks(
        is_value=tokens.match(r"\d.*") | (tokens.capital & continues),
        opens_sentence=opens_sentence,
        follows_pause=tokens.at(-1, tokens.match("[,;:(]")),
        closes_sentence=~(tokens.at(1, continues) & tokens.at(2, continues)),
        precedes_pause=tokens.at(1, tokens.match(r"[,;:.(\[]")),
        goes_on=tokens.at(1, tokens.among(("and", "or", "of"))),
        dangles=tokens.among(_SAYING_NOTHING),
    )


def is_telling(tokens: Tokens) -> Flags:
    return ~(tokens.match(NO_WORD) | tokens.among(_SAYING_NOTHING))
