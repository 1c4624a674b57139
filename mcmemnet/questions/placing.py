"""Makes an answer agree with its passage, so that `passage[start:end]` is the answer."""

import re
import unicodedata

from mcmemnet.questions.labels import Span
from mcmemnet.records.record import one_line

_WHOLE_NUMBER = re.compile(r"(-?[0-9]+)\.0")


def trimmed(span: Span) -> Span:
    """Removes the spaces around an answer, and moves its start past them."""
    spaces = len(span.text) - len(span.text.lstrip())
    return Span(span.text.strip(), None if span.start is None else span.start + spaces)


def placed(span: Span, passage: str) -> Span:
    """Returns a trimmed answer as the passage spells it, at the place nearest to its start.

    An answer that came without a start gets none, and one that the passage lacks loses its start.
    """
    text, start = span.text, span.start
    if text in passage if start is None else passage.startswith(text, start):
        return span
    if start is not None and text in passage:
        places = (passage.rfind(text, 0, start + len(text)), passage.find(text, start))
        return Span(text, min((at for at in places if at >= 0), key=lambda at: abs(at - start)))
    text = without_decimal(one_line(text), passage)
    # Only an offset shows that a word in another case is the one that was meant.
    matches = _any_spacing(text, any_case=start is not None).finditer(passage)
    nearest = min(matches, key=lambda match: abs(match.start() - (start or 0)), default=None)
    if nearest is None:
        return Span(text)
    return Span(nearest[0], None if start is None else nearest.start())


def without_decimal(text: str, context: str) -> str:
    """Reads 1987.0 as 1987, unless `context` has it so: pandas writes a column with gaps thus."""
    number = _WHOLE_NUMBER.fullmatch(text)
    return number[1] if number and text not in context else text


def _any_spacing(text: str, any_case: bool) -> re.Pattern[str]:
    """Matches a text with any spaces or line ends between its words, and its accents either way."""
    forms = dict.fromkeys([text, unicodedata.normalize("NFD", text)])
    spellings = (r"\s+".join(map(re.escape, form.split())) for form in forms)
    return re.compile("|".join(spellings), re.IGNORECASE if any_case else 0)
