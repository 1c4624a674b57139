import stat
import threading
from unittest import mock

import pytest

from mcmemnet.core.document import Block, Document
from mcmemnet.core.errors import Conflict, NotFound, UserError
from mcmemnet.review import location
from mcmemnet.review.contents import Reason
from mcmemnet.review.entries import Entries, Entry
from mcmemnet.review.store import Store
from mcmemnet.tables.column_reader.reader import ColumnReader
from mcmemnet.tables.column_reader.windows import kept
from mcmemnet.tables.columns import Column
from tests.review.invoices import OWED, name, owed, reviewing, shown, text, write


@pytest.fixture
def review(tmp_path):
    write(tmp_path / "docs", range(8))
    with reviewing(tmp_path) as opened:
        opened.id = opened.add_column(OWED).id
        yield opened


def teach(review, numbers):
    for number in numbers:
        review.check(name(number), review.id, [owed(number)])


def test_corrections_teach_the_rest_and_the_changes_are_counted(review):
    before = shown(review)
    assert before[name(7)][1] != owed(7)
    review.upload(f"document,Owed\n{name(0)},100\n{name(1)},107\n".encode(), "begun.csv")
    after = shown(review)
    assert [cell[1] for cell in after.values()] == [owed(number) for number in range(8)]
    changed = [one for one in after if after[one][0] != "given" and after[one][1] != before[one][1]]
    assert review.progress(review.id).changed == len(changed) > 0


@pytest.mark.parametrize("room", [0, 30_000, 10**8])
def test_kept_memories_change_no_cell_and_save_making_them(review, room, monkeypatch):
    review.close()
    documents, made = review.now().rows.documents, mock.Mock(wraps=kept.mentions_of)
    monkeypatch.setattr(kept, "mentions_of", made)

    def cells(reader):
        columns = (OWED, Column("Seller"), Column("Deposit", kind="number"))
        learned = [reader.learn(column).learned for column in columns]
        return [reader.fill([one], text) for one in learned for text in documents.values()]

    reader, fresh = ColumnReader(documents, refit_bytes=room), cells(ColumnReader(documents))
    assert cells(reader) == fresh
    made.reset_mock()
    assert cells(reader) == fresh
    assert made.called == (room < 10**8)


def test_the_cells_in_view_are_filled_first(review):
    review.wait()
    held = threading.Event()
    review.guesser.give_way = held.wait
    review.look_at([name(5), name(2)], [review.id])
    review.change_column(review.id, Column("Owed", "What is left?", "number"), seen=1)
    held.set()
    review.wait()
    rows = review.now().rows
    filled = [rows.readable[content] for content in review.guesser.guesses(review.id)]
    assert filled[:2] == [name(5), name(2)]


def test_no_write_replaces_what_its_author_has_not_seen(review, tmp_path):
    with reviewing(tmp_path) as other:
        revision = other.check(name(0), review.id, ["1"])
        other.change_column(review.id, Column("Due", kind="number"), seen=1)
    for stale in (
        lambda: review.check(name(0), review.id, ["2"]),
        lambda: review.check(name(0), review.id, None),
        lambda: review.check(name(1), review.id, ["2"], content="another text"),
        lambda: review.change_column(review.id, OWED, seen=1),
        lambda: review.remove_column(review.id, seen=1),
    ):
        with pytest.raises(Conflict):
            stale()
    outcome = review.upload(f"document,due\n{name(0)},100\n{name(1)},107".encode(), "a.csv")
    assert (outcome.columns, outcome.cells) == (0, 1)
    assert f"Due of {name(0)}" in outcome.warnings[-1]
    assert shown(review, "Due")[name(0)] == ("given", "1")
    review.check(name(0), review.id, ["2"], seen=revision)
    assert shown(review, "Due")[name(0)] == ("given", "2")


