"""Where a reader's sentences start. The same code runs on tensors and on NumPy's arrays."""

from collections.abc import Callable, Iterable
from typing import Any, Protocol

from mcmemnet.english import abbreviations, lexicon
from mcmemnet.english.sentences import NUMBERING

HEADING_TOKENS = 14
"""A longer line is no heading."""

Flags = Any
"""A boolean for each token, as a tensor or an array."""
Lookup = Callable[[Flags], Flags]
"""Takes a flag for each token, and gives each token the flag of a certain other token."""


class Tokens(Protocol):
    """What the rules ask of tokens. `text.tokens.Tokens` explains each."""

    @property
    def capital(self) -> Flags: ...
    @property
    def glued(self) -> Flags: ...
    @property
    def breaks(self) -> Any: ...
    def match(self, pattern: str) -> Flags: ...
    def spelt(self, pattern: str) -> Flags: ...
    def among(self, words: Iterable[str]) -> Flags: ...
    def opens_text(self) -> Flags: ...
    def at(self, step: int, flags: Flags) -> Flags: ...
    def nearest(self, wanted: Flags, step: int) -> Lookup: ...
    def at_least_as_many(self, these: Flags, those: Flags) -> Flags: ...


def sentence_starts(tokens: Tokens, meant_breaks: Callable[[Flags], Flags]) -> Flags:
    """Returns whether each token is the first of a sentence, `[N]`.

    A sentence ends after a full stop, question mark or exclamation mark, with the closing quotes
    and footnote marks that follow it, unless the full stop belongs to an abbreviation. Paragraphs,
    headings and list items end one too, but a line break that only wraps the text doesn't.

    Args:
        tokens: Of any texts.
        meant_breaks: Takes the stops, and marks the tokens after a line break that ends a sentence.
    """
    wide_stop, dot = tokens.match("[。！？]"), tokens.match(r"\.")
    calibre = dot & ~tokens.glued & tokens.at(1, tokens.glued & tokens.match(r"\d.*"))  # "a .45"
    stop = (tokens.match("[.!?।؟]") | wide_stop) & ~calibre
    trailing = _trailing(tokens)
    previous = tokens.nearest(~trailing, -1)
    spaced = ~tokens.glued | previous(wide_stop) | _lacks_its_space(tokens, stop)
    after_stop = previous(stop) & spaced & ~stop & ~trailing

    def after(words: Flags) -> Flags:
        return previous(dot & tokens.glued & tokens.at(-1, words))

    starts = after_stop & ~_goes_on(tokens, after, after_stop)
    starts |= meant_breaks(stop)
    # The "2." of a numbered list belongs to what follows it.
    numbered = tokens.at(-2, starts & tokens.match(NUMBERING)) & (tokens.breaks < 2)
    return starts & ~(numbered & tokens.at(-1, dot & tokens.glued))


def _goes_on(tokens: Tokens, after: Lookup, after_stop: Flags) -> Flags:
    """Whether the full stop before a token is an abbreviation's, inside a sentence.

    Args:
        tokens: Of any texts.
        after: Whether a token follows one of the flagged words and its full stop.
        after_stop: `[N]`, whether a token follows any stop.
    """
    letter = tokens.match(r"[a-z]") | tokens.spelt(r"\p{Lu}")
    initial = letter & tokens.at(1, tokens.match(r"\.") & tokens.glued)
    quote = tokens.match("[\"'«]")
    capital = tokens.capital | (quote & tokens.at(1, tokens.capital))
    opener = tokens.capital & tokens.among(abbreviations.OPENERS) & ~initial
    opener |= quote & tokens.at(1, opener)
    label = tokens.among(abbreviations.LABELS) | tokens.match(r"\d.*|°")
    labelled = letter & tokens.at(-1, label)
    new_start = capital & ~tokens.among(abbreviations.CONTINUING)
    new_start |= ~capital & tokens.among(abbreviations.LOWER_CASE_OPENERS) & ~initial

    # Where sentences start with capitals, "of" or "and" after a full stop shows an abbreviation.
    lower = tokens.spelt(r"\p{Ll}+")
    opens = after_stop | tokens.opens_text()
    cased = tokens.at_least_as_many(opens & tokens.capital, opens & lower)
    linking = lower & tokens.among(lexicon.FUNCTION_WORDS - abbreviations.LOWER_CASE_OPENERS)
    return (
        after(tokens.among(abbreviations.LEADING))
        | (after(tokens.among(abbreviations.CLOSING)) & ~new_start)
        | (after(tokens.among(abbreviations.NUMBERED)) & tokens.match(abbreviations.NUMBER))
        | (after(letter | tokens.among(abbreviations.LIKE_INITIALS)) & ~opener)
        & ~(after(labelled) & capital & ~initial)
        | (after(tokens.match(r"\pL{2,6}")) & linking & cased)
    )


def _trailing(tokens: Tokens) -> Flags:
    """Whether a token stays with the stop before it: a closing quote or a footnote mark."""
    closer = tokens.glued & tokens.match("[\"')\\]»」』）*†‡]|[¹²³⁰⁴-⁹]+")
    number = tokens.match(r"\d{1,3}(?:,\d{1,3})*|[-–]")

    # "[1]", "[2, 3]" or "[citation needed]", unless it starts a line, as a reference does.
    inside = number | tokens.match(r"[a-z,^]|citation|needed|note")
    before, behind = (tokens.nearest(~inside, step) for step in (-1, 1))
    opening = tokens.match(r"\[") & (tokens.breaks == 0) & behind(tokens.match(r"\]"))
    bracketed = opening | before(opening)

    # A raised number that has lost its formatting, as in "the mill.12 Then".
    bare = number & tokens.glued
    bare &= tokens.nearest(~bare, 1)(tokens.capital & ~tokens.glued)
    return closer | bracketed | bare


def _lacks_its_space(tokens: Tokens, stop: Flags) -> Flags:
    """Whether a token starts a sentence as in "the mill.Then", and is no part of "a.b.Name()"."""
    code = tokens.match(r"[._/\\(`@:=]")
    word = tokens.match(r"[\pL\pN]{3,}|it|me|up|us|so|on|in|is|[\")]")
    word &= ~(tokens.glued & tokens.at(-1, code))
    goes_on = tokens.at(1, code & tokens.glued) & tokens.at(2, tokens.glued)
    return (
        tokens.spelt(r"\p{Lu}\p{Ll}+|[AI]")
        & ~tokens.match("com|org|net")
        & ~goes_on
        & tokens.at(-1, stop & tokens.glued)
        & tokens.at(-2, word)
    )


def marks_item(tokens: Tokens) -> Flags:
    """Whether a token begins a mark such as "- ", "## ", "2. " or "(b) "."""
    spaced = ~tokens.glued
    number = tokens.match(NUMBERING)
    closed = number & tokens.at(1, tokens.match(r"[.)]") & tokens.glued) & tokens.at(2, spaced)
    # "J. Smith" may start a line of prose.
    closed &= ~(tokens.capital & tokens.at(1, tokens.match(r"\.")))
    bullet = tokens.match("[-–—*+·#|]") & tokens.at(1, spaced | tokens.match("#"))
    return closed | bullet | (tokens.match(r"\(") & tokens.at(1, closed))
