"""Joins the words that a hyphen at a line's end has cut in two."""

import dataclasses

import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.english.hyphens import COMPOUND_ENDS, COMPOUND_STARTS
from mcmemnet.text.tokens import Tokens


def rejoin(tokens: Tokens, owner: tf.Tensor) -> Tokens:
    """Makes one token of "fer-" and "ry", and closes up "well-" and "known" around their hyphen.

    The halves are joined if the whole word occurs elsewhere. Otherwise they are joined if the
    second is in lower case, unless they occur with a hyphen elsewhere or look like a compound.
    A hyphen between two digits, or in an e-mail address or a URL, always stays.

    Args:
        tokens: With each half and the hyphen as tokens of their own.
        owner: `[N]`. "Elsewhere" is among the tokens that have the same owner.
    """
    any_break = tf.reduce_any(tokens.breaks == 1)
    fields = tf.cond(any_break, lambda: vars(_rejoined(tokens, owner)), lambda: dict(vars(tokens)))
    return Tokens(**fields)


def _rejoined(tokens: Tokens, owner: tf.Tensor) -> Tokens:
    word, dash = tokens.match(r"[\pL\pN].*"), tokens.match("-") & tokens.glued
    hyphen = dash & tokens.at(-1, word) & tokens.at(1, word)
    unbroken = ragged.where(hyphen & tokens.at(1, tokens.glued))
    at_line_end = hyphen & tokens.at(1, tokens.breaks == 1)
    cut = ragged.where(at_line_end)

    def with_whole_words(table: tf.Tensor, index: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        left, right = (tf.gather(table, tf.gather(index, cut + step)) for step in (-1, 1))
        longer, number = tf.unique(tf.concat([table, left + right], 0))
        return longer, number[tf.size(table) :]

    def halves(hyphens: tf.Tensor) -> tf.Tensor:
        left, right = (tf.gather(tokens.type, hyphens + step) for step in (-1, 1))
        _, pair = tf.unique(ragged.pair_key(left, right))
        return ragged.pair_key(tf.gather(owner, hyphens), pair)

    types, whole_type = with_whole_words(tokens.types, tokens.type)
    spellings, whole_spelling = with_whole_words(tokens.spellings, tokens.spelling)
    rival = ragged.where(tf.gather(ragged.counts(whole_type, tf.size(types)) > 0, tokens.type))
    seen_whole = _is_in(
        ragged.pair_key(tf.gather(owner, cut), whole_type),
        ragged.pair_key(tf.gather(owner, rival), tf.gather(tokens.type, rival)),
    )
    pairs = halves(tf.concat([cut, unbroken], 0))
    seen_hyphenated = _is_in(pairs[: tf.size(cut)], pairs[tf.size(cut) :])
    plain = (
        tokens.at(-1, tokens.match(r".*\pL") & ~tokens.among(COMPOUND_STARTS))
        & tokens.at(1, tokens.spelt(r"\p{Ll}.*") & ~tokens.among(COMPOUND_ENDS))
        & ~tokens.at(-2, dash & tokens.at(1, tokens.glued))
        & ~tokens.at(2, dash)
    )
    joins = ragged.any_of(
        seen_whole | (tf.gather(plain, cut) & ~seen_hyphenated), cut, tf.size(owner)
    )
    is_range = tokens.at(-1, tokens.match(r".*\pN")) & tokens.at(1, tokens.match(r"\pN.*"))
    in_address = _in_address(tokens)
    joins &= ~is_range & ~in_address & ~tokens.at(1, in_address)
    joins &= ~tokens.at(-2, joins)  # A half can be joined only once.

    chosen = ragged.where(tf.gather(joins, cut))
    first = tf.gather(cut, chosen)[:, None] - 1
    whole = {
        "type": tf.gather(whole_type, chosen),
        "spelling": tf.gather(whole_spelling, chosen),
        "end": tf.gather_nd(tokens.end, first + 2),
    }
    fields = {
        name: tf.tensor_scatter_nd_update(getattr(tokens, name), first, values)
        for name, values in whole.items()
    }
    fields |= {name: getattr(tokens, name) for name in ("row", "start", "capital")}
    fields["glued"] = tokens.glued | tokens.at(-1, at_line_end)
    # The line break moves behind the word, so that lines keep about their length.
    fields["breaks"] = tf.maximum(tokens.breaks, tf.cast(tokens.at(-2, joins), tf.int32))
    kept = ragged.where(~joins & ~tokens.at(-1, joins))
    fields = {name: tf.gather(values, kept) for name, values in fields.items()}
    count = ragged.counts(fields["row"], tf.size(tokens.count))
    return dataclasses.replace(tokens, types=types, spellings=spellings, count=count, **fields)


def _in_address(tokens: Tokens) -> tf.Tensor:
    """Whether each token is part of an e-mail address or a URL, from one space to the next."""
    slash = tokens.match("/") & tokens.glued
    dot = tokens.match(r"\.") & tokens.glued & tokens.at(-1, tokens.match(r".*\pL"))
    signs = (
        tokens.spelt(r".*(?:@|://|\pL\.[a-z]).*")
        | (tokens.match(":") & tokens.at(1, slash) & tokens.at(2, slash))
        | (dot & tokens.at(1, tokens.glued & tokens.spelt("[a-z].*")))
    )
    stretch = tf.cumsum(tf.cast(~tokens.glued | tokens.opens_text(), tf.int32)) - 1
    return tf.gather(ragged.any_of(signs, stretch, tf.size(stretch)), stretch)


def _is_in(wanted: tf.Tensor, held: tf.Tensor) -> tf.Tensor:
    keys = tf.sort(held)
    return ragged.search(keys, wanted, "right") > ragged.search(keys, wanted)
