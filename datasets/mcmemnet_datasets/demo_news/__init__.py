"""The `demo_news` dataset."""

from collections.abc import Mapping
from pathlib import Path

import tensorflow_datasets as tfds

from mcmemnet_datasets.builder import QuestionBuilder, Splits
from mcmemnet_datasets.demo_news.invent import invent

_SIZES = {
    "target": {"train": 1_500, "validation": 300, "test": 300},
    "source": {"train": 2_000, "validation": 200, "test": 200},
}


class DemoNews(QuestionBuilder):
    """Synthetic cloze questions about invented news, for trying the software out.

    Accuracy on them says nothing about real text.
    """

    BUILDER_CONFIGS = [
        tfds.core.BuilderConfig(name="target", description="Synthetic news of a harbour town."),
        tfds.core.BuilderConfig(name="source", description="Synthetic business news."),
    ]
    SYNTHETIC = True

    def _read(self, files: Mapping[str, Path]) -> Splits:
        domain = self.builder_config.name
        return {
            split: (size, invent(domain, split, size)) for split, size in _SIZES[domain].items()
        }
