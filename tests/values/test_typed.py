"""Values as people type them, and as documents write them."""

import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcmemnet.values import mentions, typed

DATES = {
    "3/20/18": "2018-03-20",
    "20.03.2018": "2018-03-20",
    "2018-03-20 00:00:00": "2018-03-20",
    "20-Mar-18": "2018-03-20",
    "20MAR2018": "2018-03-20",
    "Tuesday, March 20th, 2018": "2018-03-20",
    "20th day of March, 2018": "2018-03-20",
    "the twenty-first day of Sept. 1999": "1999-09-21",
    "03/04/2019": "2019-03-04|2019-04-03",
    "04/04/2019": "2019-04-04",
    "30 February 2019": "",
    "March 2018": "",
    "1.1": "",
    "3.1.12": "",
    "before 3/20/18": "",
}
NUMBERS = {
    "$1,250.00": "1250",
    "(1,250)": "-1250|-1.25",
    "$(1,250.50)": "-1250.5",
    "1.250,50": "1250.5",
    "1 250,50 €": "1250.5",
    "1 250": "1250",
    "CHF 1'250.50": "1250.5",
    "12,34,567.00": "1234567",
    "$2.5 million": "2500000",
    "£3m": "3000000",
    "85k": "85000",
    "−$7.10": "-7.1",
    "7.10-": "-7.1",
    "12.5%": "12.5",
    "0.125": "0.125",
    "two hundred and five": "205",
    "three (3)": "3",
    "1.2.3": "",
    "A12": "",
    "00501": "",
    "12 Elm Road": "",
    "3-4": "",
}
DURATIONS = {
    "three (3) years": "3 years",
    "one-year": "1 year",
    "18 mos": "18 months",
    "one hundred and eighty (180) calendar days": "180 days",
    "10 working days": "10 business days",
    "2 years and 6 months": "2 years 6 months",
    "month-to-month": "1 month",
    "1.5 yrs": "1.5 years",
    "3": "",
    "many years": "",
}


@pytest.mark.parametrize(
    "kind, cases", [("date", DATES), ("number", NUMBERS), ("duration", DURATIONS)]
)
def test_a_typed_cell_is_normalised_or_refused(kind, cases):
    assert {cell: "|".join(typed.readings(kind, cell)) for cell in cases} == cases


@pytest.mark.parametrize(
    "kind, text, expected",
    [
        ("date", "Page 3 May 20, 2018, under 4.1.2", {"May 20, 2018": "2018-05-20"}),
        ("date", "05 MAR 2018 18:24 or 12 May 10:30", {"05 MAR 2018": "2018-03-05"}),
        ("number", "Net loss  (1,250.00)\n", {"(1,250.00)": "-1250"}),
        ("number", "Ten Dollars ($10.00)\n", {"Ten Dollars": "10", "$10.00": "10"}),
        ("number", "the fee ($40) is for 5-7", {"$40": "40", "5": "5", "7": "7"}),
        ("number", "Bolts 2 150.00 RM300.00", {"2": "2", "150.00": "150", "RM300.00": "300"}),
        ("duration", "two (2) successive six (6) month terms", {"six (6) month": "6 months"}),
    ],
)
def test_values_are_found_in_text_with_their_quotes(kind, text, expected):
    found = typed.FINDERS[kind](text)
    assert {text[one.start : one.end]: one.values[0] for one in found} == expected


def test_only_dates_that_read_one_way_vote_for_an_order():
    found = typed.FINDERS["date"]("20/03/2018, 21/03/2018, 03/22/2018, 01/02/2018, 1 May 2018")
    assert mentions.votes(one.readings for one in found) == (1, 2)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.dates(datetime.date(1950, 1, 1), datetime.date(2049, 12, 31)))
def test_any_date_is_among_the_readings_of_its_spellings(date):
    for layout in ("%d/%m/%y", "%m-%d-%Y", "%Y/%m/%d", "%B %d, %Y", "%d %b %Y"):
        assert date.isoformat() in typed.readings("date", date.strftime(layout))
