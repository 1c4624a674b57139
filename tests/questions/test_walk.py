import contextlib
import io
import lzma
import random
import tarfile
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcmemnet.core import limits
from mcmemnet.core.errors import UserError
from mcmemnet.files.lines import read_lines
from mcmemnet.files.walk import walk
from tests.corpus_files import news_files, write_folder, write_tar, write_zip


def contents(path):
    return {member.name: member.read() for member in walk(path)}


@pytest.mark.parametrize(("write", "name"), [(write_tar, "a.TGZ"), (write_zip, "a.zip")])
def test_archives_are_streamed_and_nothing_is_written(tmp_path, write, name):
    files = {"a/one": b"1", "../outside": b"2"}
    path = write(tmp_path / "inner" / name, files | {"a/._one": b"resource fork"})
    assert contents(path) == files
    assert set(tmp_path.rglob("*")) == {path.parent, path}


def test_links_in_an_archive_are_not_followed(tmp_path):
    (tmp_path / "other").write_text("text")
    link = tarfile.TarInfo("a.question")
    link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "other")
    with tarfile.open(tmp_path / "a.tgz", "w:gz") as tar:
        tar.addfile(link)
    assert contents(tmp_path / "a.tgz") == {}


def test_a_folder_is_searched_once_despite_a_loop(tmp_path):
    folder = write_folder(tmp_path / "top", {"b/c": b"1", "a": b"2", ".git/d": b"3"})
    (folder / "b" / "up").symlink_to(folder)
    assert contents(folder) == {"top/a": b"2", "top/b/c": b"1"}


@pytest.mark.parametrize(("write", "name"), [(write_tar, "a.tgz"), (write_zip, "a.zip")])
@given(data=st.data())
def test_a_damaged_archive_is_refused_or_read_right(tmp_path_factory, write, name, data):
    path = write(tmp_path_factory.mktemp("archive") / name, news_files())
    whole = path.read_bytes()
    at = data.draw(st.integers(0, len(whole) - 1))
    path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :])
    with contextlib.suppress(UserError):
        assert set(contents(path).values()) <= set(news_files().values())
    path.write_bytes(whole[:at])
    with pytest.raises(UserError, match="truncated"):
        contents(path)


def test_a_plain_tar_cut_between_members_is_refused(tmp_path):
    path = write_tar(tmp_path / "a.tar", {"a": b"1", "b": b"2"}, "w")
    assert len(contents(path)) == 2
    path.write_bytes(path.read_bytes()[:1024])
    with pytest.raises(UserError, match="truncated"):
        contents(path)


def test_a_huge_member_is_refused_unread(tmp_path):
    member = tarfile.TarInfo("big.question")
    member.size = limits.MEMBER_BYTES + 1
    (tmp_path / "a.tar").write_bytes(member.tobuf() + bytes(1024))
    with pytest.raises(UserError, match="big.question is over the limit"):
        contents(tmp_path / "a.tar")


def test_a_member_as_large_as_the_largest_official_one_is_accepted(tmp_path):
    member = tarfile.TarInfo("cbtest_P_train.txt")
    member.size = 853 * 10**6
    with (tmp_path / "a.tar").open("wb") as file:
        file.write(member.tobuf())
        file.truncate(member.size + tarfile.RECORDSIZE)  # Sparse: it takes no room.
    assert [each.name for each in walk(tmp_path / "a.tar")] == [member.name]


def test_a_huge_line_is_refused_in_little_memory(tmp_path):
    path = tmp_path / "a.txt.xz"
    path.write_bytes(lzma.compress(b"x" * limits.LINE_BYTES, preset=0) * 20)
    tracemalloc.start()
    try:
        with pytest.raises(UserError, match="line 1 is over the limit"):
            list(read_lines(next(walk(path))))
        assert tracemalloc.get_traced_memory()[1] < 5 * limits.LINE_BYTES
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("header", "offset", "value", "message"),
    [(b"PK\1\2", 10, 9, "Unpack it"), (b"PK\3\4", 2, 0, "truncated or damaged")],
    ids=["Deflate64", "a member's header"],
)
def test_a_zip_member_that_cannot_be_opened_is_refused(tmp_path, header, offset, value, message):
    path = write_zip(tmp_path / "a.zip", {"a.csv": b"passage,question"})
    content = bytearray(path.read_bytes())
    content[content.index(header) + offset] = value
    path.write_bytes(content)
    with pytest.raises(UserError, match=message):
        [list(read_lines(member)) for member in walk(path)]


@pytest.mark.parametrize("size", [0, 65_535, 65_536, 65_537, 100_000])
def test_a_member_is_read_whole_up_to_its_limit(tmp_path, size):
    content = random.Random(size).randbytes(size)
    (tmp_path / "file").write_bytes(content)
    (member,) = walk(tmp_path / "file")
    assert member.read(size) == member.read() == content
    (tmp_path / "file").write_bytes(content + b"x")
    with pytest.raises(UserError, match="over the limit"):
        member.read(size)


@pytest.mark.parametrize("form", [tarfile.USTAR_FORMAT, tarfile.GNU_FORMAT, tarfile.PAX_FORMAT])
@pytest.mark.parametrize("place", [0, 1, 400])
@pytest.mark.parametrize(
    ("name", "size"), [("a" * 100, 0), ("b" * 90 + "/" + "c" * 90, 512), ("Zoë", 1), ("d", 65_537)]
)
def test_ordinary_and_other_members_of_a_tar_are_read_in_order(tmp_path, form, place, name, size):
    files = [(f"top/{number}", b"%d " % number * number) for number in range(600)]
    files.insert(place, (name, b"x" * size))
    with tarfile.open(tmp_path / "a.tgz", "w:gz", format=form, compresslevel=1) as tar:
        for path, content in [*files[:2], ("top", b""), *files[2:]]:
            member = tarfile.TarInfo(path)
            member.size, member.type = len(content), b"5" if path == "top" else b"0"
            tar.addfile(member, io.BytesIO(content))
    assert list(contents(tmp_path / "a.tgz").items()) == files


def test_the_files_before_the_cut_in_a_tar_are_still_read(tmp_path):
    files = {str(number): random.Random(number).randbytes(5_000) for number in range(40)}
    path = write_tar(tmp_path / "a.tgz", files)
    path.write_bytes(path.read_bytes()[:100_000])
    read = {}
    with pytest.raises(UserError, match="truncated"):
        for member in walk(path):
            read[member.name] = member.read()
    assert len(read) > 15 and read.items() <= files.items()
