"""The column reader, on invented orders: learning, conventions, accuracy and the cache."""

import os
import re
import stat

import numpy as np
import pytest

from mcmemnet.core.document import Block, Document
from mcmemnet.tables.cells import Cell, State
from mcmemnet.tables.column_reader import accuracy, near_copies
from mcmemnet.tables.column_reader.cache import FeatureCache
from mcmemnet.tables.column_reader.calibration import Curve
from mcmemnet.tables.column_reader.learner import Example, Reading
from mcmemnet.tables.column_reader.prepared import Prepared, SpanSource
from mcmemnet.tables.column_reader.reader import ColumnReader
from mcmemnet.tables.column_reader.windows import attention
from mcmemnet.tables.column_reader.windows.finding import find_text
from mcmemnet.tables.columns import Column
from mcmemnet.values import addresses

FIRMS = [
    "Alder",
    "Birch",
    "Cedar",
    "Dogwood",
    "Elm",
    "Fir",
    "Gorse",
    "Hazel",
    "Ivy",
    "Juniper",
    "Kapok",
    "Larch",
    "Maple",
    "Nutmeg",
]


def document(name, *lines):
    return Document(name, tuple(Block(line, page=1 + at // 3) for at, line in enumerate(lines)))


def order(number):
    seller, buyer = FIRMS[number], FIRMS[-1 - number]
    return document(
        f"{number}.txt",
        f"Printed by {FIRMS[number - 3]} Press on {13 + number}/01/2020",
        f"An order between {seller} Mills Ltd and {buyer} Stores, Inc., for {20 + number} crates.",
        f"It ships on 0{1 + number % 9}/11/2021 at a price of ${1 + number},250.00.",
        f"Carriage is ${90 - number}.50. {seller} Mills Ltd packs the crates.",
        f"We guarantee them for {2 + number} years." if number % 2 else "Call within 3 days.",
    )


ORDERS = {one.name: one for one in map(order, range(len(FIRMS)))}


def filled(column, typed, name, documents=ORDERS, **arguments):
    reader = ColumnReader(documents)
    examples = [Example(f"{number}.txt", values) for number, values in enumerate(typed)]
    learning = reader.learn(column, examples)
    return reader.fill([learning.learned], documents[name], **arguments)[0], learning


def test_a_number_is_learned_from_typed_values_and_keeps_its_place_and_currency():
    cell, learning = filled(Column("A", kind="number"), [("90.5",), ("$89.50",), ("7",)], "9.txt")
    (value,) = cell.values
    assert (value.text, value.quote, value.unit, value.page) == ("81.5", "$81.50", "$", 2)
    assert ORDERS["9.txt"].text[value.start : value.end] == value.quote
    assert value.evidence == "Carriage is $81.50."
    assert learning.not_found == (("2.txt", "7"),)
    assert "wasn't found" in learning.given["2.txt"].note
    assert str(learning.accuracy) == "too few examples to tell (2 of 3 right)"
    assert Cell.from_dict(cell.to_dict()) == cell


def test_a_value_of_another_form_than_all_the_examples_is_not_given_as_sure():
    cells = [f"${salary},000" for salary in (58, 61, 90, 140)]
    lines = [f"Salary: {cell} a year. Probation is 6 months." for cell in cells] + ["Probation: 3."]
    documents = {f"{at}.txt": document(f"{at}.txt", line) for at, line in enumerate(lines)}
    cell, _ = filled(Column("Salary", kind="number"), [(one,) for one in cells], "4.txt", documents)
    assert cell.state != State.VALUE


def test_a_list_has_each_party_once():
    typed = [(f"{FIRMS[at]} mills ltd.", f"{FIRMS[-1 - at]} Stores Inc") for at in range(4)]
    cell, _ = filled(Column("A", many=True), typed, "9.txt")
    assert cell.text == "Juniper Mills Ltd\nElm Stores, Inc."


def test_examples_of_none_teach_silence_and_the_accuracy_has_an_interval():
    typed = [(f"{2 + at} yrs",) if at % 2 else () for at in range(10)]
    cell, learning = filled(Column("A", kind="duration"), typed, "12.txt")
    assert (cell.state, cell.values) == (State.NOT_STATED, ())
    assert learning.accuracy.f1 == 1
    assert learning.accuracy.interval == pytest.approx((0.025 ** (1 / 5), 1))
    cell, _ = filled(Column("A", kind="duration"), typed, "11.txt", min_precision=0.9999)
    assert (cell.state, cell.text) == (State.UNSURE, "13 years")


@pytest.mark.parametrize(
    "other, typed, expected",
    [
        ("Sent 25/12/2020", [], "2019-04-03"),
        ("Sent 12/25/2020", [], "2019-03-04"),
        ("Sent 05/06/2020", [("5 June 2020",)], "2019-04-03"),
        ("Sent 05/06/2020", [("05/06/2020",)], None),
        ("Sent 5 June 2020", [("06/05/2020",)], None),
    ],
)
def test_the_order_of_day_and_month_is_learned_or_the_cell_is_unsure(other, typed, expected):
    documents = {"0.txt": document("0.txt", other), "1.txt": document("1.txt", "Sent 03/04/2019")}
    cell, _ = filled(Column("Sent", kind="date"), typed, "1.txt", documents)
    if expected:
        assert (cell.text, cell.state) == (expected, State.VALUE)
    else:
        assert cell.state == State.UNSURE
        assert "2019-03-04 or 2019-04-03" in cell.note


def test_an_ambiguous_typed_date_is_read_as_its_document_spells_it():
    reader = ColumnReader({"a": document("a", "Sent 5 June 2020")})
    for typed in ("05/06/2020", "6/5/20"):
        (cell,) = reader.locate(Column("A", kind="date"), [Example("a", (typed,))])
        assert cell.text == "2020-06-05"


@pytest.mark.parametrize("kind", ["text", "date", "number", "duration"])
@pytest.mark.parametrize("text", ["...", "word", "1" * 400])
def test_a_document_with_next_to_nothing_in_it_gets_a_cell(kind, text):
    documents = {"0.txt": document("0.txt", text)}
    cell, _ = filled(Column("A", kind=kind), [()], "0.txt", documents)
    assert not cell.values


@pytest.mark.parametrize(
    "typed, quote",
    [
        ("NY", "New York"),
        ("muller and sons", "Müller & Sons"),
        ("Wrenfeild Bakery", "WRENFIELD BAKERY"),
        ("OFT", "Office of Fair Trading"),
        ("Okafor, Ada", "Ada Okafor"),
        ("INV-20417", None),
        ("IN", None),
        ("931", "000931"),
    ],
)
def test_a_text_is_found_as_people_type_it(typed, quote):
    text = (
        "Ada Okafor of WRENFIELD BAKERY, in New York, sent Müller & Sons' INV-20418 to the Office"
        " of Fair Trading, as 000931."
    )
    assert [text[start:end] for start, end in find_text(typed, text)] == [quote] * bool(quote)


@pytest.mark.parametrize(
    "before, address, after",
    [
        ("with offices at ", "12 Elm Street, Suite 4, Dayton, OH 45402", ", and its heirs"),
        ("Fir Ltd\n", "Unit 3, 9 Mill Lane\nLeeds\nLS1 4AB", "\nTel: 0113 496 0000"),
    ],
)
def test_an_address_is_found_whole(before, address, after):
    assert addresses.find(before + address + after) == [(len(before), len(before + address))]


class PointsAtBuyer:
    """A span reader that is sure of "... Stores", and counts its passes."""

    passes = 0

    def token_logits(self, passage, question):
        self.passes += 1
        offsets = np.array([word.span() for word in re.finditer(r"\w+", passage)])
        last = [passage[start:end] for start, end in offsets].index("Stores")
        logits = np.full((len(offsets), 2), -8, np.float32)
        logits[last - 1, 0] = logits[last, 1] = 6
        return offsets, logits

    def word_vectors(self, words):
        return np.zeros((len(words), 4), np.float32)


def test_with_no_examples_the_span_reader_answers_once_and_its_cache_is_private(tmp_path):
    span_reader, column = PointsAtBuyer(), Column("A", "Who buys?")
    for _ in range(2):
        cache = FeatureCache(tmp_path / "cache")
        reader = ColumnReader(ORDERS, cache, SpanSource("key", lambda: span_reader))
        (cell,) = reader.fill([reader.learn(column).learned], ORDERS["2.txt"])
        assert cell.text.startswith("Larch Stores")
    assert span_reader.passes == 1
    assert not any(stat.S_IMODE(path.stat().st_mode) & 0o77 for path in tmp_path.rglob("*"))


@pytest.mark.parametrize("kind", ["text", "number"])
def test_the_span_reader_may_point_at_a_document_without_words(kind):
    span_reader = PointsAtBuyer()
    span_reader.token_logits = lambda *_: (np.array([[0, 3]]), np.ones((1, 2), np.float32))
    dots = document("a", "...")
    reader = ColumnReader({"a": dots}, None, SpanSource("key", lambda: span_reader))
    assert not reader.fill([reader.learn(Column("A", kind=kind)).learned], dots)[0].values


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("We stock Larch Stores, Oak Yard and Elm Wharf.", "Larch Stores|Oak Yard|Elm Wharf"),
        ("We paid Larch Stores, and then we all went home by the river.", "Larch Stores"),
    ],
)
def test_a_list_goes_on_past_the_item_that_the_span_reader_points_at(line, wanted):
    note, span_reader = document("a", line), PointsAtBuyer()
    reader = ColumnReader({"a": note}, None, SpanSource("key", lambda: span_reader))
    (cell,) = reader.fill([reader.learn(Column("A", many=True)).learned], note)
    assert cell.text.splitlines() == wanted.split("|")


@pytest.mark.parametrize(
    ("typed", "line", "wanted"),
    [
        ([], "Carriage is £4.00, and the total £9.00.", "GBP"),
        ([], "All prices are in NZD. The total is $9.00.", "NZD"),
        ([("CAD",)], "The total is $9.00.", "CAD"),
        ([("$",)], "The total is €9.00.", "€"),
        ([("CAD",)], "We sent 9 crates.", ""),
    ],
)
def test_a_currency_is_read_from_the_amounts_as_the_examples_spell_it(typed, line, wanted):
    cell, learning = filled(Column("Currency"), typed, "a", ORDERS | {"a": document("a", line)})
    assert (cell.text, learning.not_found) == (wanted, ())


def test_a_value_is_taken_from_under_its_own_label():
    table = document("a", "Batch code | Sent | Lot code", "A-17 | today | B-52")
    assert filled(Column("Lot"), [], "a", {"a": table})[0].text == "B-52"


def test_a_list_is_the_items_under_its_heading():
    lines = "TOOLS", "Saw", "Spirit level, PVC", "STORAGE", "Shed"
    cell, _ = filled(Column("Tools", many=True), [], "a", {"a": document("a", *lines)})
    assert cell.text.splitlines() == ["Saw", "Spirit level", "PVC"]


def test_one_example_does_not_cut_a_name_of_two_words_joined_by_and():
    laws = {
        "0.txt": document("0.txt", "It is subject to the laws of Ohio, and ends in May."),
        "a": document("a", "It is subject to the laws of Trinidad and Tobago."),
    }
    assert filled(Column("Law"), [("Ohio",)], "a", laws)[0].text == "Trinidad and Tobago"


def test_only_long_unused_features_of_other_code_are_deleted(tmp_path):
    old, recent, foreign = (tmp_path / name for name in ("a" * 16, "b" * 16, "notes"))
    for folder in (old, recent, foreign):
        folder.mkdir()
    for folder in (old, foreign):
        os.utime(folder, (0, 0))
    FeatureCache(tmp_path).get(f"{'c' * 16}/one", lambda: {"a": np.zeros(1)})
    assert (old.exists(), recent.exists(), foreign.exists()) == (False, True, True)


def test_near_copies_share_a_fold():
    words = [f"clause{number}" for number in range(200)]
    texts = [words, words[::-1], [*words[:100], "changed", *words[101:]]]
    prepared = [Prepared(document("a", " ".join(text)), FeatureCache()) for text in texts]
    assert near_copies.groups_of(prepared) == [0, 1, 0]
    assert accuracy._folds([0, 1, 0], [True] * 3) == [0, 1, 0]
    copies = [accuracy.Trial(Reading(), (True,), 1, group=0)] * 30
    assert accuracy.accuracy_of(copies).f1 is None


@pytest.mark.parametrize(
    ("column", "lines", "wanted"),
    [
        ("Total with tax", ["Goods: $500.00", "Tax: $100.00", "Total with tax: $600.00"], "600"),
        ("Total inc tax", ["Goods: $500.00", "Tax: $100.00", "Gross: $600.00"], "600"),
        ("Total before tax", ["Total before tax: $500.00", "Tax: $9.00", "Total: $509.00"], "500"),
        ("Tax", ["Goods: $500.00", "Tax: $100.00", "Total with tax: $600.00"], "100"),
    ],
)
def test_a_total_is_told_from_its_parts_without_examples(column, lines, wanted):
    cell, _ = filled(Column(column, kind="number"), [], "a", {"a": document("a", *lines)})
    assert cell.text == wanted


def test_a_quote_keeps_its_label_and_a_code_its_prefix():
    documents = {"a": document("a", "Job number: KT 204", "Total inc. GST | $70.00")}
    assert filled(Column("Job number"), [], "a", documents)[0].text == "KT 204"
    total, _ = filled(Column("Total", kind="number"), [], "a", documents)
    assert total.values[0].evidence == "Total inc. GST | $70.00"


def test_one_document_that_does_not_say_leaves_the_others_their_values():
    documents = {
        "0.txt": document("0.txt", "Notice is by post. The notice board is cleared after 2 weeks."),
        "1.txt": document("1.txt", "Notice: 30 days", "Interest is 8% a year."),
    }
    cell, _ = filled(Column("Notice", kind="duration"), [()], "1.txt", documents)
    assert cell.text == "30 days" and not cell.alternatives


def test_calibration_lowers_a_confidence_that_is_often_wrong():
    curve = Curve.fitted([0.99] * 200, [True, False] * 100)
    assert curve.chance(0.99) == pytest.approx(0.5, abs=0.03)
    assert curve.chance(0.99, caution=1) < curve.chance(0.99)


def test_the_loss_and_its_gradient_agree_with_numpy():
    measures = np.array([[1.0], [2.0], [3.0], [0.0]])
    memories = attention.Memories(np.array([[1], [2], [1], [0]]), np.ones(1), measures)
    targets = np.array([0, attention.WRONG, 0, attention.WRONG])
    contests = attention._Contests([memories], [targets], [np.ones(4, bool)], False, [2.0], 0.0)
    weights = np.array([0.0, 0.5, -1.0, 0.25])  # Of buckets 0, 1 and 2, and of the measure.
    raised = np.exp([0.5 + 0.25, -1 + 0.5, 0.5 + 0.75, 0])
    loss, gradient = contests.loss(weights)
    assert loss == pytest.approx(-2 * np.log((raised[0] + raised[2]) / raised.sum()))
    slopes = [(contests.loss(weights + step)[0] - loss) / 1e-6 for step in 1e-6 * np.eye(4)]
    assert gradient == pytest.approx(slopes, abs=1e-4)
