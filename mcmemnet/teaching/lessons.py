"""What labels have to teach a folder's search."""

import itertools
from collections.abc import Iterable, Iterator

from mcmemnet.core.question import Question
from mcmemnet.english.sentences import sentence_ends
from mcmemnet.run_files.search_lessons import Lesson
from mcmemnet.teaching.labels.label import Label, spans_of


def lessons_of(labels: Iterable[Label]) -> Iterator[Lesson]:
    """Held-out labels teach it too, as the comparison of readers doesn't search."""
    for label in labels:
        if label.document and (answering := parted(label.question)[0]):
            yield Lesson(label.question.question, label.document, answering)


def parted(question: Question) -> tuple[str, str]:
    """Returns the passage's sentences that hold an answer, and the others."""
    text, spans = question.passage, list(filter(None, spans_of(question)))
    answering, others = "", ""
    for start, end in itertools.pairwise([0, *sentence_ends(text), len(text)]):
        if any(first < end and start < last for first, last in spans):
            answering += text[start:end]
        else:
            others += text[start:end]
    return answering, others
