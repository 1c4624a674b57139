"""Labels teach a folder's search."""

from mcmemnet import Library
from mcmemnet.run_files import search_lessons
from mcmemnet.run_files.search_lessons import Lesson
from mcmemnet.teaching.labels.store import Draft
from tests.server import fakes

ASKED = "When do I collect the keys and move in?"
DECOY = "Goats may not move about the yard, by a rule of 1950."


def library(folder, texts, lessons):
    (folder / "docs").mkdir(exist_ok=True)
    for name, text in texts.items():
        (folder / "docs" / name).write_text(text)
    reader = fakes.FakeReader()
    reader.lessons, reader.fitted = tuple(lessons), reader.fitted.overruled(True, 0)
    return Library.open(folder / "docs", reader, data_dir=folder / "cache")


def test_words_that_answered_a_question_in_two_documents_find_it_in_a_third(tmp_path):
    texts = {"rules.txt": DECOY, "lease.txt": "The tenancy commences at noon on the first of 2031."}
    texts |= {f"{number}.txt": "Nobody came." for number in range(20)}
    lessons = [Lesson(ASKED, name, "The tenancy commences at noon.") for name in "ab"]
    reworded = "When can we move in and collect keys?"
    assert library(tmp_path, texts, ()).ask(reworded).answer == "1950"
    assert library(tmp_path, texts, lessons).ask(reworded).answer == "2031"
    assert library(tmp_path, texts, lessons).ask(reworded, "rules.txt").answer == "1950"
    # One document's words serve only the very question.
    assert library(tmp_path, texts, lessons[:1]).ask(reworded).answer == "1950"
    assert library(tmp_path, texts, lessons[:1]).ask(ASKED).answer == "2031"


def test_a_run_keeps_the_answering_sentences_of_the_labels_that_name_a_document(tmp_path):
    teacher = fakes.teacher(tmp_path)
    teacher.labels.put_new(
        Draft(f"Mill {number} burned. It opened in 1987.", "When?", {"answer": "1987"}, notes)
        for number, notes in enumerate([{"document": "a.txt"}, *[{}] * 19])
    )
    lessons = search_lessons.read(teacher.teach().folder)
    assert lessons == (Lesson("When?", "a.txt", "It opened in 1987."),)
