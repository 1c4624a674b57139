"""`passages.json`: the split that a run gave each passage, and which ones it trained on."""

import dataclasses
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mcmemnet.core.errors import UserError
from mcmemnet.core.question import SPLITS
from mcmemnet.evaluation.outcomes import Outcomes
from mcmemnet.files import writing
from mcmemnet.run_files import run_folder
from mcmemnet.run_files.manifest import Manifest


@dataclasses.dataclass(frozen=True, kw_only=True)
class Passages:
    """What a run, and any run that it started from, did with each passage.

    A passage goes by its `passage_number`, so the name and order of its file don't matter.

    Attributes:
        splits: The split of each passage of a user's target.
        trained_on: The passages that were trained on, in a target or in a source.
        seed: Divides the passages that are added to the target later.
        by_rank: Whether the run is of format 1, which divided a file in another way.
    """

    splits: Mapping[int, str] = dataclasses.field(default_factory=dict)
    trained_on: frozenset[int] = frozenset()
    seed: int = 0
    by_rank: bool = False

    def write(self, folder: Path) -> None:
        stored: dict[str, Any] = {"seed": self.seed, "trained_on": sorted(self.trained_on)}
        for split in SPLITS:
            stored[split] = sorted(number for number, its in self.splits.items() if its == split)
        stored["by_rank"] = self.by_rank
        writing.write_text(folder / run_folder.PASSAGES, json.dumps(stored) + "\n")


def read(folder: Path, manifest: Manifest) -> Passages:
    """Reads a run's record of passages, or makes one of the outcomes of a run of format 1."""
    path = folder / run_folder.PASSAGES
    if not path.is_file():
        return _from_outcomes(folder, manifest)
    try:
        stored = json.loads(path.read_bytes())
        return Passages(
            splits={int(number): split for split in SPLITS for number in stored[split]},
            trained_on=frozenset(map(int, stored["trained_on"])),
            seed=int(stored["seed"]),
            by_rank=bool(stored["by_rank"]),
        )
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(f"{path} is damaged ({error}). Restore it, or train again.") from error


def _from_outcomes(folder: Path, manifest: Manifest) -> Passages:
    """Outcomes cover only the target, so such a run can't warn of its source's passages."""
    splits: dict[int, str] = {}
    for split in reversed(SPLITS):  # A passage that is in two splits was trained on.
        if (path := folder / run_folder.OUTCOMES / f"{split}.json").is_file():
            splits |= dict.fromkeys(Outcomes.load(path).passages.tolist(), split)
    return Passages(
        splits=splits,
        trained_on=frozenset(number for number, split in splits.items() if split == "train"),
        seed=manifest.flags.get("split_seed", 0),
        by_rank=True,
    )
