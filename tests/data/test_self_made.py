import pytest

from mcmemnet.core.errors import UserError
from mcmemnet.core.question import Question
from mcmemnet.data.making.from_target import SelfMade
from mcmemnet.questions.dataset import Dataset

SENTENCES = [
    "@entity1 bought the old {} from @entity2 last spring .",
    "the {} had been run by @entity2 for many years .",
    "workers at the {} welcomed @entity1 with a party .",
]
NAMES = {"@entity1": "Ivo Kask", "@entity2": "Acme"}


class Target(Dataset):
    name, task, fingerprint, splits = "target", "cloze", "1", ("train", "test")

    def __init__(self, passages):
        self.passages = passages

    def questions(self, split, size=None):
        assert split == "train"
        for passage in self.passages[:size]:
            yield Question(passage=passage, question="secret", names=NAMES, category="secret")


def passage(thing):
    return " ".join(SENTENCES).format(thing, thing, thing)


def test_each_question_is_a_sentence_that_its_passage_lacks():
    renumbered = passage("mill").replace("@entity1", "@entity9")
    target = Target([passage("mill"), renumbered, passage("farm")])
    made = list(SelfMade(target, 2, (), 9).questions("train"))
    assert len(made) == len({question.id for question in made}) == 4
    for question in made:
        rest = [sentence.format("mill") for sentence in SENTENCES]
        rest.remove(question.question.replace("@placeholder", question.answer))
        assert question.passage == " ".join(rest)
        assert question.candidates == tuple(NAMES) and question.names == NAMES
        assert question.category == ""


def test_a_subset_draws_on_every_passage_and_repeats():
    data = SelfMade(Target([passage("mill"), passage("farm")]), None, (), 3)
    assert len(list(data.questions("train"))) == 6
    subset = list(data.questions("train", 2))
    assert sorted("mill" in question.passage for question in subset) == [False, True]
    assert subset == list(data.questions("train", 2))
    for split, size, message in [("train", 7, "at most 6"), ("test", None, "no test split")]:
        with pytest.raises(UserError, match=message):
            list(data.questions(split, size))


def test_the_fingerprint_covers_the_arguments():
    settings = [(None, (), 3), (1, (), 3), (None, ("a",), 3), (None, (), 4)]
    assert len({SelfMade(Target([]), *each).fingerprint for each in settings}) == 4


def test_nothing_to_blank_is_refused():
    with pytest.raises(UserError, match="could make no question"):
        list(SelfMade(Target([SENTENCES[0]]), None, (), 3).questions("train"))
