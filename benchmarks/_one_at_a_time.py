"""Prints how fast the pretrained reader answers a file in SQuAD's layout, one question at a time.

It uses only the manual's names, so that any checkout can run it: see `one_question`.
"""

import json
import sys
import time
from pathlib import Path

import mcmemnet

if __name__ == "__main__":
    articles = json.loads(Path(sys.argv[1]).read_bytes())["data"]
    paragraphs = [paragraph for article in articles for paragraph in article["paragraphs"]]
    asked = [(each["context"], each["qas"][0]["question"]) for each in paragraphs]
    asked = asked[: int(sys.argv[2])]
    reader = mcmemnet.Reader.pretrained(always_answer=True)
    reader.answer("Ann met Bo.", "Who met Bo?")
    start, processor_start = time.perf_counter(), time.process_time()
    for passage, question in asked:
        reader.answer(passage, question)
    rates = {
        "answers_a_second": len(asked) / (time.perf_counter() - start),
        "answers_a_processor_second": len(asked) / (time.process_time() - processor_start),
    }
    print(json.dumps({name: round(rate, 2) for name, rate in rates.items()}))
