import pytest

import mcmemnet

PEOPLE = [
    {"a": "Una Brask", "b": "Pia Nord", "place": "Bergen"},
    {"a": "Ole Vey", "b": "Kai Lund", "place": "Porto"},
]
CASES = [
    ("{a} moved to {place}.", "Where did {a} move?", "place"),
    ("{a} teaches in {place}.", "Which city does {a} teach in?", "place"),
    ("{a} married {b}.", "Whom did {a} marry?", "b"),
    ("{a} married {b}.", "Who married {b}?", "a"),
    ("{a} was trained by {b}.", "Who was {a} trained by?", "b"),
    ("{a} bought a car from {b}.", "From whom did {a} buy a car?", "b"),
]


@pytest.fixture(scope="module")
def reader(corpora, tmp_path_factory):
    folder, news = tmp_path_factory.mktemp("match"), str(corpora / "news-cloze" / "cnn.tgz")
    small = {"target_size": 2000, "epochs": 3, "download": False}
    mcmemnet.train(mcmemnet.Config(model="match", target=news, workdir=folder, **small))
    return mcmemnet.Reader.load(folder)


def test_a_reader_of_long_news_answers_ordinary_questions_about_short_passages(reader):
    right = [
        reader.answer(" ".join(map(told.format_map, PEOPLE)), asked.format_map(one)).answer
        == one[wanted]
        for told, asked, wanted in CASES
        for one in PEOPLE
    ]
    assert sum(right) >= len(right) - 1


@pytest.mark.parametrize("aside", ["", ", a nurse,", " (aged 40)"])
def test_the_first_name_does_not_win_for_being_first(reader, aside):
    passage = f"Una Brask sold the orchard. Ole Vey{aside} painted the fence."
    assert reader.answer(passage, "Who painted the fence?").answer == "Ole Vey"
