"""Describes the window around each mention: hashed words, and measures that are numbers."""

import functools

import numpy as np

from mcmemnet.tables.column_reader.cache import Arrays
from mcmemnet.tables.column_reader.windows.attention import BUCKETS
from mcmemnet.tables.column_reader.windows.candidates import (
    BETWEEN_ITEMS,
    BREAK,
    PUNCTUATION,
    SORTS,
    name_edges,
)
from mcmemnet.tables.column_reader.windows.words import Gap, Is, count_between, has, hashed
from mcmemnet.values.mentions import Mention

SLOTS = 4
"""This many words on each side count by their position, as in Hill's window memories."""
BAG_BEFORE, BAG_AFTER = 15, 12
"""This many count wherever they stand."""
_ENDS = 400
"""The words at each end of a long document, where it names its makers and they sign it."""
_LABEL_WORDS = 5
_OWN_WORDS = 6
_ACRONYM = 5
"""A line in capitals of at most this many letters is no heading."""
_LONGEST_ROW = 30
"""A longer line is prose, whose words aren't a label."""

_WIDE = 40
"""About a long sentence. Dates, numbers and durations are few, so they can afford such a bag."""

_WIDE_STRENGTH = 0.25
_BAG_STRENGTH = 0.4
_OWN_STRENGTH = 0.6


