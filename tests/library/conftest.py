import pytest

from mcmemnet.search.index import Index


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "papers").mkdir()
    return tmp_path / "papers"


@pytest.fixture
def indexed(folder, tmp_path):
    """Returns a function that writes texts into `folder`, by name, and opens its index anew."""

    def opened(texts=None):
        for name, text in (texts or {}).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, "utf-8")
        return Index(folder, tmp_path / "cache")

    return opened
