"""Tries sentence embeddings beside search, by how many of a question's words its answer has.

python -m benchmarks.embeddings --domains=real-questions --workdir=runs/embeddings

It asks the validation and training questions. Each figure is the share whose answer is in the
first ten passages, which are those that the rescorer may see. "both" fuses the two by rank.
"""

import collections
import dataclasses
import json
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download

from benchmarks._folders import folder_of, holds_answer
from launch import _command
from mcmemnet.core.options import DataOptions, Options, option
from mcmemnet.data import open_data
from mcmemnet.evaluation.outcomes import percent
from mcmemnet.reading.encoder import session_of, thread_count
from mcmemnet.reading.pieces import WordPieces, piece_hash
from mcmemnet.search import scoring, words
from mcmemnet.search.index import Index
from mcmemnet.search.passages import Passage

_MODEL, _REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
_MOST_PIECES = 254
_FIRST, _FUSED, _DAMPING = 10, 24, 60


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(Options):
    domains: str = option("", "The folder of domains.", required=True)
    domain: tuple[str, ...] = option(("sleep", "covid"), "May be repeated.")
    workdir: str = option("", "For the folders and their indexes.", required=True)


def embedder() -> Callable[[str], np.ndarray]:
    path = hf_hub_download(_MODEL, "tokenizer.json", revision=_REVISION)
    known = json.loads(Path(path).read_bytes())["model"]["vocab"]
    pieces = WordPieces(list(map(piece_hash, sorted(known, key=known.get))), True, True, True)
    graph = hf_hub_download(_MODEL, "onnx/model_quantized.onnx", revision=_REVISION)
    session = session_of(Path(graph), thread_count())

    def embed(text: str) -> np.ndarray:
        pair = pieces.pair(pieces.split(text).ids[:_MOST_PIECES], [])
        ids = np.array([pair.ids[: pair.passage_start]])
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        mean = session.run(None, inputs)[0][0].mean(0)
        return mean / np.linalg.norm(mean)

    return embed


def fused(*rankings: Sequence[Passage]) -> list[Passage]:
    scores: dict[Passage, float] = collections.defaultdict(float)
    for ranking in rankings:
        for rank, passage in enumerate(ranking, 1):
            scores[passage] += 1 / (_DAMPING + rank)
    return sorted(scores, key=scores.__getitem__, reverse=True)


def main(flags: Flags) -> None:
    embed, workdir = embedder(), Path(flags.workdir)
    for domain in flags.domain:
        data = Path(flags.domains, domain)
        snapshot = Index(folder_of(data, workdir / "folders"), workdir).snapshot
        passages = snapshot.opening(snapshot.size, None)
        vectors = np.array([embed(passage.text) for passage in passages])
        dataset, groups = open_data(str(data), DataOptions()), collections.defaultdict(list)
        for question in [*dataset.questions("validation"), *dataset.questions("train")]:
            right = {passage for passage in passages if holds_answer(passage, question)}
            asked = set(words.asked_stems(question.question))
            shared = [len(asked.intersection(words.stems(one.text))) for one in right]
            by_words = [hit.passage for hit in scoring.search(snapshot, question.question)]
            nearest = np.argsort(-vectors @ embed(question.question))[:_FUSED]
            by_meaning = [passages[number] for number in nearest]
            rankings = by_words, by_meaning, fused(by_words, by_meaning)
            if right:
                group = "half or less" if 2 * max(shared) <= len(asked) else "more"
                groups[group].append([not right.isdisjoint(one[:_FIRST]) for one in rankings])
        for group, rows in sorted(groups.items()):
            found = zip(("words", "embeddings", "both"), np.mean(rows, 0), strict=True)
            line = {"domain": domain, "shared_words": group, "questions": len(rows)}
            _command.print_json(line | {name: percent(share) for name, share in found})


if __name__ == "__main__":
    _command.run(main, Flags)