class Windows:
    """Collects the features of M mentions.

    Args:
        words: As `words_of` returns them.
        first: `[M]`, each mention's first word.
        last: `[M]`, its last.
        values: `[M]`, the same number for mentions of the same value.

    Attributes:
        measures: `[M]` for each name. `start.py` says what each means.
    """

    def __init__(
        self, words: Arrays, first: np.ndarray, last: np.ndarray, values: np.ndarray
    ) -> None:
        self.words, self.first, self.last, self.values = words, first, last, values
        self.measures: Arrays = {}
        self._buckets: list[np.ndarray] = []
        self._strengths: list[float] = []

        starts_line = has(words["gap"], Gap.LINE)
        self._line_starts = np.flatnonzero(starts_line)
        self._line_of = np.cumsum(starts_line) - 1
        self.line = self._line_of[first]
        self._line_start = self._line_starts[self.line]
        self._line_stop = self._line_starts[self._line_of[last] + 1]

    def hashed(self) -> tuple[np.ndarray, np.ndarray]:
        """The buckets `[M, F]` and strengths `[F]` of all that has been added."""
        return np.concatenate(self._buckets, axis=1), np.array(self._strengths, np.float32)

    def add(self, name: str, codes: np.ndarray, strength: float = 1.0) -> None:
        """Adds a feature `[M]`, or a bag of them `[M, K]`, in which 0 means none."""
        buckets = _buckets_of(name, codes)
        buckets = buckets[:, None] if codes.ndim == 1 else buckets * (codes != 0)
        self._buckets.append(buckets)
        self._strengths += [strength] * buckets.shape[1]

    def add_context(self) -> None:
        """The words and marks on each side."""
        stem, shape, mark = (self.words[name] for name in ("stem", "shape", "mark"))
        first, last = self.first, self.last
        before = _stretches(stem, first - BAG_BEFORE, BAG_BEFORE)[:, ::-1]
        after = _stretches(stem, last + 1, BAG_AFTER)
        for side, near, edge in (("before", before, mark[first]), ("after", after, mark[last + 1])):
            for slot in range(SLOTS):
                self.add(f"{side} {slot}", near[:, slot], 1.0 if slot < 2 else 0.6)
            self.add(f"pair {side}", _both(near[:, 0], near[:, 1]))
            self.add(f"mark {side}", edge)
            self.add(f"mark and word {side}", _both(edge, near[:, 0]))
            self.add(f"bag {side}", near, _BAG_STRENGTH)
        self.add("shape before", shape.take(first - 1, mode="clip"), 0.5)
        self.add("shape after", shape.take(last + 1, mode="clip"), 0.5)

    def add_wide_context(self) -> None:
        content = self.words["stem"] * ~has(self.words["is"], Is.FUNCTION_WORD | Is.FIGURES)
        around = np.sort(_stretches(content, self.first - _WIDE, 2 * _WIDE), axis=1)
        is_new = np.diff(around, axis=1, prepend=0) != 0
        self.add("wide bag", around * is_new, _WIDE_STRENGTH)

    def add_own_words(self, strength: float) -> None:
        stem, shape = self.words["stem"], self.words["shape"]
        first, last = self.first, self.last
        own = _stretches(stem, first, _OWN_WORDS) * (
            np.arange(_OWN_WORDS) <= (last - first)[:, None]
        )
        self.add("own", own, strength * _OWN_STRENGTH)
        self.add("first word", stem[first], strength)
        self.add("last word", stem[last], strength)
        self.add("value", self.values, 2 * strength)
        self.add("first shape", shape[first], 0.7)
        self.add("shapes", _both(shape[first], shape[last]), 0.7)
        self.add("length", _coarse(last - first))

    def add_place(self) -> None:
        """Where it stands in the document, and among the other mentions of its value."""
        size, count = len(self.words["stem"]), len(self.first)
        _, first_of, value_of, mentions = np.unique(
            self.values, return_index=True, return_inverse=True, return_counts=True
        )
        is_at_the_end = np.bincount(value_of, self.first > max(size - _ENDS, _ENDS)) > 0
        self.add("line", _coarse(self.line))
        self.add("words before", _coarse(self.first // 8))
        self.add("tenth", 10 * self.first // size, 0.7)
        self.add("mentions", _coarse(mentions[value_of]), 0.7)
        self.measures |= {
            "early": 1 - np.log1p(self.first / 10) / np.log1p(size / 10),
            "first_mention": first_of[value_of] == np.arange(count),
            "repeated": np.log(mentions[value_of]),
            "at_both_ends": (self.first < _ENDS) & is_at_the_end[value_of],
            "starts_piece": has(self.words["gap"][self.first], BREAK),
            "ends_piece": has(self.words["gap"][self.last + 1], BREAK),
        }

    def add_labels(self, asked: np.ndarray, name: np.ndarray) -> None:
        """What names it in a form: words to its left, in the cell above, or on the line before.

        Args:
            asked: The stems of the column's name and question.
            name: Those of its name.
        """
        stem = self.words["stem"]
        wordy = ~has(self.words["is"], Is.FIGURES | Is.FUNCTION_WORD)
        labels = stem * wordy
        is_asked = np.isin(stem, asked)
        left = np.maximum(self._line_start, self.first - 2 * _LABEL_WORDS)
        left = np.where(self._line_stop - self._line_start <= _LONGEST_ROW, left, self.first)
        above, above_stop = self._cell_above()
        self.add("label", _between(labels, left, self.first, 2 * _LABEL_WORDS), 0.7)
        self.add("above", _between(labels, above, above_stop, _LABEL_WORDS), 0.6)
        self.add("next line", stem.take(self._line_stop, mode="clip"), 0.6)

        # A word of the question tells more, the rarer it is in this document.
        _, which, counts = np.unique(stem[is_asked], return_inverse=True, return_counts=True)
        rarity = np.zeros(len(stem))
        rarity[is_asked] = counts[which] ** -0.25
        first, stop = self.first, self.last + 1
        field = self._field_label()
        around = (
            np.minimum(count_between(rarity * (stem == one), first - _WIDE, stop + _WIDE), 0.7)
            for one in np.unique(stem[is_asked])
        )
        in_field = (count_between(stem == one, *field) > 0 for one in name)
        of_name = sum(in_field, np.zeros(len(first))) / max(len(name), 1)
        self.measures |= {
            "asked_in_field": _share(is_asked, wordy, *field),
            # "Tax" is all asked for by "Price with tax", but names another thing.
            "part_of_name": np.where(of_name > 0, 1 - of_name, 0),
            "asked_in_label": _share(is_asked, wordy, left, first),
            "asked_above": _share(is_asked, wordy, above, above_stop),
            "asked_above_another": self._heads_another_cell(is_asked, above, above_stop),
            "listed_under_asked": self._listed_under(is_asked, wordy),
            "asked_just_before": np.tanh(count_between(rarity, first - SLOTS, first)),
            "asked_just_after": np.tanh(count_between(rarity, stop, stop + SLOTS)),
            "asked_before": np.log1p(count_between(rarity, first - 2 * BAG_BEFORE, first)),
            "asked_after": np.log1p(count_between(rarity, stop, stop + BAG_AFTER)),
            "asked_around": sum(around, np.zeros(len(first))) / max(len(asked), 1) ** 0.5,
            "asked_inside": _share(is_asked, wordy, first, stop),
        }

    def add_likeness(self, likeness: np.ndarray) -> None:
        """How near it is to words that mean what the question's do.

        Args:
            likeness: `[T]`, of each word, from 0 to 1.
        """
        first, stop = self.first, self.last + 1
        inside = count_between(likeness, first, stop)
        near = count_between(likeness, first - 2 * SLOTS, stop + 2 * SLOTS) - inside
        self.measures |= {
            "like_inside": likeness[self.last],
            "like_in_field": np.minimum(count_between(likeness, *self._field_label()), 1),
            "like_near": np.log1p(np.maximum(near, 0)),
            "like_around": np.log1p(count_between(likeness, first - _WIDE, stop + _WIDE)),
        }

    def add_text_shape(self, sort: np.ndarray) -> None:
        """Whether it looks like a whole name, address or code."""
        flags, gap = self.words["is"], self.words["gap"]
        first, last = self.first, self.last
        opens, closes = name_edges(self.words)
        length = last - first + 1

        def words_that_are(wanted: int) -> np.ndarray:
            return count_between(has(flags, wanted), first, last + 1)

        def gaps_with(wanted: int) -> np.ndarray:
            return count_between(has(gap, wanted), first + 1, last + 1)

        named = words_that_are(Is.CAPITALISED | Is.JOINING | Is.FIGURES) == length
        figures = words_that_are(Is.FIGURES)
        unbroken = gaps_with(BREAK | Gap.QUOTE) == 0
        is_name = named & opens[first] & closes[last] & unbroken & (figures < length / 2)
        goes_on = ~has(gap[last + 1], BREAK | Gap.BRACKET) & (last + 1 < len(flags))
        form_follows = goes_on & has(flags.take(last + 1, mode="clip"), Is.LEGAL_FORM)
        is_company = is_name & (length > 1) & has(flags[last], Is.LEGAL_FORM) & ~form_follows
        has_prefix = (length == 2) & (self.words["shape"][first] == hashed("AA"))
        has_prefix &= has(gap[first], Gap.COLON) & (gaps_with(PUNCTUATION) == 0)  # "Job: KT 204"
        content = ~has(flags, Is.FUNCTION_WORD)
        defines = has(gap, Gap.QUOTE) & has(gap, Gap.BRACKET)
        _, which, counts = np.unique(self.words["whole"], return_inverse=True, return_counts=True)
        self.add("first word's count", _coarse(counts[which][first] // 3), 0.7)
        self.add("lines", _coarse(gaps_with(Gap.LINE)))
        self.add("commas", _coarse(gaps_with(Gap.COMMA)), 0.7)
        self.measures |= {
            "name": is_name & ~form_follows,
            "company": is_company & (gaps_with(Gap.COMMA) <= 1),
            "organisation": has(flags[last], Is.ORGANISATION),
            **{name: sort == number for number, name in enumerate(SORTS, 1)},
            "street": words_that_are(Is.STREET) > 0,
            "code": (figures > 0) & ((gaps_with(Gap.GLUE) == length - 1) | has_prefix),
            "cuts_code": has(gap[first], Gap.GLUE) & has(flags[first], Is.FIGURES),
            "figures": figures / length,
            "length": np.log(length),
            "cuts_name_start": ~opens[first] & has(flags[first], Is.CAPITALISED),
            "cuts_name_end": (~closes[last] & has(flags[last], Is.CAPITALISED)) | form_follows,
            "cuts_pair": is_name & (first == last) & self._in_pair(opens & closes)[first],
            "cuts_phrase_start": ~has(gap[first], PUNCTUATION) & content[first - 1],
            "cuts_phrase_end": ~has(gap[last + 1], PUNCTUATION) & np.roll(content, -1)[last],
            "holds_label": (gaps_with(Gap.COLON) > 0) | (words_that_are(Is.CONTACT) > 0),
            "is_label": has(gap[last + 1], Gap.COLON),
            "in_header": self._is_header[self.line],
            "after_label": has(gap[first], Gap.COLON),
            "holds_break": gaps_with(Gap.LINE | Gap.WIDE | Gap.BRACKET) > 0,
            "function_words": words_that_are(Is.FUNCTION_WORD) > 0,
            "common_words": words_that_are(Is.COMMON) / length,
            "defined": is_name & (count_between(defines, last + 1, last + 1 + _WIDE) > 0),
            "quoted": has(gap[first], Gap.QUOTE),
            "one_word": gaps_with(Gap.GLUE) == length - 1,
            "long": length > 2 * SLOTS,
            "any_figures": figures > 0,
            "only_figures": figures == length,
            "lower_case": ~named,
            "titled": has(flags[first], Is.TITLE),
        }

    def add_typed_shape(self, mentions: list[Mention], sizes: np.ndarray) -> None:
        """Its rank by place and by size, its unit, and whether it is a sum of the others.

        Args:
            sizes: `[M]`, each value as a number.
        """
        rank = np.arange(len(mentions))
        units = np.array([hashed(one.unit) if one.unit else 0 for one in mentions], np.uint32)
        is_percent = np.array([one.is_percent for one in mentions], bool)
        flags, gap = self.words["is"], self.words["gap"]
        in_figures = has(flags[self.first], Is.FIGURES) | has(flags[self.last], Is.FIGURES)
        self.add("rank", _coarse(rank))
        self.add("rank from the back", _coarse(rank[::-1]), 0.7)
        self.add("unit", units)
        self.add("magnitude", np.log2(np.abs(sizes) + 1).astype(np.uint32), 0.5)
        self.measures |= {
            "first": rank == 0,
            "spelt": ~in_figures,
            "percent": is_percent,
            "in_code": has(gap[self.first] | gap[self.last + 1], Gap.GLUE) & in_figures,
            "zero": sizes == 0,
        }

    def add_sizes(self, sizes: np.ndarray, is_amount: np.ndarray, of_sums: bool) -> None:
        """Its rank by size among the amounts, or among all dates or durations."""
        distinct = np.unique(sizes[is_amount])
        smaller = np.searchsorted(distinct, sizes)
        larger = len(distinct) - 1 - smaller
        self.add("larger", np.where(is_amount, _coarse(larger), 99))
        self.add("smaller", np.where(is_amount, _coarse(smaller), 99), 0.5)
        sums, addends, differences = _arithmetic(sizes, is_amount & of_sums)
        self.measures |= {
            "amount": is_amount,
            "large": is_amount / (1 + np.maximum(larger, 0)) ** 0.5,
            "sum": sums,
            "addend": addends,
            "difference": differences,
        }

    @functools.cached_property
    def _pieces(self) -> tuple[np.ndarray, np.ndarray]:
        """The first word of each cell, field or label, and which of them each word is in."""
        starts = has(self.words["gap"], BREAK)
        return np.flatnonzero(starts), np.cumsum(starts) - 1

    def _in_pair(self, is_name: np.ndarray) -> np.ndarray:
        """`[T]`: whether a one-word name and another make one, as in "Trinidad and Tobago"."""
        joins = self.words["whole"] == hashed("and")
        joins &= ~has(self.words["gap"][:-1] | self.words["gap"][1:], PUNCTUATION)
        joins &= np.roll(is_name, 1) & np.roll(is_name, -1)
        return np.roll(joins, 1) | np.roll(joins, -1)

    def _field_label(self) -> tuple[np.ndarray, np.ndarray]:
        """The words just before it in its own cell, or else the cell or label to its left."""
        starts, piece_of = self._pieces
        start = starts[piece_of[np.maximum(self.first - 1, 0)]]
        gap = self.words["gap"][self.first]
        is_named = (self.first - start <= _LABEL_WORDS) & (
            ~has(gap, Gap.LINE) | has(gap, Gap.COLON)
        )
        return np.where(is_named, start, self.first), self.first

    @functools.cached_property
    def _is_header(self) -> np.ndarray:
        """For each line, whether it has cells without figures, and the next has cells with some."""
        starts, stops = self._line_starts[:-1], self._line_starts[1:]
        is_row = count_between(has(self.words["gap"], Gap.WIDE), starts + 1, stops) > 0
        has_figures = count_between(has(self.words["is"], Is.FIGURES), starts, stops) > 0
        return is_row & ~has_figures & np.append((is_row & has_figures)[1:], False)

    def _heads_another_cell(
        self, is_asked: np.ndarray, above: np.ndarray, above_stop: np.ndarray
    ) -> np.ndarray:
        """Whether it stands under a row of headers, and the question fits another one better."""
        header = np.maximum(self.line - 1, 0)
        in_header = count_between(is_asked, self._line_starts[header], self._line_start) > 0
        in_its_own = count_between(is_asked, above, above_stop) > 0
        return self._is_header[header] & (above < above_stop) & in_header & ~in_its_own

    def _listed_under(self, is_asked: np.ndarray, wordy: np.ndarray) -> np.ndarray:
        """Whether it is a whole item of the list under a heading that has the question's words."""
        gap, starts, stops = self.words["gap"], self._line_starts[:-1], self._line_starts[1:]
        is_short = stops - starts <= _LABEL_WORDS
        is_its_heading = is_short & (_share(is_asked, wordy, starts, stops) >= 0.5)
        in_capitals = count_between(self.words["shape"] == hashed("AA"), starts, stops)
        letters = self.words["end"][stops - 1] - self.words["start"][starts]
        is_heading = is_short & (in_capitals == stops - starts) & (letters > _ACRONYM)
        is_heading |= count_between(has(gap, Gap.COLON), starts + 1, stops + 1) > 0
        is_prose = (stops - starts > _LONGEST_ROW) | has(gap[stops], Gap.STOP) & ~is_short
        lines = np.arange(len(starts))
        opening = np.maximum.accumulate(np.where(is_its_heading | is_heading | is_prose, lines, 0))
        is_listed = is_its_heading[opening] & (lines > opening) & (starts - stops[opening] < _WIDE)
        parts = has(gap, BETWEEN_ITEMS)
        is_whole = count_between(parts, self.first + 1, self.last + 1) == 0
        return is_listed[self.line] & parts[self.first] & parts[self.last + 1] & is_whole

    def _cell_above(self) -> tuple[np.ndarray, np.ndarray]:
        """The start and stop of the same cell in the line before, if that line is short."""
        starts_cell = has(self.words["gap"], Gap.LINE | Gap.WIDE)
        starts, cell_of = np.flatnonzero(starts_cell), np.cumsum(starts_cell) - 1
        line_before = self._line_starts[np.maximum(self.line - 1, 0)]
        own_row = cell_of[self._line_start]
        cell = cell_of[line_before] + cell_of[self.first] - own_row
        exists = (cell < own_row) & (starts_cell[self.first])
        start, stop = starts.take(cell, mode="clip"), starts.take(cell + 1, mode="clip")
        return start, np.where(exists & (stop - start <= _LABEL_WORDS), stop, start)


def _buckets_of(name: str, codes: np.ndarray) -> np.ndarray:
    """Multiplicative hashing, which keeps the top bits of a product with the golden ratio."""
    mixed = (codes.astype(np.uint32) + np.uint32(hashed(name))) * np.uint32(0x9E3779B1)
    return mixed >> np.uint32(33 - BUCKETS.bit_length())


def _stretches(codes: np.ndarray, starts: np.ndarray, width: int) -> np.ndarray:
    """`[M, width]`: the codes from each start, with 0 beyond the document's ends."""
    padding = np.zeros(width, codes.dtype)
    padded = np.concatenate([padding, codes, padding])
    return np.lib.stride_tricks.sliding_window_view(padded, width)[starts + width]


def _between(codes: np.ndarray, starts: np.ndarray, stops: np.ndarray, width: int) -> np.ndarray:
    return _stretches(codes, starts, width) * (np.arange(width) < (stops - starts)[:, None])


def _share(part: np.ndarray, whole: np.ndarray, first: np.ndarray, stop: np.ndarray) -> np.ndarray:
    return count_between(part & whole, first, stop) / np.maximum(
        count_between(whole, first, stop), 1
    )


def _both(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return one * np.uint32(0x01000193) + other


def _coarse(counts: np.ndarray) -> np.ndarray:
    """0, 1, 2 and 3 stay apart. Larger counts fall into ever wider classes."""
    return (2.5 * np.log(np.maximum(counts, 0) + 1.0)).round().astype(np.uint32)


def _arithmetic(sizes: np.ndarray, is_amount: np.ndarray) -> np.ndarray:
    """`[3, M]`: whether each is the sum of two amounts just before it, whether it is one of two
    such, and whether it is the difference of two just after.

    A total is such a sum, and what is owed is what was handed over less the change.
    """
    reach = 5
    cents = np.round(sizes[is_amount] * 100)
    places = np.arange(len(cents))
    before, after = _stretches(cents, places - reach, reach), _stretches(cents, places + 1, reach)
    one, other = np.triu_indices(reach, 1)
    sums, addends, differences = found = np.zeros((3, len(sizes)), bool)
    both_before = before[:, one] * before[:, other] != 0
    adds_up = both_before & (before[:, one] + before[:, other] == cents[:, None])
    sums[is_amount] = adds_up.any(1)
    total, pair = np.nonzero(adds_up)
    parts = np.append(total + one[pair], total + other[pair]) - reach
    addends[is_amount] = np.isin(places, parts)
    taken = after[:, one] - np.abs(after[:, other])
    differences[is_amount] = ((after[:, other] != 0) & (taken == cents[:, None])).any(1)
    return found
