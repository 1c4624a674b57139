import dataclasses
import json
import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import mcmemnet
from mcmemnet.core.document import Unread
from mcmemnet.core.errors import UserError
from mcmemnet.library import ranking, terminal
from mcmemnet.library.asking import answers_from
from mcmemnet.library.library import Library
from tests.library import fake

_WHO = "Who bought the old mill?"
_OTHERS = {f"barn{number}.txt": f"Barn {number} is old and holds hay." for number in range(30)}


@pytest.fixture
def library(indexed):
    def opened(texts, **settings):
        return Library(indexed(_OTHERS | texts), fake.Reader(**settings))

    return opened


def test_an_answer_says_where_it_stands(library):
    opened = library({"deeds/a.md": "# Café\n\nIt rained. «Ivo» bought the old mill. It is oak."})
    answer = opened.ask(_WHO)
    assert (answer.answer, answer.status, answer.document) == ("Ivo", "ok", "deeds/a.md")
    assert (answer.evidence, answer.nearest) == ("«Ivo» bought the old mill.", ())
    line = json.loads(json.dumps(answer.to_dict()))
    assert line["passage"][line["start"] : line["end"]] == "Ivo"
    assert (line["headings"], line["probabilities"]) == (["Café"], {"Ivo": answer.confidence})
    assert "page" not in line
    assert len(opened.reader.read) == 1


def test_the_reader_is_told_the_words_that_only_a_name_or_heading_has(library):
    text = "It was written by «Ivo»."
    opened = library({"quill/notes/README": text, "sort/README": text, "kiln/README": "Soon."})
    answer = opened.ask("Who wrote Quill?")
    assert (answer.answer, answer.document) == ("Ivo", "quill/notes/README")
    assert opened.reader.read[0] == f"Quill\n\n{text}"
    assert opened.ask("Where is the kiln?").found == ()  # Its guess was the "k" of "kiln".


def test_it_reads_on_while_unsure_and_three_passages_at_most(library):
    opened = library({"a.txt": "Who bought the old mill?", "b.txt": "«Ivo» bought the old mill."})
    assert opened.ask(_WHO).answer == "Ivo"
    assert opened.reader.read == ["Who bought the old mill?", "«Ivo» bought the old mill."]
    opened.reader.read.clear()
    assert opened.ask("What holds hay?").status == "no_answer"
    assert len(opened.reader.read) == 3


def test_a_sure_reader_does_not_outvote_a_much_better_match(library):
    texts = {"a.txt": "«Ivo» bought the old mill. ~4", "b.txt": "«Mara» bought a hat. ~17"}
    assert library(texts).ask(_WHO).answer == "Ivo"


def test_one_answer_from_several_places_has_them_all_and_a_copy_is_read_once(library):
    texts = {
        "a.txt": "«The Lind Trust» bought the old mill.",
        "copy.txt": "«The Lind Trust» bought the old mill.",
        "other.txt": "In May «lind trust,» bought the old mill, and then it sold some hay.",
    }
    opened = library(texts)
    answer = opened.ask(_WHO)
    assert [source.passage.document for source in answer.sources] == list(texts)
    assert (answer.others, len(opened.reader.read)) == ((), 2)
    assert answer.confidence > 0.75


def test_more_or_less_of_one_sentence_is_one_answer(library):
    texts = {
        "a.txt": "Ask me. «old Kask» bought the old mill.",
        "b.txt": "Be calm. «old Kask» bought the old mill.",
    }
    opened = library(texts)
    honest = opened.reader._answer

    def shorter_in_b(question):
        read = honest(question)
        cut = question.passage.startswith("B")
        return dataclasses.replace(read, guesses=((read.start + 4 * cut, read.end, 0.8),))

    opened.reader._answer = shorter_in_b
    answer = opened.ask(_WHO)
    assert {source.text for source in answer.sources} == {"old Kask", "Kask"}
    assert answer.others == ()


@pytest.mark.parametrize("pair", [("1.5", "15"), ("-5", "5"), ("C++", "C"), ("Ivo", "not Ivo")])
def test_documents_that_disagree_share_the_confidence(library, pair):
    first, second = pair
    texts = {
        "a.txt": f"«{first}» bought the old mill. ~17",
        "b.txt": f"«{second}» bought the old mill. ~14",
    }
    answer = library(texts).ask(_WHO)
    assert [found.answer for found in answer.found] == [first, second]
    odds = answer.confidence / answer.others[0].confidence
    shorter = math.log(len(first.split()) / len(second.split()))
    logit = ranking.RANK.margin * 3 + ranking.RANK.length * shorter
    assert odds == pytest.approx(math.exp(logit), abs=0.05)
    assert answer.confidence < 0.5 and answer.confidence + answer.others[0].confidence > 0.4


