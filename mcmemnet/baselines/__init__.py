"""Readers that need no training: frequency, word distance and sliding window."""

from mcmemnet.baselines.scoring import run_baseline, tune_baseline
from mcmemnet.baselines.settings import Baseline

__all__ = ["Baseline", "run_baseline", "tune_baseline"]
