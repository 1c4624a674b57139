from mcmemnet.tasks import task_named

CLOZE = task_named("cloze").graph.segmenter


def batcher(vocabulary, task="cloze"):
    return task_named(task).graph.batcher(vocabulary)
