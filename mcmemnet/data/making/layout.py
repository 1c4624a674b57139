"""Finds a passage's sentences and mentions with the graph, so that they are a model's own."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mcmemnet.answers.offsets import characters
from mcmemnet.core.question import Question
from mcmemnet.tasks import task_named


class Layout(NamedTuple):
    """Character spans: (start, end) of sentences, and (start, end, candidate) of mentions."""

    sentences: list[tuple[int, int]]
    mentions: list[tuple[int, int, int]]


def locate(passages: Sequence[str], candidates: Sequence[Sequence[str]]) -> list[Layout]:
    """Lays out a batch of passages. One that is past the limits gets an empty layout."""
    questions = [
        Question(passage=passage, question="", candidates=tuple(listed))
        for passage, listed in zip(passages, candidates, strict=True)
    ]
    batch, _ = task_named("cloze").graph.segmenter(questions)

    def rows(name: str) -> list[np.ndarray]:
        count = batch[f"{name.partition('_')[0]}_count"].numpy()
        return np.split(batch[name].numpy(), np.cumsum(count))[:-1]

    names = "token_start token_end token_sentence memory_token memory_candidate candidate_column"
    layouts = []
    for passage, start, end, sentence, token, number, column in zip(
        passages, *map(rows, names.split()), strict=True
    ):
        start, end = characters(passage, start), characters(passage, end)
        first, last = np.diff(sentence, prepend=-1) != 0, np.diff(sentence, append=-1) != 0
        mentions = (start[token].tolist(), end[token].tolist(), column[number].tolist())
        layouts.append(
            Layout(
                list(zip(start[first].tolist(), end[last].tolist(), strict=True)),
                list(zip(*mentions, strict=True)),
            )
        )
    return layouts
