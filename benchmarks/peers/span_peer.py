"""Answers questions in SQuAD's layout with a stock Transformers reader, in PyTorch.

It reads whole passages in overlapping windows, in batches of like length, and prints one JSON
object: F1 and exact match by SQuAD 2.0's rules, answers a second, and the settings it used.
With `--validation` it chooses the longest answer there, and the threshold for "no answer" if some
of those questions have none. Without a threshold it always answers.
"""

import argparse
import contextlib
import json
import math
import random
import runpy
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers

# Our scoring rules, taken by path: the package itself isn't installed beside PyTorch.
_RULES = runpy.run_path(str(Path(__file__).parents[2] / "mcmemnet" / "evaluation" / "overlap.py"))

WINDOW, OVERLAP, QUESTION_PIECES = 384, 128, 64
ANSWER_LENGTHS = (15, 30, 60, 100, 200)
Question = dict[str, Any]
"""An entry of SQuAD's `qas`, with its `context`."""


@dataclass
class Window:
    """A question and a stretch of its passage, as the model takes them."""

    question: Question
    inputs: dict[str, list[int]]
    first: int  # Where the passage begins among the inputs.
    offsets: list[tuple[int, int]]  # The characters of each of the passage's pieces.
    logits: Any = None  # Once read, `[2, pieces]`: for the answer's start and for its end.

    def label(self) -> tuple[int, int]:
        """The first and last piece of the first answer in the window; 0 and 0 if it has none."""
        for answer in self.question["answers"]:
            start = answer["answer_start"] + len(answer["text"]) - len(answer["text"].lstrip())
            end = start + len(answer["text"].strip())
            if self.offsets[0][0] <= start < end <= self.offsets[-1][1]:
                inside = [at for at, (a, b) in enumerate(self.offsets) if a < end and b > start]
                return self.first + inside[0], self.first + inside[-1]
        return 0, 0

    def best_span(self, longest: int) -> tuple[float, str]:
        """The greatest sum of a start and an end logit, and the text between them."""
        starts, ends = self.logits[:, self.first : self.first + len(self.offsets)]
        allowed = torch.ones(len(starts), len(ends), dtype=torch.bool).triu().tril(longest - 1)
        sums = (starts[:, None] + ends).masked_fill(~allowed, -math.inf)
        start, end = divmod(int(sums.argmax()), len(ends))
        text = self.question["context"][self.offsets[start][0] : self.offsets[end][1]]
        return float(sums[start, end]), text


def read_questions(path: Path, count: int | None) -> list[Question]:
    """The `count` questions with the smallest ids, or all."""
    articles = json.loads(path.read_bytes())["data"]
    paragraphs = [paragraph for article in articles for paragraph in article["paragraphs"]]
    questions = [{**qa, "context": each["context"]} for each in paragraphs for qa in each["qas"]]
    return sorted(questions, key=lambda question: question["id"])[:count]


