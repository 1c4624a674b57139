"""Prints what Transformers computes for the checkpoints and texts on stdin. See `record.py`."""

import json
import sys

import torch
from transformers import AutoModelForQuestionAnswering, AutoTokenizer


def read(name, pairs):
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForQuestionAnswering.from_pretrained(name, use_safetensors=True).eval()
    for question, passage in pairs:
        inputs = tokenizer(question, passage, return_tensors="pt")
        with torch.no_grad():
            outputs = model(**inputs)
        logits = torch.stack([outputs.start_logits[0], outputs.end_logits[0]], 1).tolist()
        yield {
            "ids": inputs["input_ids"][0].tolist(),
            "logits": [[round(logit, 6) for logit in both] for both in logits],
        }


def offsets(name, texts):
    tokenizer = AutoTokenizer.from_pretrained(name)
    return tokenizer(texts, add_special_tokens=False, return_offsets_mapping=True)["offset_mapping"]


if __name__ == "__main__":
    models, pairs, tokenisers, texts = json.load(sys.stdin)
    logits = [list(read(name, pairs)) for name in models]
    json.dump(logits + [offsets(name, texts) for name in tokenisers], sys.stdout)
