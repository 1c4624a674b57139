"""Curriculum and transfer as the loop meets them: a chapter and a weight for each question."""

import dataclasses
import hashlib
import logging
import math

import numpy as np

from mcmemnet.runs.config import Config
from mcmemnet.training import curriculum
from mcmemnet.training.difficulty import check_ids, difficulty_of
from mcmemnet.training.domains import Domain, Domains
from mcmemnet.training.transfer import domain_weights

_EPOCHS = {"match": (200, 3, 12), "reread": (120, 1, 3)}
"""Enough steps in all, then the fewest and the most epochs."""
_log = logging.getLogger("mcmemnet")


@dataclasses.dataclass(frozen=True)
class Stage:
    """Epochs over N questions with fixed weights. Pre-training has two; anything else, one."""

    weight: np.ndarray
    chapter: np.ndarray
    chapters: int
    epochs: int
    seed: tuple[int, ...]

    def in_play(self, epoch: int) -> np.ndarray:
        """Returns the epoch's questions. Masked and weightless ones take no step at all."""
        unmasked = curriculum.in_play(self.chapter, epoch, self.epochs, self.chapters)
        return np.flatnonzero(unmasked & (self.weight > 0))

    def order(self, epoch: int) -> np.ndarray:
        return np.random.default_rng([*self.seed, epoch]).permutation(self.in_play(epoch))

    def complete(self, epoch: int) -> bool:
        """Whether the last chapter is in play."""
        last = np.array(self.chapters - 1)
        return bool(curriculum.in_play(last, epoch, self.epochs, self.chapters))

    def digest(self) -> str:
        """Changes with the chapters, as when a file of difficulties is edited."""
        return hashlib.sha256(self.chapter.astype("<i8").tobytes()).hexdigest()

    def steps(self, batch_size: int) -> int:
        return sum(math.ceil(len(self.in_play(epoch)) / batch_size) for epoch in range(self.epochs))


def plan(config: Config, domains: Domains) -> list[Stage]:
    """Numbers the trainable questions of the target and then of each source."""
    if config.chapters == 1 and (config.difficulty, config.order) != (
        Config.difficulty,
        Config.order,
    ):
        _log.warning("--difficulty and --order have no effect with one chapter. Set --chapters.")
    check_ids([domain.corpus for domain in domains.training], config.difficulty)
    targets = len(domains.target.rows)
    sources = sum(len(source.rows) for source in domains.sources)
    chapter = np.concatenate([_chapters(config, domain) for domain in domains.training])
    stages = []
    for number, weights in enumerate(
        domain_weights(config.transfer, config.gamma, targets, sources, config.mean_losses)
    ):
        weight = np.repeat(weights, [targets, sources])
        epochs = max(_default_epochs(config, weight), config.chapters)
        stages.append(Stage(weight, chapter, config.chapters, epochs, (config.seed, number)))
    return stages


def _chapters(config: Config, domain: Domain) -> np.ndarray:
    if config.chapters == 1:
        return np.zeros_like(domain.rows)
    difficulty = difficulty_of(domain.corpus, config.difficulty)[domain.rows]
    return curriculum.chapters_of(difficulty, config.chapters, config.order, config.seed)


def _default_epochs(config: Config, weight: np.ndarray) -> int:
    """A model without a default of its own takes more epochs on a small corpus."""
    if epochs := config.setting("epochs"):
        return epochs
    steps = math.ceil(np.count_nonzero(weight) / config.setting("batch_size"))
    enough, fewest, most = _EPOCHS[config.model]
    return int(np.clip(round(enough / steps), fewest, most))