def test_the_confidence_is_the_logistic_model_and_never_above_a_trained_readers(library):
    texts = {"a.txt": "«The late Sir Ivo Kask of Hull» bought the old mill."}
    logit = np.dot([np.log(0.8 / 0.2), 1, 1, 0, np.log(7 / 4), 1], ranking.TRUST)
    assert library(texts).ask(_WHO).confidence == pytest.approx(1 / (1 + np.exp(-logit)), abs=0.02)
    assert library(texts, span_weights=[1, 1, 0, 0]).ask(_WHO).confidence == pytest.approx(0.8)


@pytest.mark.parametrize(
    ("question", "is_doubted"),
    [
        ("How much flood cover does the mill have?", True),
        ("How much fire cover does the mill have?", False),
        ("How much cover does the mill have?", False),
        ("How much insurance cover does the mill have?", False),
    ],
)
def test_the_figure_of_a_neighbouring_thing_is_doubted(library, question, is_doubted):
    text = "This is about insurance. The mill has fire cover of «£5,000»."
    (found,) = library({"a.txt": text}).ask(question).found
    assert found.answer == "£5,000" and (found.confidence < 0.7) == is_doubted


class _Rescorer:
    """It likes what speaks of a deed."""

    def __init__(self):
        self.judged = []

    def relevances(self, question, passages):
        self.judged += passages
        return [8.0 if "deed" in passage else -8.0 for passage in passages]


def test_the_rescorer_chooses_among_the_ten_closest_passages(library):
    texts = {f"{n:02}.txt": f"«Ivo{n}» bought the old mill, they say." for n in range(20)}
    opened = library(texts | {"05.txt": "«Mara» bought the old mill, by deed."})
    assert opened.ask(_WHO).answer == "Ivo0"
    opened.reader.rescorer, opened.reader.read = _Rescorer(), []
    assert opened.ask(_WHO).answer == "Mara"
    assert len(opened.reader.rescorer.judged) <= 10 + len(opened.reader.read)
    assert "Mara" in opened.reader.read[0]


def test_the_rescorer_sees_only_a_long_passages_best_sentences(library):
    opened = library({"a.txt": "The rain fell all day. " * 25 + "«Ivo» bought the old mill."})
    opened.reader.rescorer = _Rescorer()
    opened.ask(_WHO)
    (judged,) = opened.reader.rescorer.judged
    assert judged.endswith("bought the old mill.")
    assert len(judged) <= 400


def test_a_refused_guess_is_never_likely(library):
    answer = library({"a.txt": "«Ivo» bought the old mill. ~-16"}).ask(_WHO)
    assert (answer.status, answer.others[0].confidence <= 0.5) == ("no_answer", True)


def test_a_passage_that_the_rescorer_finds_beside_the_point_needs_a_surer_reader(library):
    opened = library({"a.txt": "«Ivo» bought a mill. ~-3"})
    assert opened.ask(_WHO).status == "ok"
    opened.reader.rescorer = _Rescorer()
    assert opened.ask(_WHO).status == "no_answer"


def test_a_passage_that_would_not_answer_is_no_source(library):
    texts = {"a.txt": "«Ivo» bought the old mill.", "b.txt": "«Ivo» bought the old mill? ~-40"}
    opened = library(texts)
    assert [source.passage.document for source in opened.ask(_WHO).sources] == ["a.txt"]
    assert len(opened.reader.read) == 2


def test_the_same_margin_answers_from_a_close_passage_and_not_from_a_far_one(library):
    opened = library({"a.txt": "«Ivo» bought the old mill. ~2"})
    assert opened.ask(_WHO).status == "ok"
    far = opened.ask("Which zeppelin pilot bought the moon's rings?")
    assert (far.status, far.answer, far.sources, far.document) == ("no_answer", "", (), "")
    assert [passage.document for passage in far.nearest] == ["a.txt"]
    assert far.others[0].answer == "Ivo"


def test_a_question_that_shares_no_word_is_not_read(library):
    opened = library({})
    answer = opened.ask("Where is the comet?")
    assert (answer.status, answer.confidence, opened.reader.read) == ("no_answer", 0.95, [])


