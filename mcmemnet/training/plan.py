"""Curriculum and transfer as the loop meets them: a chapter and a weight for each question."""

import dataclasses
import hashlib
import math

import numpy as np

from mcmemnet.models.spec import EpochBudget
from mcmemnet.training import curriculum
from mcmemnet.training.difficulty import Difficulty, check_ids, difficulty_of
from mcmemnet.training.domains import Domain, Domains
from mcmemnet.training.transfer import domain_weights


@dataclasses.dataclass(frozen=True)
class Regime:
    """How the questions are weighed and ordered. The fields are those of `Config` and its spec."""

    transfer: str
    gamma: float
    mean_losses: bool
    chapters: int
    difficulty: Difficulty
    text_encoding: str | None
    order: str
    epochs: int | None
    batch_size: int
    seed: int
    epoch_budget: EpochBudget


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


def plan(regime: Regime, domains: Domains) -> list[Stage]:
    """Numbers the trainable questions of the target and then of each source."""
    check_ids([domain.corpus for domain in domains.training], regime.difficulty)
    targets = len(domains.target.rows)
    sources = sum(len(source.rows) for source in domains.sources)
    chapter = np.concatenate([_chapters(regime, domain) for domain in domains.training])
    stages = []
    for number, weights in enumerate(
        domain_weights(regime.transfer, regime.gamma, targets, sources, regime.mean_losses)
    ):
        weight = np.repeat(weights, [targets, sources])
        epochs = max(_default_epochs(regime, weight), regime.chapters)
        stages.append(Stage(weight, chapter, regime.chapters, epochs, (regime.seed, number)))
    return stages


def _chapters(regime: Regime, domain: Domain) -> np.ndarray:
    if regime.chapters == 1:
        return np.zeros_like(domain.rows)
    difficulty = difficulty_of(domain.corpus, regime.difficulty, regime.text_encoding)[domain.rows]
    return curriculum.chapters_of(difficulty, regime.chapters, regime.order, regime.seed)


def _default_epochs(regime: Regime, weight: np.ndarray) -> int:
    """A model without a default of its own takes more epochs on a small corpus."""
    if epochs := regime.epochs:
        return epochs
    steps = math.ceil(np.count_nonzero(weight) / regime.batch_size)
    enough, fewest, most = regime.epoch_budget
    return int(np.clip(round(enough / steps), fewest, most))
