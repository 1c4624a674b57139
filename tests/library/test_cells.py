import dataclasses

import pytest

from mcmemnet.core.question import Question
from mcmemnet.library import terminal
from mcmemnet.library.library import Library
from mcmemnet.library.passage_file import answer_from
from mcmemnet.questions.passage_file import read_passage
from tests.library import fake

_RESULTS = """<p>Orchard results (£ thousands)</p><table>
<tr><th rowspan=2>Farm<th colspan=2>2031<th colspan=2>2030
<tr><th>Revenue<th>Profit<th>Revenue<th>Profit
<tr><td>Tarn<td>410<td>(37)<td>525<td>61
<tr><td>Wyke<td>280<td>12<td>305<td>
<tr><td>Holm<td>190<td>8<td>«170»<td>5
</table>"""
_PRICES = """# Price list

| Item | Keeper | Price | Delivery |
| --- | --- | --- | --- |
| Elm bench | Ada Roos | £310.00 | 9 days |
| Iron stool | Ben Uhl | £45.50 | 2 days |
| Tin chest | Cy Oram | | 4 days |
"""
_TREATMENTS = """Salon hours

Treatment | Cost | Time | Frequency | Room
Dry cut | £18 | 20 minutes | 6 weeks | Attic
Full colour | £70 | 2 hours | 8 weeks | Annex
"""
_ROTA = """Week     Cook       Driver
2 May    Ada Roos   Ben Uhl
9 May    Cy Oram    Di Vane
"""
_BULBS = "Part,Stock,Export limit\nClear bulb 40W,31,7\nClear bulb 60W,12,9\n"


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    (folder / "results.html").write_text(_RESULTS, "utf-8")
    (folder / "prices.md").write_text(_PRICES, "utf-8")
    (folder / "rota.txt").write_text(_ROTA, "utf-8")
    (folder / "bulbs.csv").write_text(_BULBS, "utf-8")
    (folder / "salon.txt").write_text(_TREATMENTS, "utf-8")
    return Library.open(folder, fake.Reader(), data_dir=tmp_path_factory.mktemp("cache"))


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What was Tarn's profit in 2030?", "61"),
        ("What was Tarn's profit in 2031?", "(37)"),
        ("wyke turnover FY30", "305"),
        ("Who is the driver in the week of 9 May?", "Di Vane"),
        ("How many 60W clear bulbs are in stock?", "12"),
        ("How many 75W clear bulbs are in stock?", ""),
        ("What is the shelf weight limit of the clear bulb 40W?", ""),
        ("How much is the iron stool?", "£45.50"),
        ("What does the elm bench cost?", "£310.00"),
        ("How long is delivery of the tin chest?", "4 days"),
        ("Who keeps the elm bench?", "Ada Roos"),
        ("Which item is Ben Uhl the keeper of?", "Iron stool"),
        ("How long does a full colour take?", "2 hours"),
        ("How much time does a dry cut need?", "20 minutes"),
        ("How often should I get a dry cut?", "6 weeks"),
        ("Where is the full colour?", "Annex"),
    ],
)
def test_a_cell_is_found_by_its_row_and_headers(library, question, expected):
    answer = library.ask(question)
    assert (answer.answer, answer.confidence > 0.5) == (expected, True)


@pytest.mark.parametrize("question", ["Wyke's profit in 2030?", "The price of the tin chest?"])
def test_a_blank_cell_is_no_answer(library, question):
    answer = library.ask(question)
    assert (answer.status, answer.reason) == ("no_answer", "the table's cell for that is blank")


@pytest.mark.parametrize(
    "question",
    [
        "What was Holm's revenue in 2027?",
        "What was Tarn's debt in 2030?",
        "How much is the pine stool?",
    ],
)
def test_another_year_column_or_row_is_no_answer_though_the_reader_points_at_one(library, question):
    assert library.ask(question).status == "no_answer"


def test_the_evidence_is_the_row_with_its_headers_and_units(library):
    answer = library.ask("What was Tarn's profit in 2031?")
    assert answer.evidence.startswith("Farm: Tarn | 2031 Revenue: 410 | 2031 Profit: (37) | 2030")
    assert answer.units == answer.to_dict()["units"] == "£ thousands"
    assert "Units:    £ thousands" in terminal.as_text(answer)


