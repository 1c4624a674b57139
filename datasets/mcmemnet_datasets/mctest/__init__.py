"""The `mctest` dataset."""

from collections.abc import Mapping
from pathlib import Path

import tensorflow_datasets as tfds

from mcmemnet.core.question import SPLITS
from mcmemnet.files.walk import ArchiveError, archive_members
from mcmemnet.questions import mctest
from mcmemnet_datasets.builder import QuestionBuilder, Splits
from mcmemnet_datasets.sources import Source

_SITE = "https://mattr1.github.io/mctest/"


def _source(name: str, sha256: str, if_absent: str = "") -> Source:
    return Source(name, f"{_SITE}data/{name}", sha256, f"{_SITE}data.html", if_absent)


class Mctest(QuestionBuilder):
    """Children's stories with four-way questions (Richardson, Burges and Renshaw 2013).

    The authors' stop words are in `info.metadata["stop_words"]`. Their licence is in MCTest.zip.
    """

    BUILDER_CONFIGS = [
        tfds.core.BuilderConfig(name="mc160", description="160 stories."),
        tfds.core.BuilderConfig(name="mc500", description="500 stories."),
    ]
    HOMEPAGE = _SITE
    TASK = "choice"
    SOURCES = [
        _source("MCTest.zip", "31007cfc3a760bc9d3f9aca8579cf5a9408ffc04c34a9c241a26cfb8190ac2d9"),
        _source(
            "MCTestAnswers.zip", "820639f8fefba60e0c4a739380e372a82c3a1f52ea7374e3fe3d755408546b45"
        ),
        _source(
            mctest.STOP_WORDS,
            "6ff990a2ab3e9408588e6d17d246e1a67138c5d8adbd5f789a727d088625d3ef",
            if_absent=f"MCTest was prepared without the authors' {mctest.STOP_WORDS}. To add it, "
            "put it in --manual_dir and prepare the dataset again.",
        ),
    ]

    def _read(self, files: Mapping[str, Path]) -> Splits:
        if mctest.STOP_WORDS in files:
            self.info.metadata["stop_words"] = sorted(mctest.stop_words(files[mctest.STOP_WORDS]))
        stories, answers = files["MCTest.zip"], files["MCTestAnswers.zip"]
        found = mctest.read(
            archive_members(stories), archive_members(answers), self.builder_config.name
        )
        if not all(question.answer for _, question in found):
            raise ArchiveError(f"Some of the .ans files are in neither {stories} nor {answers}.")
        found.sort(key=lambda pair: pair[1].id)
        splits = {name: [item for split, item in found if split == name] for name in SPLITS}
        return {name: (len(questions), questions) for name, questions in splits.items()}
