import pytest

from mcmemnet.core.errors import UserError
from mcmemnet.core.options import DataOptions
from mcmemnet.data.own_data import open_own


def write(path, passages, each=1):
    rows = [f"Passage {number},Question {k}\n" for k in range(each) for number in passages]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("passage,question\n" + "".join(rows))
    return path


def passages(data):
    return {split: {q.passage for q in data.questions(split)} for split in data.splits}


def sizes(data):
    return {split: len(texts) for split, texts in passages(data).items()}


def test_one_file_is_divided_by_passage_whatever_its_order(tmp_path):
    path = write(tmp_path / "dev" / "faq.csv", range(30), each=3)
    data = open_own(path, DataOptions())
    assert sizes(data) == {"train": 27, "validation": 1, "test": 2}
    assert data.source_split == "all" and data.task is None
    assert "has only 3 of" in data.warnings[0]
    assert [q.passage for q in data.questions("all")][:2] == ["Passage 0", "Passage 1"]
    backwards = open_own(write(tmp_path / "b.csv", range(29, -1, -1)), DataOptions())
    assert passages(backwards) == passages(data)
    reseeded = open_own(path, DataOptions(split_seed=1))
    assert passages(reseeded) != passages(data) and reseeded.fingerprint != data.fingerprint


def test_names_of_files_and_folders_give_splits(tmp_path):
    write(tmp_path / "faq_Train.csv", range(5))
    write(tmp_path / "dev" / "latest.csv", range(5, 105))
    write(tmp_path / "test2.csv", [200])
    (tmp_path / "README.txt").write_bytes(b"\xff not read")
    data = open_own(tmp_path, DataOptions())
    assert sizes(data) == {"train": 5, "validation": 100, "test": 1}
    assert not data.warnings and data.source_split == "train"
    assert len({q.id for q in data.questions("all")}) == 106
    write(tmp_path / "more.csv", [300])
    with pytest.raises(UserError, match="more.csv, line 2 names no split"):
        open_own(tmp_path, DataOptions())


def test_a_missing_validation_split_comes_out_of_training(tmp_path):
    rows = [f"P{number},Q,{'Train' if number < 20 else 'test'}\n" for number in range(25)]
    (tmp_path / "q.csv").write_text("passage,question,split\n" + "".join(rows))
    data = open_own(tmp_path / "q.csv", DataOptions())
    assert sizes(data) == {"train": 18, "validation": 2, "test": 5}


def test_passage_ids_keep_questions_together(tmp_path):
    rows = [f"P{number},Q,{number % 3}\n" for number in range(30)]
    (tmp_path / "q.csv").write_text("passage,question,passage_id\n" + "".join(rows))
    assert set(sizes(open_own(tmp_path / "q.csv", DataOptions())).values()) == {10}


def test_subsets_are_the_first_rows_and_sizes_are_checked(tmp_path):
    data = open_own(write(tmp_path / "q.csv", range(20)), DataOptions())
    assert list(data.questions("train", 12)) == list(data.questions("train"))[:12]
    assert next(data.questions("train", 1)).origin.startswith(str(tmp_path))
    count = len(list(data.questions("train")))
    with pytest.raises(UserError, match=f"at most {count}"):
        list(data.questions("train", count + 1))
    with pytest.raises(UserError, match="no train split"):
        list(open_own(write(tmp_path / "test.csv", [1]), DataOptions()).questions("train"))


def test_a_changed_file_is_noticed(tmp_path):
    data = open_own(write(tmp_path / "q.csv", range(5)), DataOptions())
    path = write(tmp_path / "q.csv", range(6))
    assert open_own(path, DataOptions()).fingerprint != data.fingerprint
    with pytest.raises(UserError, match="changed while"):
        list(data.questions("all"))


def test_spreadsheets_and_other_files(tmp_path):
    (tmp_path / "q.pdf").write_bytes(b"%PDF")
    with pytest.raises(UserError, match=r"holds no articles. Not read: \S+q.pdf .it is truncated"):
        open_own(tmp_path, DataOptions())
    (tmp_path / "q.ods").write_bytes(b"PK")
    for path in (tmp_path, tmp_path / "q.ods"):
        with pytest.raises(UserError, match="Save it as CSV"):
            open_own(path, DataOptions())


def test_a_passage_keeps_its_split_as_the_file_grows(tmp_path):
    small = passages(open_own(write(tmp_path / "a.csv", range(100)), DataOptions()))
    large = passages(open_own(write(tmp_path / "b.csv", range(6000)), DataOptions()))
    assert len(small) == 3 and all(small[split] < large[split] for split in small)
    assert 520 < len(large["test"]) < 680 and 520 < len(large["validation"]) < 680


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_a_tiny_file_fills_as_many_splits_as_it_can(tmp_path, size, seed):
    data = open_own(write(tmp_path / "q.csv", range(size)), DataOptions(split_seed=seed))
    assert data.splits == ("train", "validation", "test")[:size]


def test_known_passages_stay_and_their_seed_divides_the_rest(tmp_path):
    tiny = open_own(write(tmp_path / "a.csv", range(4)), DataOptions(split_seed=3))
    path = write(tmp_path / "b.csv", range(100))
    plain, seeded = open_own(path, DataOptions()), open_own(path, DataOptions(split_seed=3))
    kept = plain.keeping(tiny.passage_splits(), seed=3)
    assert kept.passage_splits() == seeded.passage_splits() | tiny.passage_splits()
    assert kept.fingerprint == plain.fingerprint and kept.cache_key != plain.cache_key
    assert plain.keeping({5: "test"}, seed=3).passage_splits() == plain.passage_splits()


def test_the_division_of_format_1_is_kept_for_its_runs(tmp_path):
    data = open_own(write(tmp_path / "q.csv", range(30)), DataOptions()).divided_by_rank()
    assert sizes(data) == {"train": 24, "validation": 3, "test": 3}
    assert sorted(passages(data)["test"]) == ["Passage 16", "Passage 17", "Passage 24"]
    assert data.fingerprint == "34b29ff5ec7bc279f8f665ceec35d96b"