@pytest.mark.parametrize(("farm", "expected"), [("Tarn", "61"), ("Wyke", "")])
def test_one_file_is_asked_by_its_cells_too(library, farm, expected):
    text, document = read_passage(str(library.index.root / "results.html"))
    asked = Question(passage=text, question=f"What was the profit of {farm} in 2030?")
    answer = answer_from(fake.Reader(), asked, document)
    assert answer.answer == text[answer.start : answer.end] == expected
    assert answer.status == ("ok" if expected else "no_answer")


def test_a_plain_text_file_is_asked_by_its_cells_at_its_own_offsets(library):
    text, document = read_passage(str(library.index.root / "salon.txt"))
    asked = Question(passage=text, question="How much is a full colour?")
    answer = answer_from(fake.Reader(), asked, document)
    assert (answer.answer, answer.start) == ("£70", _TREATMENTS.index("£70"))
    assert answer.evidence.startswith("Treatment: Full colour | Cost: £70 | Time: 2 hours")


def test_a_table_is_not_taken_for_that_of_an_earlier_heading(indexed):
    table = "| Stop | Departs |\n| - | - |\n| Quay | {} |\n| Mill | 23:00 |"
    text = f"# Bus\n\n## Winter\n\n{table.format('07:10')}\n\n## Summer\n\n{table.format('06:40')}"
    opened = Library(indexed({"bus.md": text}), fake.Reader())
    for season, time in (("winter", "07:10"), ("summer", "06:40")):
        answer = opened.ask(f"When does the {season} bus leave the quay?")
        assert (answer.answer, answer.confidence > 0.6) == (time, True)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What is the Q2 stock of the brass lamp?", "14"),
        ("What is the Q4 stock of the brass lamp?", ""),
        ("Which aisle is the jute mat in?", ""),
    ],
)
def test_a_row_is_found_without_its_details_and_no_other_figure_stands_in(
    indexed, question, expected
):
    text = """Stock, by aisle

| Code | Goods | Q1 | Q2 | Total |
| - | - | - | - | - |
| L7 | Brass lamp with green glass shade and cord | 9 | 14 | 23 |
| M2 | Jute mat | 30 | 31 | 61 |

| Goods | Crates |
| - | - |
| Jute mat | 6 |
| Oak tray | 2 |
"""
    assert Library(indexed({"stock.md": text}), fake.Reader()).ask(question).answer == expected


_OFFICE = {
    "staff.csv": "Name,Team,Ext,Rm\nAda Roos,Dairy,41,3a\nBen Uhl,Bakery,57,1c\n",
    "goods.csv": """Code,Description,Unit,Price (£)
K1,Butter churn BC-2 (hire of the large oak model),week,12
K2,Butter churn lid,each,7
""",
    "move.md": """Each team gets a floor. Weavers take the «top» floor.

| Team | Benches | Move date |
| - | - | - |
| Weavers | 14 | 6 May |
| Dyers | 9 | 7 May |
""",
    "loan.html": """<h1>Loan request</h1><table><tr><th>Requested by<td>«Cy Oram»
<tr><th>Tool<td>Long ladder<tr><th>Approved by<td><tr><th>Loan no.<td>L-7</table>""",
}


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What is Ben Uhl's extension?", "57"),
        ("Which room is Ada Roos in?", "3a"),
        ("Whose extension is 57?", "Ben Uhl"),
        ("How much is the butter churn?", "12"),
        ("How much is a butter churn lid?", "7"),
        ("How much is a milk churn?", ""),
        ("How many benches do the Dyers move?", "9"),
        ("Where is the churn stored?", ""),
        ("What floor do the Dyers move to?", ""),
        ("Who requested the long ladder?", "«Cy Oram»"),
        ("What is the loan number?", "L-7"),
        ("Who approved the loan request?", ""),
        ("Who approved the long ladder?", ""),
    ],
)
def test_lists_and_forms_are_asked_in_everyday_words(indexed, question, expected):
    assert Library(indexed(_OFFICE), fake.Reader()).ask(question).answer == expected


