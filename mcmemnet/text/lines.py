"""Tells the line breaks that a writer meant from those that only wrap a paragraph."""

import tensorflow as tf

from mcmemnet import ragged
from mcmemnet.english import lexicon
from mcmemnet.english.sentence_rules import HEADING_TOKENS, marks_item
from mcmemnet.english.sentences import BULLETS, NUMBERING, SHORT_LINE
from mcmemnet.text.tokens import Tokens


def meant_breaks(tokens: Tokens, stop: tf.Tensor) -> tf.Tensor:
    """Returns whether each token starts a paragraph or a list item, or follows a heading, `[N]`.

    Args:
        tokens: Of any texts.
        stop: `[N]`, whether a token is a full stop, a question mark or the like.
    """
    opens_paragraph = (tokens.breaks == 2) | tokens.opens_text()
    opens_line = opens_paragraph | (tokens.breaks == 1)
    first, line = ragged.where(opens_line), tf.cumsum(_int(opens_line)) - 1
    lines = tf.size(first)

    # From here on there is one value for each line.
    def starts_with(flags: tf.Tensor) -> tf.Tensor:
        return tf.gather(flags, first)

    def above(flags: tf.Tensor) -> tf.Tensor:
        return tf.roll(flags, 1, 0) & ~is_top

    def in_paragraph(flags: tf.Tensor) -> tf.Tensor:
        return tf.gather(tf.math.unsorted_segment_sum(_int(flags), paragraph, lines), paragraph)

    is_top = starts_with(opens_paragraph)
    paragraph = tf.cumsum(_int(is_top)) - 1
    size = tf.gather(tf.strings.length(tokens.spellings, "UTF8_CHAR"), tokens.spelling)
    width = tf.math.unsorted_segment_sum(size + _int(~tokens.glued), line, lines)
    widest = tf.gather(tf.math.unsorted_segment_max(width, paragraph, lines), paragraph)
    needed = tf.roll(width, 1, 0) + starts_with(size)
    after_short = ~is_top & (tf.cast(needed, tf.float32) < SHORT_LINE * tf.cast(widest, tf.float32))
    after_stop = starts_with(tokens.at(-1, stop | tokens.match(":")))
    fresh = is_top | after_stop | after_short

    # A wrapped line may happen to start with a dash or a number, so a list needs a clear start.
    marked = starts_with(marks_item(tokens))
    numbered = starts_with(tokens.match(NUMBERING))
    like_the_last = marked & above(marked) & (numbered == above(numbered))
    begins_list = marked & (fresh | tf.roll(like_the_last, -1, 0))
    begun = tf.cumsum(_int(begins_list))
    before_paragraph = tf.gather(
        tf.gather(begun - _int(begins_list), ragged.where(is_top)), paragraph
    )
    item = (marked & (begun > before_paragraph)) | starts_with(tokens.match(f"[{BULLETS}]"))

    capital, has_stop = starts_with(tokens.capital), ragged.any_of(stop, line, lines)
    unfinished = starts_with(tokens.at(-1, tokens.among(lexicon.FUNCTION_WORDS | {",", "-"})))
    brief = ragged.counts(line, lines) <= HEADING_TOKENS
    titled = item | (fresh & capital & brief & ~has_stop)
    after_heading = above(titled) & after_short & capital & ~unfinished
    underline = ~ragged.any_of(~tokens.match(r"[-=~*^]|_+"), line, lines) & (width > 3)
    after_markup = above(underline | (item & starts_with(tokens.match("#"))))
    # Lines that all start with a capital and have no full stop are a list without bullets.
    bare_list = (in_paragraph(has_stop | ~capital) == 0) & (in_paragraph(capital) > 2)
    meant = is_top | item | after_heading | after_markup | bare_list
    return ragged.any_of(meant, first, tf.size(stop))


def _int(flags: tf.Tensor) -> tf.Tensor:
    return tf.cast(flags, tf.int32)
