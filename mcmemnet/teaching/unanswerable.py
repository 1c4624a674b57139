"""Makes questions that have no answer out of labels, to see whether a reader still refuses."""

from collections.abc import Iterator, Sequence

from mcmemnet.core.question import Question
from mcmemnet.english.spelling import spelling
from mcmemnet.teaching.lessons import parted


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
        answering, rest = parted(question)
        if answering and rest.strip() and not any(each in rest for each in question.answers):
            yield Question(passage=rest, question=question.question, no_answer=True)