_FORMS = {
    "mooring.html": """<h1>Mooring form</h1><table>
<tr><td>Boat name<td>Tern<td>Arrival date<td>4 May 2031
<tr><td>Berth number<td><td>Crew<td>«6»
<tr><td>Hull<td>☐ Steel ☒ Oak<td>Skipper<td>___Ivo Kask___
<tr><td>Fuel<td>☐ Coal ☐ Oil<td>Fee paid<td>______</table>""",
    "bill.html": """<h1>Sailmaker's bill</h1><table><tr><th>Item<th>Qty<th>Each<th>Amount
<tr><td>Jib<td>2<td>£40.00<td>£80.00<tr><td>Rope<td>3<td>£5.00<td>£15.00
<tr><td><td><td>Subtotal<td>£95.00<tr><td><td><td>Total payable<td>£114.00</table>""",
}


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What is the arrival date?", "4 May 2031"),
        ("What is the berth number?", ""),
        ("How much fee was paid?", ""),
        ("What is the fuel?", ""),
        ("What is the hull?", "Oak"),
        ("Who is the skipper?", "Ivo Kask"),
        ("What is the total on the bill?", "£114.00"),
        ("How much is the sailmaker's bill?", "£114.00"),
        ("What is the subtotal on the bill?", "£95.00"),
        ("What is the total for paint on the bill?", ""),
    ],
)
def test_a_form_gives_each_label_its_own_value_and_a_bill_its_total(indexed, question, expected):
    assert Library(indexed(_FORMS), fake.Reader()).ask(question).answer == expected


def test_a_place_is_named_once(indexed):
    answer = Library(indexed(_FORMS), fake.Reader()).ask("What is the hull?")
    twice = answer.found[0]._replace(sources=answer.sources * 2)
    assert "Also in" not in terminal.as_text(dataclasses.replace(answer, found=(twice,)))


_POSTAGE = """# Postage 2031

| Weight | Letter | Crate |
| --- | --- | --- |
| Up to 2 kg | £1.10 | £4.10 |
| Up to 10 kg | £2.20 | £5.20 |
| Over 10 kg | £3.30 | £6.30 |

# Discounts

| Basket | Discount |
| --- | --- |
| Under £50 | 1% |
| £50 to £1,500 | 4% |
| £1,501 or more | 9% |

# Boxes

| Model | 1-9 | 10-49 | 50+ |
| --- | --- | --- | --- |
| Tarn 5 | £7.70 | £6.60 | £5.50 |
| Tarn 8 | £9.90 | £8.80 | £7.10 |
"""


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How much is a 7 kg crate?", "£5.20"),
        ("How much is a crate of 2kg?", "£4.10"),
        ("How much is a 10 kg letter?", "£2.20"),
        ("How much is a 10.5 kg letter?", "£3.30"),
        ("How much is a letter over 10 kg?", "£3.30"),
        ("What is the discount on a £50 basket?", "4%"),
        ("What is the discount on a £2,000 basket?", "9%"),
        ("How much is the Tarn 8 for 20?", "£8.80"),
        ("How much is a 7 kg crate in 2031?", "£5.20"),
        ("How much was a 7 kg crate in 2028?", ""),
    ],
)
def test_a_figure_finds_its_band_in_the_year_of_the_title(indexed, question, expected):
    library = Library(indexed({"post.md": _POSTAGE}), fake.Reader())
    assert library.ask(question).answer == expected


_SEASONS = """| Season | First day | Fair | Weekend fee | Weekday fee |
| --- | --- | --- | --- | --- |
| Harvest | 2 September 2030 | 5 October 2030 | £8 | £5 |
| Lambing | 4 March 2031 | 9 April 2031 | £7 | £4 |
"""


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("When does the lambing season start?", "4 March 2031"),
        ("When does the harvest season start in 2031?", ""),
        ("What is the harvest fee on a Sunday?", "£8"),
        ("What is the harvest fee on a Tuesday?", "£5"),
    ],
)
def test_days_and_dates_find_their_column(indexed, question, expected):
    library = Library(indexed({"farm.md": _SEASONS}), fake.Reader())
    assert library.ask(question).answer == expected
