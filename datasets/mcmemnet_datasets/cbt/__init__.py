"""The `cbt` dataset."""

from collections.abc import Mapping
from pathlib import Path

import tensorflow_datasets as tfds

from mcmemnet.files.walk import archive_members
from mcmemnet.questions import cbt
from mcmemnet_datasets.builder import QuestionBuilder, Splits
from mcmemnet_datasets.cloze import divide
from mcmemnet_datasets.sources import Source

_URL = "http://parl.ai/downloads/cbt/cbt.tar.gz"
_SHA256 = "932df0cadc1337b2a12b4c696b1041c1d1c6d4b6bd319874c6288f02e4a61e92"


class Cbt(QuestionBuilder):
    """The Children's Book Test: a word is missing after 20 sentences (Hill et al. 2016)."""

    BUILDER_CONFIGS = [
        tfds.core.BuilderConfig(name="ne", description="The missing word is a named entity."),
        tfds.core.BuilderConfig(name="cn", description="The missing word is a common noun."),
    ]
    HOMEPAGE = "https://arxiv.org/abs/1511.02301"
    SOURCES = [Source("CBTest.tgz", _URL, _SHA256, page=_URL)]

    def _read(self, files: Mapping[str, Path]) -> Splits:
        (archive,) = files.values()
        entries = cbt.entries(cbt.select(archive_members(archive), self.builder_config.name))
        return divide(entries, cbt.parse, {}, archive, self.data_dir)
