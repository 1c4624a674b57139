"""Writes the run folders of a new format. Old ones never change.

`python -m tests.stored.make span` writes only that model's, where no other's has changed.
"""

import contextlib
import json
import shutil
import sys
import tempfile
from pathlib import Path

import mcmemnet
from mcmemnet.run_files import manifest, run_folder, search_lessons
from mcmemnet.runs.graph_reader import GraphReader
from mcmemnet.runs.trained import Trained
from tests import invented, tiny_encoder

MODELS = {
    "self_supervised": {"encoding": "positional", "embedding_size": 2},
    "end_to_end": {"hops": 2, "embedding_size": 2},
    "match": {"word_vectors": "vectors.txt", "embedding_size": 2},
    "reread": {"init_from": "match", "encoder": "encoder", "embedding_size": 2, "reread_below": 1},
    "choice": {},
    "span": {"encoder": "span_encoder", "trained_blocks": 1, "min_count": None},
}


def main():
    kept = Path(__file__).parent / f"format_{manifest.FORMAT}"
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        invented.write(Path("questions.jsonl"))
        Path("vectors.txt").write_text("3 2\nbells 1 0\nlamps 1 0.1\nfigs 0 1\n")
        tiny_encoder.write(Path("encoder"))
        tiny_encoder.write(Path("span_encoder"), "roberta", answer_head=True, layers=2)
        answers = {}
        for model in sys.argv[1:] or MODELS:
            settings = MODELS[model]
            # Slow learning keeps the probabilities away from 0 and 1, where they would hide faults.
            small = {"epochs": 1, "min_count": 2, "learning_rate": 1e-3, "download": False}
            mcmemnet.train(
                mcmemnet.Config(
                    target="questions.jsonl", model=model, workdir=model, **small | settings
                )
            )
            asked = GraphReader(Trained.load(model)).answer_all(invented.questions(3, "test"))
            answers[model] = [answer.probabilities for answer in asked]
        if "span" in answers:
            lesson = search_lessons.Lesson("Who rang the bells?", "tower.txt", "Ivo rang them.")
            Path("span", run_folder.SEARCH).write_text(json.dumps({"lessons": [lesson]}))
        Path("answers.json").write_text(json.dumps(answers, indent=1))
        left_out = shutil.ignore_patterns("*encoder", "vectors.txt", ".lock", "tensorboard")
        shutil.copytree(".", kept, ignore=left_out)


if __name__ == "__main__":
    main()
