"""Times one question of an indexed folder from start to exit, here and in another checkout.

python -m benchmarks.one_question --checkout=../earlier --data=sleep/validation.json

The folder has a file for each passage of --data. Then each side answers its questions one at a
time, with the reader loaded. Both use the pretrained reader.
"""

import dataclasses
import json
import statistics
import tempfile
from pathlib import Path

from benchmarks._checkouts import OWN, Checkout
from launch import _command
from mcmemnet.core.options import DataOptions, option
from mcmemnet.data import open_data

_ONE_AT_A_TIME = Path(__file__).with_name("_one_at_a_time.py")


@dataclasses.dataclass(frozen=True, kw_only=True)
class Flags(DataOptions):
    checkout: str = option("", "The folder of an earlier commit.", required=True)
    data: str = option("", "A file in SQuAD's layout.", required=True)
    repeats: int = option(3, "Runs of each, of which the median is given.", least=1)
    questions: int = option(60, "How many to answer one at a time.", least=1)


def main(flags: Flags) -> None:
    questions = list(open_data(flags.data, flags).questions("all"))
    with tempfile.TemporaryDirectory() as scratch:
        sides = {"other": Checkout(flags.checkout, scratch), "own": Checkout(OWN, scratch)}
        (documents := Path(scratch, "documents")).mkdir()
        for number, passage in enumerate(dict.fromkeys(each.passage for each in questions)):
            (documents / f"{number}.txt").write_text(passage, "utf-8")
        ask = "launch.ask", f"--documents={documents}", f"--question={questions[0].question}"
        _, *rounds = [  # The first indexes, converts, and caches the rest of the bytecode.
            {
                name: side.measure(*ask, f"--data_dir={scratch}/{name}")
                for name, side in sides.items()
            }
            for _ in range(1 + flags.repeats)
        ]
        for unit in rounds[0]["own"]:
            medians = {
                name: statistics.median(each[name][unit] for each in rounds) for name in sides
            }
            _report(unit, **medians)
        asking = str(_ONE_AT_A_TIME), str(Path(flags.data).resolve()), str(flags.questions)
        rates = {name: json.loads(side.output(*asking)) for name, side in sides.items()}
    for unit in rates["own"]:
        _report(unit, rates["other"][unit], rates["own"][unit])


def _report(unit: str, other: float, own: float) -> None:
    ratio = round(max(other, own) / min(other, own), 2) if other and own else None
    _command.print_json({"unit": unit, "other": other, "own": own, "larger_by": ratio})


if __name__ == "__main__":
    _command.run(main, Flags)
