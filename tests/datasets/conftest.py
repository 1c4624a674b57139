import pytest
from tensorflow_datasets.core.utils import gcs_utils

from mcmemnet.core.options import DataOptions
from mcmemnet.data import open_data


@pytest.fixture(autouse=True)
def _no_bucket(monkeypatch):
    monkeypatch.setattr(gcs_utils, "gcs_path", lambda *_: pytest.fail("asked Google's bucket"))


@pytest.fixture
def manual(tmp_path):
    (tmp_path / "manual").mkdir()
    return tmp_path / "manual"


@pytest.fixture
def prepare(tmp_path, manual):
    def prepare(name, **options):
        defaults = {"data_dir": tmp_path / "data", "manual_dir": manual, "download": False}
        return open_data(name, DataOptions(**defaults | options))

    return prepare
