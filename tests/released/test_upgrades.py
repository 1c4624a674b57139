"""Changes that a later release may make, and that must not disturb what users have stored."""

import dataclasses
import shutil

import numpy as np

from mcmemnet import Config, Question
from mcmemnet.batching.raw import raw_inputs
from mcmemnet.core import hashes, limits
from mcmemnet.core.options import DataOptions, option
from mcmemnet.data import open_data
from mcmemnet.data.corpus import Selection
from mcmemnet.data.making import from_articles
from mcmemnet.questions.own_files import OwnFiles
from mcmemnet.records.columns import Columns
from mcmemnet.text.vocabulary import FIRST_WORD
from tests import invented
from tests.batching.tools import CLOZE


def test_a_new_flag_names_the_folder_only_once_it_is_changed():
    @dataclasses.dataclass(frozen=True, kw_only=True)
    class Later(Config):
        novelty: int = option(1, "A flag of a later release.")

    today = Config(target="q.csv").folder
    assert Later(target="q.csv").folder == today != Later(target="q.csv", novelty=2).folder


def test_more_candidates_than_ids_leave_the_ids_of_words_alone(monkeypatch):
    monkeypatch.setattr(limits, "CANDIDATES", 1200)
    names = tuple(f"@entity{number}" for number in range(1200))
    question = Question(passage=" ".join(names) + " slept", question="___ slept", candidates=names)
    batch, _ = CLOZE.segment(*raw_inputs([question]))
    assert FIRST_WORD == 1004 and batch["status"] == 0
    np.testing.assert_array_equal(batch["memory_candidate"], np.arange(1200))
    np.testing.assert_array_equal(batch["token_type"] >= FIRST_WORD, np.arange(1201) == 1200)


def test_a_change_to_the_finder_passes_both_caches_over(tmp_path, monkeypatch, request):
    options = DataOptions(data_dir=tmp_path / "data")
    dataset = open_data(str(invented.write(tmp_path / "q.jsonl")), options)
    article = tmp_path / "mill.txt"
    article.write_text(
        "Ivo Kask bought the old mill from Mara Lind. The old mill made Ivo Kask rich. "
        "Mara Lind sold the old mill in the spring."
    )

    articles = OwnFiles(article, Columns())

    def cached():
        hashes.code_version.cache_clear()
        return Selection(dataset, "train").key, from_articles.cached(articles, options)[0]

    request.addfinalizer(hashes.code_version.cache_clear)
    before = cached()
    monkeypatch.setattr(hashes, "_PACKAGE", shutil.copytree(hashes._PACKAGE, tmp_path / "copy"))
    assert cached() == before
    with (tmp_path / "copy/text/finder.py").open("a") as finder:
        finder.write("_TOKEN = None\n")
    assert set(cached()).isdisjoint(before)
