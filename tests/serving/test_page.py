import pytest

from mcmemnet import Question
from mcmemnet.answering import display
from mcmemnet.serving.page import page, pieces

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
    assert colours == ["rgb(255, 170, 0)", "rgba(255, 170, 0, 0)", "rgba(255, 170, 0, 0)"]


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
    text = display.as_text(plain.answer("Then Bo\x1b[2J came.", "Who came?", ["Bo"]))
    assert "Answer:   Bo (100%)\nEvidence: Then Bo [2J came.\n" in text
