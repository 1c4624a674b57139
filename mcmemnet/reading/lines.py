"""Tells the line breaks that a writer meant from those that only wrap, as `text.lines` does."""

import numpy as np

from mcmemnet.english import lexicon
from mcmemnet.english.sentence_rules import HEADING_TOKENS, marks_item
from mcmemnet.english.sentences import BULLETS, NUMBERING, SHORT_LINE
from mcmemnet.reading.tokens import Tokens, shifted


def meant_breaks(tokens: Tokens, stop: np.ndarray) -> np.ndarray:
    """Returns whether each token starts a paragraph or a list item, or follows a heading.

    Args:
        tokens: Of one text.
        stop: Whether each is a full stop, a question mark or the like.
    """
    if not tokens.breaks.any():
        return tokens.opens_text()
    opens_paragraph = (tokens.breaks == 2) | tokens.opens_text()
    first = np.flatnonzero(opens_paragraph | (tokens.breaks == 1))

    # From here on there is one value for each line.
    is_top = opens_paragraph[first]
    tops, paragraph = np.flatnonzero(is_top), np.cumsum(is_top) - 1

    def above(flags: np.ndarray) -> np.ndarray:
        return shifted(flags, -1) & ~is_top

    def count_in_paragraph(flags: np.ndarray) -> np.ndarray:
        return np.add.reduceat(flags.astype(int), tops)[paragraph]

    size = np.array(list(map(len, tokens.spellings)))[tokens.spelling]
    width = np.add.reduceat(size + ~tokens.glued, first)
    widest = np.maximum.reduceat(width, tops)[paragraph]
    after_short = ~is_top & (shifted(width, -1) + size[first] < SHORT_LINE * widest)
    fresh = is_top | tokens.at(-1, stop | tokens.match(":"))[first] | after_short

    # A wrapped line may happen to start with a dash or a number, so a list needs a clear start.
    marked, numbered = marks_item(tokens)[first], tokens.match(NUMBERING)[first]
    like_the_last = marked & above(marked) & (numbered == above(numbered))
    begins_list = marked & (fresh | shifted(like_the_last, 1))
    begun = np.cumsum(begins_list)
    in_list = begun > (begun - begins_list)[tops][paragraph]
    item = (marked & in_list) | tokens.match(f"[{BULLETS}]")[first]

    capital, has_stop = tokens.capital[first], np.logical_or.reduceat(stop, first)
    unfinished = tokens.at(-1, tokens.among(lexicon.FUNCTION_WORDS | {",", "-"}))[first]
    brief = np.diff(first, append=len(tokens)) <= HEADING_TOKENS
    titled = item | (fresh & capital & brief & ~has_stop)
    after_heading = above(titled) & after_short & capital & ~unfinished
    underline = np.logical_and.reduceat(tokens.match(r"[-=~*^]|_+"), first) & (width > 3)
    after_markup = above(underline | (item & tokens.match("#")[first]))
    # Lines that all start with a capital and have no full stop are a list without bullets.
    bare_list = (count_in_paragraph(has_stop | ~capital) == 0) & (count_in_paragraph(capital) > 2)

    meant = np.zeros(len(tokens), bool)
    meant[first] = is_top | item | after_heading | after_markup | bare_list
    return meant
