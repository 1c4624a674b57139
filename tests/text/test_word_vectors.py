import gzip
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcmemnet.core.errors import UserError
from mcmemnet.text.word_vectors import WordVectors, read_word_vectors

GLOVE = "cat 1 0.5 -2\nCafé 0 1e-1 3\n"
VECTORS = np.float32([[1, 0.5, -2], [0, 0.1, 3]])
BINARY = b"2 3\ncat " + VECTORS[0].tobytes() + "\nCafé ".encode() + VECTORS[1].tobytes()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.6B.txt", GLOVE.encode()),
        ("word2vec.vec", f"2 3\n{GLOVE}".encode()),
        ("windows.txt", f"2 3\n\n{GLOVE}\n".replace("\n", " \r\n").encode("utf-8-sig")),
        ("tabs.tsv", GLOVE.replace(" ", "\t").encode()),
        ("aligned.txt", GLOVE.replace(" ", "  ").encode()),
        ("glove.txt.gz", gzip.compress(GLOVE.encode(), mtime=0)),
        ("word2vec.bin", BINARY),
        ("word2vec.bin.gz", gzip.compress(BINARY, mtime=0)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_format_gives_the_same_vectors(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    read = read_word_vectors(str(tmp_path / name))
    assert read.words == ["cat", "Café"]
    np.testing.assert_array_equal(read.vectors, VECTORS)


def test_a_word_may_hold_spaces_or_a_hash(tmp_path):
    (tmp_path / "v.txt").write_text("# 1 2\n. . . 3 4\n7 5 6\n")
    assert read_word_vectors(str(tmp_path / "v.txt")).words == ["#", ". . .", "7"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("v.txt", b"", "ends after 0 words"),
        ("v.txt", b"3 2\na 1 2\n", "ends after 1 words"),
        ("v.txt", b"a 1 2\nb 1,5 2\nc 1,5 2\n", "line 2, like most"),
        ("v.txt", b"a,1,2\n", "line 1"),
        ("v.bin", BINARY[:-4] + np.float32("nan").tobytes(), "'Café' is not finite"),
        ("v.kv", pickle.dumps({"a": [1.0]}), "not UTF-8"),
        ("v.txt.gz", gzip.compress(GLOVE.encode(), mtime=0)[:-9], "Can't read"),
        ("v.bin", BINARY[:-3], "Can't read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UserError, match=message):
        read_word_vectors(str(tmp_path / name))


@pytest.mark.parametrize("header", [b"", b"4 2\n"])
@pytest.mark.parametrize(
    "odd", [b"b 1", b"b 1 2 3", b"b 1,5 2", b"b nan 2", b"b\xc3 1 2", b"  0.1 2", b"gate 9 1 2"]
)
def test_an_odd_line_is_left_out_and_counted(tmp_path, caplog, header, odd):
    (tmp_path / "v.txt").write_bytes(header + odd + b"\na 1 2\nc 3 4\nd 5 6\n")
    read = read_word_vectors(str(tmp_path / "v.txt"))
    assert (read.words, read.vectors.tolist()) == (["a", "c", "d"], [[1, 2], [3, 4], [5, 6]])
    assert "1 of 4 lines" in caplog.text and f"is line {1 + bool(header)}." in caplog.text


def test_a_missing_file_is_a_user_error(tmp_path):
    with pytest.raises(UserError, match="no file of word vectors"):
        read_word_vectors(str(tmp_path / "missing.txt"))


def test_lookup_prefers_lower_case_then_the_first_other_case():
    table = WordVectors(["Bill", "bill", "Paris", "PARIS", "bill"], np.arange(1.0, 6)[:, None])
    vectors, found = table.lookup(["bill", "paris", "rome"])
    assert vectors.tolist() == [[2], [3], [0]]
    assert found.tolist() == [True, True, False]


@given(at=st.integers(0, len(GLOVE)), cut=st.integers(0, 6), noise=st.binary(max_size=4))
def test_damage_gives_a_finite_vector_a_word_or_a_message(tmp_path_factory, at, cut, noise):
    path, content = tmp_path_factory.mktemp("vectors") / "damaged.txt", GLOVE.encode()
    path.write_bytes(content[:at] + noise + content[at + cut :])
    try:
        read = read_word_vectors(str(path))
    except UserError as error:
        assert "damaged.txt" in str(error)
    else:
        assert len(read.words) == len(read.vectors) > 0 and np.isfinite(read.vectors).all()
