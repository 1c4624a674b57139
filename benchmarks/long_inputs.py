"""Measures how the cost of one answer grows, up to the limits, on text made to be expensive.

python -m benchmarks.long_inputs --model_dir=runs/match
"""

import dataclasses
import itertools
import random
import resource
import string
import sys
import time
from collections.abc import Callable

from launch import _command
from launch._model import RunFlags
from mcmemnet.core import limits
from mcmemnet.text.finder import find_candidates

_SHARES = (0.1, 0.5, 0.99)
_WORDS = ["".join(letters) + "o" for letters in itertools.product(string.ascii_lowercase, repeat=3)]


@dataclasses.dataclass(frozen=True, kw_only=True)
class Options(RunFlags):
    pass


def filled(part: Callable[[], str], size: float) -> str:
    """Joins parts until the text has about `size` bytes."""
    return " ".join(part() for _ in range(int(size) // 4))[: int(size)].rpartition(" ")[0]


def cpu_seconds(function: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    function(*arguments)
    return round(time.process_time() - start, 3)


def peak_megabytes() -> int:
    """The most that the process has held so far."""
    unit = 1 if sys.platform == "darwin" else 1024
    return round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6)


def main(options: Options) -> None:
    from mcmemnet.reader import Reader

    reader, rng = Reader.load(options.model_dir), random.Random(0)
    words, names = _WORDS[:500], [word.title() for word in _WORDS[-200:]]
    reader.answer("Ann met Bo.", "Who met Bo?")
    results: dict[str, object] = {"loaded_megabytes": peak_megabytes()}
    for share in _SHARES:
        # Every third word is a mention, and every word of the question is all over the passage.
        size = share * limits.PASSAGE_BYTES
        passage = filled(lambda: " ".join([rng.choice(names), *rng.sample(words, 2)]), size)
        question = filled(lambda: rng.choice(words), share * limits.QUESTION_BYTES - 4) + " ___"
        family = filled(lambda: f"{rng.choice(_WORDS).title()} Vey,", size)
        results[f"{len(passage)} and {len(question)} bytes"] = {
            "answer_seconds": cpu_seconds(reader.answer, passage, question, names),
            "peak_megabytes": peak_megabytes(),
            "finder_seconds_on_one_surname": cpu_seconds(find_candidates, family),
        }
    _command.print_json(results)


if __name__ == "__main__":
    _command.run(main, Options)
