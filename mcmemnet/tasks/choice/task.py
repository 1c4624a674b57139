"""The multiple-choice task."""

from mcmemnet.tasks.candidates.task import CandidateTask


class ChoiceTask(CandidateTask):
    name = "choice"
    reads = ("choice",)
    candidates_are_mentioned = False
    graph_class = "mcmemnet.tasks.choice.graph:ChoiceGraph"