@pytest.mark.parametrize(
    ("settings", "question", "status"),
    [
        ({"always_answer": True}, "Where is Saturn?", "ok"),
        ({"always_answer": True}, "What holds hay?", "ok"),
        ({"least_margin": 40.0}, _WHO, "no_answer"),
        ({"least_confidence": 0.95}, _WHO, "low_confidence"),
        ({"min_confidence": 0.95}, _WHO, "low_confidence"),
        ({"min_confidence": 0.6}, _WHO, "ok"),
        ({}, " ", "no_blank"),
        ({}, "mill " * 100_000, "too_long"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_statuses(library, settings, question, status):
    answer = library({"a.txt": "«Ivo» bought the old mill."}, **settings).ask(question)
    assert (answer.status, bool(answer.answer)) == (status, status == "ok")
    assert bool(answer.reason) != (status == "ok")


def test_one_document_can_be_asked_alone(library):
    opened = library({"a.txt": "«Ivo» bought the old mill.", "b.txt": "«Mara» bought a mill."})
    asked = [mcmemnet.Question(passage="", question=_WHO)]
    (answer,) = answers_from(opened.index.snapshot, opened.reader, asked, "b.txt")
    assert [found.answer for found in answer.found] == ["Mara"]


def test_batches_and_threads_give_what_single_questions_give(library):
    opened = library({f"{n}.txt": f"Mill {n} was bought by «owner {n}»." for n in range(40)})
    questions = [f"Who bought mill {number}?" for number in range(40)]
    together = list(opened.ask_all(questions))
    assert [answer.answer for answer in together] == [f"owner {number}" for number in range(40)]
    with ThreadPoolExecutor(4) as pool:
        assert [each.found for each in pool.map(opened.ask, questions)] == [
            each.found for each in together
        ]


def test_refresh_takes_in_changes(folder, tmp_path):
    opened = Library.open(folder, fake.Reader(), data_dir=tmp_path / "cache")
    (folder / "a.txt").write_text("«Ivo» bought the old mill.", "utf-8")
    assert opened.ask(_WHO).status == "no_answer"
    opened.refresh()
    assert opened.ask(_WHO).answer == "Ivo"


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda opened: opened.ask([_WHO]), "one str"),
        (lambda opened: opened.ask_all(_WHO), "must be a list"),
        (lambda opened: list(opened.ask_all([_WHO, None])), r"questions\[1\]"),
        (lambda opened: Library.open("", opened.reader), "empty"),
        (lambda opened: Library.open(opened.index.root / "x", opened.reader), "no file or folder"),
        (lambda opened: Library.open(opened.index.root, "runs/mine"), "Reader.load"),
    ],
)
def test_mistakes_are_named(library, mistake, message):
    with pytest.raises(UserError, match=message):
        mistake(library({}))


def test_the_text_marks_the_answer_and_lets_no_document_drive_the_terminal(library):
    answer = library({"a\x1b[2J.md": "# Deeds\n\n«Ivo» bought the\u202e old mill."}).ask(_WHO)
    assert terminal.as_text(answer).splitlines() == [
        f"Question: {_WHO}",
        f"Answer:   Ivo ({answer.confidence:.0%})",
        "Evidence: «[[Ivo]]» bought the old mill.",
        'Source:   a [2J.md, under "Deeds"',
    ]
    assert "«\x1b[1mIvo\x1b[0m»" in terminal.as_text(answer, styled=True)


def test_the_text_counts_the_sources_that_it_does_not_name(library):
    answer = library({f"{n}.txt": "«Ivo» bought the old mill." for n in range(9)}).ask(_WHO)
    assert terminal.as_text(answer).endswith("Also in:  3.txt\nAlso in:  5 more places\n")


def test_unread_files_are_summed_up_by_reason(caplog):
    terminal.warn_of([Unread(f"{number}.pdf", "it is a scan") for number in range(5)])
    assert caplog.messages == [
        "Not read: 0.pdf, 1.pdf, 2.pdf and 2 more (it is a scan).",
        "5 files in all were not read. launch.ask --unread lists them.",
    ]


def test_a_refusal_shows_the_sentence_of_its_best_guess(library):
    opened = library({"a.txt": "The old mill is by the weir. Then «Ivo» had it. ~-20"})
    assert "a.txt: Then «Ivo» had it." in terminal.as_text(opened.ask(_WHO))
