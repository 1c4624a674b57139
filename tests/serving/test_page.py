import pytest

from mcmemnet import Question
from mcmemnet.answers.span_answer import SpanAnswer
from mcmemnet.display import wording
from mcmemnet.display.page import page
from mcmemnet.display.passage import pieces, sections

MARKUP = '<script>document.title="ran"</script><img src=x> & {{ 7*7 }} </p></article><!--'
PASSAGE = f"{MARKUP} Иван Петров met <b>Bo</b> in 東京 🙂.\n\nمرحبا بالعالم"
CANDIDATES = ("Иван Петров", "<b>Bo</b>", "東京")
QUESTIONS = [
    Question(id=MARKUP, passage=PASSAGE, question=f"Who {MARKUP}", candidates=CANDIDATES, answer=a)
    for a in ("иван петров", "<b>Bo</b>", "")
] + [
    Question(passage="nobody came", question="Who came?", answer="Bo"),
    Question(
        passage="@entity1 met @entity12 .",
        question="@placeholder met @entity12",
        answer="@entity1",
        names={"@entity1": "<i>Ann</i> Lindqvist", "@entity12": "Bo"},
    ),
]

FILLER = "Nothing 🙂 of note happened on that day. " * 100
EVIDENCE = "Zoë opened the <i>mill</i> in 1987."
BOOK = f"It was built in 1902. {FILLER}{EVIDENCE} {FILLER}{EVIDENCE} {FILLER}"


def quotation(answer, /, **label):
    """A span reader's answer from the book's second `EVIDENCE`."""
    start = BOOK.rindex(answer) if answer else 0
    return SpanAnswer(
        question=Question(passage=BOOK, question="When?", **label),
        answer=answer,
        start=start,
        end=start + len(answer),
        confidence=0.7,
        probabilities={"1987": 0.7},
        evidence=EVIDENCE if answer else "",
        status="ok" if answer else "no_answer",
        attention=(),
    )


@pytest.fixture(scope="module")
def tab(plain, tmp_path_factory, open_in_browser):
    path = tmp_path_factory.mktemp("page") / "answers.html"
    with page(path, MARKUP) as add:
        for answer in plain.answer_all(QUESTIONS):
            add(answer)
    return open_in_browser(path)


@pytest.mark.slow
def test_markup_and_other_scripts_stay_text(tab):
    assert tab.title() == MARKUP
    assert tab.locator(".passage").first.text_content() == PASSAGE
    assert tab.locator("h2").first.text_content() == f"Who {MARKUP}"
    assert tab.locator(".expected").first.text_content() == "<b>Bo</b>"
    assert tab.locator("script, img, i, b:not(.outcome)").count() == 0
    assert tab.requested == [tab.url]


@pytest.mark.slow
def test_mentions_are_shaded_by_attention(tab):
    marks = tab.locator("article").first.locator("mark")
    assert tuple(marks.all_text_contents()) == CANDIDATES
    colours = marks.evaluate_all("all => all.map(m => getComputedStyle(m).backgroundColor)")
    assert colours == ["rgb(255, 205, 84)", "rgba(255, 205, 84, 0)", "rgba(255, 205, 84, 0)"]


@pytest.mark.slow
def test_real_names_are_shown(tab):
    card = tab.locator("article").last
    assert card.locator(".passage").text_content() == "<i>Ann</i> Lindqvist met Bo ."
    assert "@entity" not in card.text_content()


@pytest.mark.slow
def test_filters(tab):
    for label, shown in [("Mistakes (2)", [1, 3]), ("Unanswered (1)", [3]), ("All (5)", range(5))]:
        tab.get_by_label(label).check()
        cards = tab.locator("article").all()
        assert [number for number, card in enumerate(cards) if card.is_visible()] == list(shown)


@pytest.mark.slow
def test_a_long_passage_is_folded_around_a_span_answer(tmp_path, open_in_browser):
    with page(tmp_path / "answers.html", "Answers") as add:
        add(quotation("1987", answer="1902"))
    card = open_in_browser(tmp_path / "answers.html").locator("article")
    assert card.locator("mark.found:visible").all_text_contents() == ["1987"]
    assert card.locator("mark.label:visible").all_text_contents() == ["1902"]
    assert card.bounding_box()["height"] < 650
    assert card.inner_text().count(EVIDENCE) == 1
    card.locator("summary").first.click()
    assert card.inner_text().count(EVIDENCE) == 2


@pytest.mark.parametrize(
    ("answer", "in_view"),
    [
        (quotation("1987"), [False, True, False]),
        (quotation("1987", answer="in 1987"), [False, True, False]),
        (quotation("1987", answer="not in the book"), [False, True, False]),
        (quotation("1987", answer="1902"), [True, False, True, False]),
        (quotation(""), [True, False]),
    ],
)
def test_folding_keeps_the_whole_passage_and_cuts_no_word(answer, in_view):
    parts = sections(answer)
    texts = ["".join(piece.text for piece in part.pieces) for part in parts]
    assert [not part.folded for part in parts] == in_view
    assert "".join(texts) == BOOK
    assert all(text.endswith(" ") for text in texts)


def test_overlapping_memories_add_up(choice):
    answer = choice.answer("a b c", "Which?", ["x", "y"])
    cut = pieces(answer)
    assert [piece.text for piece in cut] == ["a ", "b", " ", "c"]
    assert [piece.attention for piece in cut] == pytest.approx([1 / 3, 2 / 3, 1 / 3, 2 / 3])


def test_an_interrupted_page_leaves_the_old_one(plain, tmp_path):
    path = tmp_path / "answers.html"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), page(path, "Answers") as add:
        add(plain.answer("Then Bo came.", "Who came?"))
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_text_for_a_terminal_has_no_control_characters(plain):
    text = wording.as_text(plain.answer("Then Bo\x1b[2J came.", "Who came?", ["Bo"]))
    assert "Answer:   Bo (100%)\nEvidence: Then Bo [2J came.\n" in text
