"""The kinds of answer. Each has its own labels, losses, decoding, metric and signature.

Other code asks the task, and never tests its name. A new task is a folder here, with subclasses of
`Task` and `TaskGraph`. List it below, and in `TaskName` in `core/question.py`.
"""

from mcmemnet.tasks.choice.task import ChoiceTask
from mcmemnet.tasks.cloze.task import ClozeTask
from mcmemnet.tasks.span.task import SpanTask
from mcmemnet.tasks.task import Task

TASKS: dict[str, Task] = {task.name: task for task in (ClozeTask(), ChoiceTask(), SpanTask())}


def task_named(name: str) -> Task:
    return TASKS[name]