def test_checks_outlive_a_renamed_a_changed_and_a_deleted_document(review, tmp_path):
    docs = tmp_path / "docs"
    teach(review, range(3))
    (docs / name(0)).rename(docs / "moved.txt")
    (docs / name(1)).write_text(text(50))
    (docs / name(2)).unlink()
    review.refresh()
    cells = shown(review)
    assert name(0) not in cells
    assert cells["moved.txt"] == ("given", owed(0))
    assert cells[name(1)] == ("changed", owed(1))
    assert cells[name(2)] == ("given", owed(2))
    assert cells[name(7)][1] == owed(7)
    assert review.offer() == (name(1), review.id)

    changed = review.cell(name(1), review.id)
    assert changed.guess.text == owed(50)
    review.check(name(1), review.id, [owed(50)], changed.revision)
    (docs / "moved.txt").write_text(text(51))
    with reviewing(tmp_path) as later:
        cells = shown(later)
    assert (cells[name(1)], cells["moved.txt"]) == (("given", owed(50)), ("changed", owed(0)))


def test_a_file_that_was_not_read_takes_typed_values(review, tmp_path):
    (tmp_path / "docs/torn.docx").write_bytes(b"PK\x03\x04 torn")
    review.refresh()
    assert shown(review)["torn.docx"] == ("unread", "")
    review.check("torn.docx", review.id, ["$1,250.50"])
    assert shown(review)["torn.docx"] == ("given", "1250.5")


def test_a_removed_column_comes_back_with_its_checks(review):
    teach(review, [0])
    removed = review.remove_column(review.id, seen=1)
    with pytest.raises(NotFound):
        review.cell(name(0), review.id)
    review.change_column(review.id, OWED, removed.revision)
    assert shown(review)[name(0)] == ("given", owed(0))
    for taken in ("OWED", "document", "Owed (page)"):
        with pytest.raises(UserError):
            review.add_column(Column(taken))


def test_entries_are_read_by_the_kind_of_their_column(review):
    def saved(column, *entries):
        id = review.add_column(column).id
        review.check(name(0), id, entries)
        return [(one.text, one.quote) for one in review.cell(name(0), id).checked.values]

    def selected(words, value=""):
        return Entry(value, text(0).index(words), text(0).index(words) + len(words))

    day = [("2031-03-13", "13 March 2031")]
    assert saved(Column("a", kind="date"), selected("Issued on 13 March 2031")) == day
    assert saved(Column("b", kind="date"), "3/13/31") == day
    assert saved(Column("c", kind="date"), "n/a") == []
    assert saved(Column("d", many=True), "alder mills; Zed") == [
        ("alder mills", "Alder Mills"),
        ("Zed", ""),
    ]
    assert saved(Column("e", kind="yes_no"), selected("A deposit", "Y")) == [("yes", "A deposit")]
    for column, entry, message in (
        (Column("f", kind="date"), "03/04/2031", "2031-03-04 or 2031-04-03"),
        (Column("g", kind="choice", options=("x", "y")), "z", "one of: x, y"),
        (Column("h", kind="number"), "1; 2", "holds one value"),
        (Column("i"), Entry("", 5, 5000), "must mark words"),
        (Column("j"), " ", "Type a value"),
    ):
        with pytest.raises(UserError, match=message):
            saved(column, entry)


@pytest.mark.parametrize(
    ("written", "entry", "meant"),
    [
        ("It costs 1,900.", Entry("1,900"), ["1900"]),
        ("It costs 1,900.", Entry("", 9, 14), ["1900"]),
        ("It costs $1,900 of $3400,000.", Entry("$1,900"), ["1900"]),
        ("It costs 1,900: see pages 10,11.", Entry("1,900"), ["1900"]),
        ("It costs 1.900.", Entry("1.900"), ["1.9", "1900"]),
        ("It costs 1,900, or 2.400,50 with tax.", Entry("1,900"), ["1900", "1.9"]),
    ],
)
def test_a_comma_groups_thousands_unless_the_document_says_otherwise(written, entry, meant):
    entries = Entries(Column("Price", kind="number"), Document("a", (Block(written),)), None)
    assert [value.text for value in entries.readings(entry).values] == meant


