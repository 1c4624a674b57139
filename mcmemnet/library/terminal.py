"""Puts a library's answers, and the files that it couldn't read, into words for a terminal."""

import collections
import logging
import re
import textwrap
from collections.abc import Sequence

from mcmemnet.core.document import Unread
from mcmemnet.library.answer import LibraryAnswer, Source
from mcmemnet.search.passages import Passage

# Control characters would drive the terminal, and those of direction would reorder its lines.
_UNSAFE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")
_OPEN, _CLOSE = "\x01", "\x02"
_NAMED, _REASONS, _OTHERS, _EXCERPT = 3, 8, 2, 160
_WORTH_SHOWING = 0.05


def as_text(answer: LibraryAnswer, styled: bool = False, width: int = 100) -> str:
    """Returns a few labelled lines. The answer is marked in bold if `styled`, else in [[ ]]."""
    lines = [("Question", safe(answer.question.question))]
    if answer.sources:
        best = answer.sources[0]
        place, *more = dict.fromkeys(_place(source.passage) for source in answer.sources)
        shown = more if len(more) <= _NAMED + 1 else more[:_NAMED]
        lines += [
            ("Answer", f"{safe(answer.answer)} ({answer.confidence:.0%})"),
            ("Units", safe(answer.units)),
            ("Evidence", _marked(best)),
            ("Source", place),
            *(("Also in", other) for other in shown),
            ("Also in", f"{len(more) - _NAMED} more places" if shown != more else ""),
        ]
        others = [found for found in answer.others if found.confidence >= _WORTH_SHOWING]
        lines += [
            ("Or", f"{_cut(found.answer)} ({found.confidence:.0%}), in {_place(source.passage)}")
            for found in others[:_OTHERS]
            for source in found.sources[:1]
        ]
    else:
        lines.append(("Answer", f"none ({answer.status}): {safe(answer.reason)}"))
        lines += [
            ("Nearest", f"{_place(one)}: {_cut(_best_of(one, answer))}") for one in answer.nearest
        ]
    text = "".join(
        textwrap.fill(
            words,
            max(width, 40),
            initial_indent=f"{label}:".ljust(10),
            subsequent_indent=" " * 10,
            break_on_hyphens=False,
        )
        + "\n"
        for label, words in lines
        if words
    )
    opening, closing = ("\x1b[1m", "\x1b[0m") if styled else ("[[", "]]")
    return text.replace(_OPEN, opening).replace(_CLOSE, closing)


def warn_of(unread: Sequence[Unread]) -> None:
    """Logs a line for each of the commonest reasons, with a few of the files that have it."""
    names = collections.defaultdict(list)
    for name, reason in unread:
        names[reason].append(name)
    groups = sorted(names.items(), key=lambda group: -len(group[1]))
    warn = logging.getLogger("mcmemnet").warning
    for reason, group in groups[:_REASONS]:
        more = f" and {len(group) - _NAMED:,} more" if len(group) > _NAMED else ""
        warn(safe(f"Not read: {', '.join(group[:_NAMED])}{more} ({reason})."))
    if sum(min(len(group), _NAMED) for _, group in groups[:_REASONS]) < len(unread):
        warn(f"{len(unread):,} files in all were not read. launch.ask --unread lists them.")


def safe(text: str) -> str:
    """Makes one line of a text, with nothing that a terminal would act on."""
    return _UNSAFE.sub(" ", text)


def _marked(source: Source) -> str:
    text, (first, last) = source.passage.text, source.sentences
    before, after = safe(text[first : source.start]), safe(text[source.end : last])
    return f"{before}{_OPEN}{safe(source.text)}{_CLOSE}{after}".strip()


def _best_of(passage: Passage, answer: LibraryAnswer) -> str:
    """The sentence of the best guess in a passage, by which a wrong refusal can be seen."""
    sources = (source for found in answer.found for source in found.sources)
    return next((one.evidence for one in sources if one.passage == passage), passage.text)


def _place(passage: Passage) -> str:
    page = "" if passage.page is None else f", page {passage.page}"
    under = f', under "{_cut(passage.headings[-1])}"' if passage.headings else ""
    return f"{safe(passage.document)}{page}{under}"


def _cut(text: str) -> str:
    line = safe(text)
    return line if len(line) <= _EXCERPT else f"{line[:_EXCERPT].rsplit(' ', 1)[0]}..."
