"""The batcher's tokens and mentions, in plain and slow Python."""

import re
import unicodedata

_SPECIAL = re.compile(
    r"@entity\d+|@placeholder|\[mask\]|_{3,}|['’](?:s|t|d|m|re|ve|ll)\b|\d+(?:[.,:]\d+)+",
    re.ASCII | re.IGNORECASE,
)
_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "THAI")
_COMMON = {"the", "us", "a", "who"}


def tokens(text):
    """Returns each token's (first, one past last) character."""
    places = [at for at, character in enumerate(text) if character not in "\u200b\ufeff"]
    text = "".join(text[at] for at in places)
    spans, at = [], 0
    while at < len(text):
        end = at + 1
        if special := _SPECIAL.match(text, at):
            end = special.end()
        elif _in_word(text[at]):
            while end < len(text) and _in_word(text[end]):
                end += 1
        if not (text[at].isspace() or text[at] == "\0"):
            spans.append((places[at], places[end - 1] + 1))
        at = end
    return spans


def _in_word(character):
    kind = unicodedata.category(character)[0]
    return kind in "MN" or (kind == "L" and not unicodedata.name(character).startswith(_UNSPACED))


def words(text):
    return [text[first:end] for first, end in tokens(text)]


def fold(word):
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word.lower()))


def mentions(passage, candidates):
    """Returns (first token, length, candidate's column) for each mention, in order."""
    text, names = words(passage), [words(candidate) for candidate in candidates]
    folded = [fold(word) for word in text]
    found = []
    for column, name in enumerate(names):
        wanted = [fold(word) for word in name]
        places = [at for at in range(len(text)) if name and folded[at:][: len(name)] == wanted]
        if len(name) == 1 and name[0][0].isupper() and wanted[0] in _COMMON:
            places = [at for at in places if text[at][0].isupper()] or places
        found += [(-len(name), False, at, column) for at in places]
        everyones = [short for other in names for short in _short_forms(other)]
        for short in _short_forms(name) if places else ():
            if everyones.count(short) == 1:
                places = [at for at, word in enumerate(folded) if word == short]
                found += [(-1, True, at, column) for at in places if text[at][0].isupper()]
    claimed, won = set(), []
    for minus_length, _, at, column in sorted(found):
        covered = set(range(at, at - minus_length))
        if not covered & claimed:
            won.append((at, -minus_length, column))
        claimed |= covered
    return sorted(won)


def _short_forms(name):
    ends = [name[0], name[-1]] if len(name) > 1 else [""]
    if not all(len(word) > 1 and word[0].isupper() and fold(word) not in _COMMON for word in ends):
        return []
    return [fold(word) for word in ends[len(name) > 2 :]]
