"""The cloze task."""

from mcmemnet.core.question import Question, Terms
from mcmemnet.tasks.candidates.task import CandidateTask
from mcmemnet.tasks.cloze.categories import rule_made_category
from mcmemnet.text import finder


class ClozeTask(CandidateTask):
    """The finder proposes candidates for a question that has none."""

    name = "cloze"
    reads = ("cloze",)
    uses_terms = True
    graph_class = "mcmemnet.tasks.cloze.graph:ClozeGraph"

    def complete(self, question: Question, terms: Terms) -> Question:
        return finder.complete(question, terms, add_answer=False)

    def make_trainable(self, question: Question, terms: Terms) -> Question:
        return finder.complete(question, terms, add_answer=True)

    def category(self, question: Question) -> str:
        return question.category or (question.answer and rule_made_category(question))