class Peer:
    """A pretrained model with an answer head, and its tokeniser."""

    def __init__(self, name: str, bfloat16: bool) -> None:
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        models = transformers.AutoModelForQuestionAnswering
        self.model = models.from_pretrained(name, use_safetensors=True).eval()
        self.bfloat16 = bfloat16

    def windows(self, question: Question) -> Iterator[Window]:
        pieces = self.tokenizer.backend_tokenizer
        asked = pieces.encode(question["question"].strip(), add_special_tokens=False)
        asked.truncate(QUESTION_PIECES)
        passage = pieces.encode(question["context"], add_special_tokens=False)
        room = WINDOW - len(asked) - self.tokenizer.num_special_tokens_to_add(pair=True)
        passage.truncate(room, stride=OVERLAP)
        for stretch in [passage, *passage.overflowing]:
            pair = pieces.post_process(asked, stretch)
            inputs = {"input_ids": pair.ids}
            if "token_type_ids" in self.tokenizer.model_input_names:
                inputs["token_type_ids"] = pair.type_ids
            yield Window(question, inputs, len(pair) - 1 - len(stretch), stretch.offsets)

    def logits(self, batch: Sequence[Window]) -> torch.Tensor:
        """Start and end logits, `[windows, 2, pieces]`."""
        inputs = self.tokenizer.pad([window.inputs for window in batch], return_tensors="pt")
        with torch.autocast("cpu", torch.bfloat16, enabled=self.bfloat16):
            output = self.model(**inputs)
        logits = torch.stack([output.start_logits, output.end_logits], 1).float()
        return logits.masked_fill(inputs["attention_mask"][:, None] == 0, -1e4)

    @torch.inference_mode()
    def read(self, questions: Sequence[Question], batch_size: int) -> list[list[Window]]:
        """Each question's windows, with their logits."""
        windows = [list(self.windows(question)) for question in questions]
        for batch in batches([window for own in windows for window in own], batch_size):
            for window, logits in zip(batch, self.logits(batch), strict=True):
                window.logits = logits
        return windows

    def fine_tune(self, questions: Sequence[Question], epochs: int, rate: float) -> None:
        """Trains every weight on every window: AdamW, batches of 8, warm-up and linear decay."""
        groups = batches([window for each in questions for window in self.windows(each)], 8)
        optimizer = torch.optim.AdamW(self.model.parameters(), rate, weight_decay=0.0, fused=True)
        steps = epochs * len(groups)
        schedule = transformers.get_linear_schedule_with_warmup(optimizer, steps // 10, steps)
        self.model.train()
        for _ in range(epochs):
            for batch in random.sample(groups, len(groups)):
                labels = torch.tensor([window.label() for window in batch])
                logits = self.logits(batch).transpose(1, 2)
                torch.nn.functional.cross_entropy(logits, labels).backward()
                torch.nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
                optimizer.step()
                schedule.step()
                optimizer.zero_grad()
        self.model.eval()


def batches(windows: list[Window], size: int) -> list[list[Window]]:
    """Groups windows of like length, so that little padding is read."""
    windows = random.sample(windows, len(windows))
    windows.sort(key=lambda window: len(window.inputs["input_ids"]))
    return [windows[first : first + size] for first in range(0, len(windows), size)]


def answer(windows: Sequence[Window], longest: int) -> tuple[float, str]:
    """The best span of any window, after its margin over the lowest score for "no answer"."""
    score, text = max(window.best_span(longest) for window in windows)
    return score - min(float(window.logits[:, 0].sum()) for window in windows), text


def scores(questions: Sequence[Question], texts: Sequence[str], measure: str) -> torch.Tensor:
    """Each text's `measure` against its question's best acceptable answer, in percent."""
    golds = [[each["text"] for each in question["answers"]] for question in questions]
    best = list(map(_RULES[measure], texts, golds))
    return 100 * torch.tensor(best, dtype=torch.float64)


def choose_settings(read: Sequence[list[Window]]) -> tuple[int, float | None]:
    """The longest answer and the threshold on the margin that give these questions the best F1."""
    questions = [windows[0].question for windows in read]
    silent = scores(questions, [""] * len(read), "f1")
    tried = {}
    for longest in ANSWER_LENGTHS:
        margins, texts = zip(*(answer(windows, longest) for windows in read), strict=True)
        answered = scores(questions, texts, "f1")
        for threshold in [None, *margins] if silent.any() else [None]:
            speaks = torch.tensor([threshold is None or each > threshold for each in margins])
            tried[longest, threshold] = float(answered.where(speaks, silent).mean())
    return max(tried, key=tried.__getitem__)


@contextlib.contextmanager
def timed(report: dict[str, Any], name: str) -> Iterator[None]:
    """Reports the time by the clock, and the processor time, which other programs disturb less."""
    clock, processor = time.perf_counter(), time.process_time()
    yield
    report[f"{name}_seconds"] = time.perf_counter() - clock
    report[f"{name}_cpu_seconds"] = time.process_time() - processor


def parse_flags() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("test", type=Path, help="the questions to answer")
    add("--count", type=int, help="answer only this many, those with the smallest ids")
    add("--model", default="deepset/roberta-base-squad2")
    add("--predictions", type=Path, help="write the answers here, as JSON by id")
    add("--validation", type=Path, help="choose --longest and --threshold on these questions")
    add("--validation_count", type=int)
    add("--longest", type=int, default=100, help="the longest answer, in pieces")
    add("--threshold", type=float, help="answer only where the margin is greater")
    add("--train", type=Path, help="fine-tune on these questions first")
    add("--train_count", type=int, default=256)
    add("--epochs", type=int, default=2)
    add("--learning_rate", type=float, default=3e-5)
    add("--seed", type=int, default=0)
    add("--batch_size", type=int, default=8, help="windows read at once when answering")
    add("--bfloat16", action="store_true", help="faster only on a processor that has it")
    return parser.parse_args()


def main() -> None:
    flags = parse_flags()
    transformers.set_seed(flags.seed)
    peer = Peer(flags.model, flags.bfloat16)
    report: dict[str, Any] = {"model": flags.model, "threads": torch.get_num_threads()}
    if flags.train:
        labelled = read_questions(flags.train, flags.train_count)
        with timed(report, "training"):
            peer.fine_tune(labelled, flags.epochs, flags.learning_rate)
    longest, threshold = flags.longest, flags.threshold
    if flags.validation:
        held_out = read_questions(flags.validation, flags.validation_count)
        longest, threshold = choose_settings(peer.read(held_out, flags.batch_size))

    questions = read_questions(flags.test, flags.count)
    peer.read([{"question": "Ready?", "context": "The first call is slow."}], 1)
    with timed(report, "answering"):
        found = [answer(windows, longest) for windows in peer.read(questions, flags.batch_size)]
    texts = [text if threshold is None or margin > threshold else "" for margin, text in found]
    if flags.predictions:
        by_id = {question["id"]: text for question, text in zip(questions, texts, strict=True)}
        flags.predictions.write_text(json.dumps(by_id, indent=0))
    report |= {
        "questions": len(questions),
        "longest": longest,
        "threshold": threshold,
        "f1": float(scores(questions, texts, "f1").mean()),
        "exact_match": float(scores(questions, texts, "exact_match").mean()),
        "answers_per_second": len(questions) / report["answering_seconds"],
    }
    print(json.dumps(report))


if __name__ == "__main__":
    main()
