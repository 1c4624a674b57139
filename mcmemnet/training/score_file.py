"""Reads a user's difficulty scores."""

from pathlib import Path

import pandas as pd


def read_scores(path: Path) -> dict[str, float]:
    """Reads a CSV file with the columns `id` and `difficulty`."""
    table = pd.read_csv(path, dtype={"id": str, "difficulty": float})
    return dict(zip(table["id"], table["difficulty"], strict=True))
