import pytest

from mcmemnet import Question
from mcmemnet.search.passages import Passage
from mcmemnet.teaching.given import likeliest_place

RECEIPT = """Mill Shop, 4 Weir Road
Oslo. On 16/02/2018, one brush at 2.10 and 1 saw at 1,250.50, for three (3) years.
Total: 2.10"""


@pytest.mark.parametrize(
    ("answer", "before", "words"),
    [
        ("2.10", "Total: ", "2.10"),
        ("1250.5", "at ", "1,250.50"),
        ("2018-02-16", "On ", "16/02/2018"),
        ("3 years", "for ", "three (3) years"),
        ("4 weir road, Oslo", "Shop, ", "4 Weir Road\nOslo"),
        ("250", None, None),
        ("2018-02-17", None, None),
        ("-", None, None),
    ],
)
def test_a_cells_answer_is_found_as_the_document_writes_it(answer, before, words):
    asked = Question(passage="", question="What is the total?", answer=answer)
    found = likeliest_place(asked, [Passage("a.txt", None, (), 0, RECEIPT)])
    if words:
        start, end = found[1]
        assert RECEIPT[start:end] == words and RECEIPT[:start].endswith(before)
    else:
        assert found is None
