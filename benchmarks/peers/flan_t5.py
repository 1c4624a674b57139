"""Asks Flan-T5 cloze questions about whole passages, in PyTorch. `benchmarks.reread` runs it.

Reads JSON Lines of `passage`, `question` and `candidates` from stdin. Prints a line of `answer`
and `seconds` for each. The answer is generated greedily, and kept to the candidates.
"""

import json
import sys
import time
from typing import Any

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

_PROMPT = "{passage}\n\nFill in the blank with a name from the article above.\n{question}"


def answer(model: Any, tokenizer: Any, asked: dict[str, Any]) -> str:
    spellings = [tokenizer(candidate).input_ids for candidate in asked["candidates"]]

    def next_pieces(_: int, so_far: torch.Tensor) -> list[int]:
        begun = so_far.tolist()[1:]
        return [ids[len(begun)] for ids in spellings if ids[: len(begun)] == begun]

    prompt = tokenizer(_PROMPT.format(**asked), return_tensors="pt")
    longest = max(map(len, spellings))
    [made] = model.generate(**prompt, prefix_allowed_tokens_fn=next_pieces, max_new_tokens=longest)
    return asked["candidates"][spellings.index(made.tolist()[1:])]


def main(name: str = "google/flan-t5-base") -> None:
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForSeq2SeqLM.from_pretrained(name, use_safetensors=True).eval()
    for line in sys.stdin:
        start = time.perf_counter()
        given = answer(model, tokenizer, json.loads(line))
        print(json.dumps({"answer": given, "seconds": time.perf_counter() - start}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