def test_a_typed_currency_is_kept_and_never_traded_for_that_of_the_document():
    document = Document("a", (Block("It costs $1,900, or 75 by the day."),))
    entries = Entries(Column("Price", kind="number"), document, ColumnReader({"a": document}))
    read = [entries.values([Entry(one)])[0] for one in ("1900", "USD 1900", "£1,900", "€75", "€8")]
    assert [(value.unit, value.quote) for value in read] == [
        ("$", "$1,900"),
        ("USD", "$1,900"),
        ("£", ""),
        ("€", "75"),
        ("€", ""),
    ]
    assert entries.values([Entry("1900", unit="£")]) == (read[2],)


def test_random_checks_measure_and_do_not_teach_until_they_are_the_least_sure(review):
    before = shown(review)
    drawn = []
    for _ in range(7):
        document, _ = review.offer(review.id, at_random=True)
        assert review.offer(review.id, True, {(document, review.id)})[0] == document
        review.check(document, review.id, [owed(int(document[8:10]))], as_offered=True)
        drawn.append(document)
    (last,) = set(before) - set(drawn)
    assert shown(review)[last] == before[last]
    right = sum(before[one][1] == owed(int(one[8:10])) for one in drawn)
    assert (review.audit(review.id).drawn, review.audit(review.id).right) == (7, right)

    guesses = {one: review.cell(one, review.id) for one in before}
    rank = {one: (1 - cell.guess.confidence, cell.row.content) for one, cell in guesses.items()}
    assert review.offer() == (last, review.id)
    review.check(last, review.id, [], as_offered=True)
    checks = review.now().contents.standing(review.id)
    audited = {one for one in drawn if checks[guesses[one].row.content].reason == Reason.RANDOM}
    assert audited == {one for one in drawn if rank[one] < rank[last]}
    assert review.offer() is None


def test_a_picked_cell_is_no_random_check_whatever_the_caller_says(review):
    review.wait()
    review.check(name(3), review.id, [owed(3)], as_offered=True)
    assert review.audit(review.id).drawn == 0


def test_a_drawn_cell_stays_in_the_audit_however_it_is_then_checked(review):
    review.wait()
    document, _ = review.offer(review.id, at_random=True)
    revision = review.check(document, review.id, ["1"])
    revision = review.check(document, review.id, None, revision)
    review.check(document, review.id, ["2"], revision)
    assert (review.audit(review.id).drawn, review.audit(review.id).right) == (1, 0)


def test_a_column_file_can_be_uploaded(review):
    review.upload(b"name,kind,many\nSent on,date,no\nowed,text,no\n", "columns.csv")
    columns = [stored.column for stored in review.now().contents.columns]
    assert columns == [OWED, Column("Sent on", kind="date")]


def test_the_file_is_private_and_outlasts_a_line_cut_short(review, tmp_path, caplog):
    teach(review, range(2))
    path = tmp_path / "review.jsonl"
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    path.write_bytes(path.read_bytes()[:-30])
    teach(review, [2])
    with reviewing(tmp_path) as later:
        given = [one for one, cell in shown(later).items() if cell[0] == "given"]
    assert given == [name(0), name(2)]
    assert "cut short" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [('{"question": "Who?"}\n', "isn't a review"), ('{"mcmemnet_review": 2}\n', "newer")],
)
def test_another_file_is_refused(tmp_path, content, message):
    (tmp_path / "other.jsonl").write_text(content)
    with pytest.raises(UserError, match=message):
        Store(tmp_path / "other.jsonl")


def test_each_folder_has_its_own_review_and_a_moved_one_is_pointed_out(
    review, tmp_path, monkeypatch
):
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "data")
    teach(review, [0])
    docs, path = tmp_path / "docs", location.default_path(tmp_path / "docs")
    assert path.parent == tmp_path / "data/reviews"
    assert path != location.default_path(tmp_path / "other/docs")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(review.store.path.read_bytes())
    assert location.path_of(docs, tmp_path / "next") == path
    assert path not in location.orphans()
    docs.rename(tmp_path / "renamed")
    assert location.orphans()[path] == str(docs)
