"""Makes questions that have no answer out of labels, to see whether a reader still refuses."""

import itertools
from collections.abc import Iterator, Sequence

from mcmemnet.core.question import Question
from mcmemnet.english.sentences import sentence_ends
from mcmemnet.english.spelling import spelling
from mcmemnet.teaching.labels.label import spans_of


def mismatched(questions: Sequence[Question]) -> Iterator[Question]:
    """Puts each question that has an answer to the next one's passage that isn't known to."""
    asked = {(each.passage, spelling(each.question)) for each in questions if each.answer}
    letters = {each.passage: spelling(each.passage) for each in questions}
    for number, question in enumerate(questions):
        answers, wording = list(map(spelling, question.answers)), spelling(question.question)
        for other in [*questions[number + 1 :], *questions[:number]] if answers else ():
            holds_answer = any(answer in letters[other.passage] for answer in answers)
            if not holds_answer and (other.passage, wording) not in asked:
                yield Question(passage=other.passage, question=question.question, no_answer=True)
                break


def with_answers_cut(questions: Sequence[Question]) -> Iterator[Question]:
    """Puts each question that has an answer to its passage, less the sentences that hold one."""
    for question in questions:
        text, spans = question.passage, list(filter(None, spans_of(question)))
        rest = "".join(
            text[start:end]
            for start, end in itertools.pairwise([0, *sentence_ends(text), len(text)])
            if not any(first < end and start < last for first, last in spans)
            and not any(answer in text[start:end] for answer in question.answers)
        )
        if spans and rest.strip():
            yield Question(passage=rest, question=question.question, no_answer=True)
