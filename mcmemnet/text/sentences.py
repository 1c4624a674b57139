"""Finds where sentences start."""

from collections.abc import Callable

import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.english import abbreviations, lexicon
from mcmemnet.english.sentences import NUMBERING
from mcmemnet.text import lines
from mcmemnet.text.tokens import Tokens

Lookup = Callable[[tf.Tensor], tf.Tensor]
"""Takes a flag for each token, and gives each token the flag of a certain other token."""


def sentence_starts(tokens: Tokens) -> tf.Tensor:
    """Returns whether each token is the first of a sentence, `[N]`.

    A sentence ends after a full stop, question mark or exclamation mark, with the closing quotes
    and footnote marks that follow it, unless the full stop belongs to an abbreviation. Paragraphs,
    headings and list items end one too, but a line break that only wraps the text doesn't.
    """
    wide_stop, dot = tokens.match("[。！？]"), tokens.match(r"\.")
    calibre = dot & ~tokens.glued & tokens.at(1, tokens.glued & tokens.match(r"\d.*"))  # "a .45"
    stop = (tokens.match("[.!?।؟]") | wide_stop) & ~calibre
    trailing = _trailing(tokens)
    previous = _nearest(tokens, ~trailing, -1)
    spaced = ~tokens.glued | previous(wide_stop) | _lacks_its_space(tokens, stop)
    after_stop = previous(stop) & spaced & ~stop & ~trailing

    def after(words: tf.Tensor) -> tf.Tensor:
        return previous(dot & tokens.glued & tokens.at(-1, words))

    starts = after_stop & ~_goes_on(tokens, after, after_stop)
    starts |= tf.cond(
        tf.reduce_any(tokens.breaks > 0),
        lambda: lines.meant_breaks(tokens, stop),
        tokens.opens_text,
    )
    # The "2." of a numbered list belongs to what follows it.
    numbered = tokens.at(-2, starts & tokens.match(NUMBERING)) & (tokens.breaks < 2)
    return starts & ~(numbered & tokens.at(-1, dot & tokens.glued))


def _goes_on(tokens: Tokens, after: Lookup, after_stop: tf.Tensor) -> tf.Tensor:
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
    new_start = tf.where(
        capital,
        ~tokens.among(abbreviations.CONTINUING),
        tokens.among(abbreviations.LOWER_CASE_OPENERS) & ~initial,
    )

    # Where sentences start with capitals, "of" or "and" after a full stop shows an abbreviation.
    lower = tokens.spelt(r"\p{Ll}+")
    opens = (after_stop | tokens.opens_text()) & (tokens.capital | lower)
    votes = tf.where(opens, tf.where(lower, -1, 1), 0)
    cased = tf.math.unsorted_segment_sum(votes, tokens.row, tf.size(tokens.count)) >= 0
    linking = lower & tokens.among(lexicon.FUNCTION_WORDS - abbreviations.LOWER_CASE_OPENERS)
    return (
        after(tokens.among(abbreviations.LEADING))
        | (after(tokens.among(abbreviations.CLOSING)) & ~new_start)
        | (after(tokens.among(abbreviations.NUMBERED)) & tokens.match(abbreviations.NUMBER))
        | (after(letter | tokens.among(abbreviations.LIKE_INITIALS)) & ~opener)
        & ~(after(labelled) & capital & ~initial)
        | (after(tokens.match(r"\pL{2,6}")) & linking & ragged.pick(cased, tokens.row))
    )


def _trailing(tokens: Tokens) -> tf.Tensor:
    """Whether a token stays with the stop before it: a closing quote or a footnote mark."""
    closer = tokens.glued & tokens.match("[\"')\\]»」』）*†‡]|[¹²³⁰⁴-⁹]+")
    number = tokens.match(r"\d{1,3}(?:,\d{1,3})*|[-–]")

    # "[1]", "[2, 3]" or "[citation needed]", unless it starts a line, as a reference does.
    inside = number | tokens.match(r"[a-z,^]|citation|needed|note")
    before, behind = (_nearest(tokens, ~inside, step) for step in (-1, 1))
    opening = tokens.match(r"\[") & (tokens.breaks == 0) & behind(tokens.match(r"\]"))
    bracketed = opening | before(opening)

    # A raised number that has lost its formatting, as in "the mill.12 Then".
    bare = number & tokens.glued
    bare &= _nearest(tokens, ~bare, 1)(tokens.capital & ~tokens.glued)
    return closer | bracketed | bare


def _lacks_its_space(tokens: Tokens, stop: tf.Tensor) -> tf.Tensor:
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


def _nearest(tokens: Tokens, wanted: tf.Tensor, step: int) -> Lookup:
    """Looks up the nearest `wanted` token of the same text: before (-1) or after (1) each token."""
    places = ragged.where(wanted)
    passed = tf.cumsum(tf.cast(wanted, tf.int32), exclusive=step < 0)
    number = passed - 1 if step < 0 else passed
    exists = (number >= 0) & (number < tf.size(places))
    place = ragged.take(places, number, exists)
    exists &= ragged.pick(tokens.row, place) == tokens.row
    return lambda flags: ragged.pick(flags, place) & exists
