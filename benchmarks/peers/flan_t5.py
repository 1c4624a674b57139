"""Asks Flan-T5 cloze questions about whole passages, in PyTorch. `benchmarks.reread` runs it.

Reads JSON Lines of `passage`, `question` and `candidates` from stdin. Tries each batch size on a
few of them, and answers all with the fastest. Prints that `batch_size`, the `answers` and their
`seconds` as JSON. An answer is generated greedily, and kept to the candidates.
"""

import json
import sys
import time
from typing import Any

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

_PROMPT = "{passage}\n\nFill in the blank with a name from the article above.\n{question}"
_BATCH_SIZES, _TRIED_ON = (1, 2, 4, 8), 8
Asked = dict[str, Any]


def answer_batch(model: Any, tokenizer: Any, batch: list[Asked]) -> list[str]:
    spellings = [tokenizer(asked["candidates"]).input_ids for asked in batch]

    def next_pieces(row: int, so_far: torch.Tensor) -> list[int]:
        begun = so_far.tolist()[1:]
        if tokenizer.eos_token_id in begun:
            return [tokenizer.pad_token_id]
        return [ids[len(begun)] for ids in spellings[row] if ids[: len(begun)] == begun]

    prompts = [_PROMPT.format(**asked) for asked in batch]
    made = model.generate(
        **tokenizer(prompts, return_tensors="pt", padding=True),
        prefix_allowed_tokens_fn=next_pieces,
        max_new_tokens=max(len(ids) for own in spellings for ids in own),
    )
    return [
        asked["candidates"][own.index(ids[1 : ids.index(tokenizer.eos_token_id) + 1])]
        for asked, own, ids in zip(batch, spellings, made.tolist(), strict=True)
    ]


def answer_all(model: Any, tokenizer: Any, questions: list[Asked], size: int) -> dict[str, Any]:
    """Batches passages of like length, so that little padding is read."""
    order = sorted(range(len(questions)), key=lambda at: len(questions[at]["passage"]))
    start, given = time.perf_counter(), []
    for first in range(0, len(order), size):
        batch = [questions[at] for at in order[first : first + size]]
        given += answer_batch(model, tokenizer, batch)
    answers = [answer for _, answer in sorted(zip(order, given, strict=True))]
    return {"answers": answers, "seconds": time.perf_counter() - start}


def main(dtype: str = "float32", name: str = "google/flan-t5-base") -> None:
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForSeq2SeqLM.from_pretrained(name, use_safetensors=True, dtype=dtype).eval()
    questions = list(map(json.loads, sys.stdin))
    # Neighbours in length, as a batch of a large job would be.
    by_length = sorted(questions, key=lambda asked: len(asked["passage"]))
    tried_on = by_length[max(0, len(questions) - _TRIED_ON) // 2 :][:_TRIED_ON]
    answer_all(model, tokenizer, tried_on[:1], 1)  # The first call is slow.
    tried = {size: answer_all(model, tokenizer, tried_on, size)["seconds"] for size in _BATCH_SIZES}
    best = min(tried, key=tried.__getitem__)
    settings = {"batch_size": best, "tried": tried}
    print(json.dumps(settings | answer_all(model, tokenizer, questions, best)))


if __name__ == "__main__":
    main(*sys.argv[1:])
