import pytest

from mcmemnet import UserError
from mcmemnet.experiments.jobs import outputs


def test_our_files_are_replaced_and_removed(tmp_path):
    (tmp_path / "notes.txt").write_text("Mine.")
    outputs.write(tmp_path, {"a.csv": "one", "b.png": b"two"})
    outputs.write(tmp_path, {"a.csv": "three", "b.png": b""})
    assert {path.name: path.read_text() for path in tmp_path.glob("[!.]*")} == {
        "notes.txt": "Mine.",
        "a.csv": "three",
    }


@pytest.mark.parametrize("content", ["new", ""])
def test_a_users_file_or_edit_is_kept(tmp_path, content):
    outputs.write(tmp_path, {"a.csv": "ours"})
    for name, cause in [("b.csv", "is not ours"), ("a.csv", "was changed")]:
        (tmp_path / name).write_text("Mine.")
        with pytest.raises(UserError, match=f"{name} {cause}"):
            outputs.write(tmp_path, {name: content})
        assert (tmp_path / name).read_text() == "Mine."


def test_what_is_read_is_not_written(tmp_path):
    outputs.write(tmp_path / "out", {"a.csv": "ours"})
    (tmp_path / "link").symlink_to(tmp_path / "out/a.csv")
    outputs.check(tmp_path / "out", ["a.csv"], ["demo_news/target", None])
    with pytest.raises(UserError, match="same file as .*link"):
        outputs.check(tmp_path / "out", ["a.csv"], [tmp_path / "link"])
    with pytest.raises(UserError, match="would be read as data"):
        outputs.check(tmp_path / "out", ["a.csv"], [tmp_path])
