"""A server on loopback whose readers and training need no TensorFlow."""

import contextlib
import re
import sys
import threading
import time
from pathlib import Path

import httpx

from mcmemnet.answers.fitted import Fitted
from mcmemnet.answers.span_answer import SpanAnswer
from mcmemnet.core.options import DataOptions
from mcmemnet.library.library import open_index
from mcmemnet.review.review import Review
from mcmemnet.server import listening
from mcmemnet.server.access import Access
from mcmemnet.server.app import app_of
from mcmemnet.server.service import FixedReader, Service
from mcmemnet.teaching.labels.store import Labels
from mcmemnet.teaching.readers import Base, Readers
from mcmemnet.teaching.teacher import Teacher
from mcmemnet.teaching.workdir import Workdir

TOKEN = "a-token-for-these-tests"
TRAIN = [sys.executable, "-S", str(Path(__file__).with_name("fake_train.py"))]


class FakeReader:
    """Answers with the first match of `pattern`, and is as sure as "sure 37" in the passage says.

    Attributes:
        batches: The size of each that it was given.
        gate: It waits while this is clear.
    """

    task = "span"
    fitted, identity = Fitted(), "fake"

    def __init__(self, pattern=r"\d{4}"):
        self.pattern, self.batches, self.gate = pattern, [], threading.Event()
        self.gate.set()

    def answer_all(self, questions):
        questions = list(questions)
        if questions and questions[0].passage.startswith("Ann met Bo"):  # It is being warmed up.
            return map(self._read, questions)
        self.batches += [len(questions)] * bool(questions)
        assert self.gate.wait(30)
        return map(self._read, questions)

    def _read(self, question):
        found, sure = (re.search(each, question.passage) for each in (self.pattern, r"sure (\d+)"))
        start, end = found.span() if found else (0, 0)
        answer, chance = question.passage[start:end], int(sure[1]) / 100 if sure else 0.9
        return SpanAnswer(
            answer=answer,
            start=start,
            end=end,
            confidence=chance,
            probabilities={answer: chance} if found else {},
            guesses=((start, end, chance),) if found else (),
            margin=8.0 if found else -8.0,
            evidence=question.passage if found else "",
            status="ok" if found else "no_answer",
            question=question,
            attention=(),
        )


def teacher(folder, reader=None, taught=None, base=None, train=TRAIN):
    """A taught reader also takes the "in" before the year."""
    reader, taught = reader or FakeReader(), taught or FakeReader(r"in \d{4}")
    labels = Labels(folder / "labels.jsonl")
    workdir = Workdir(labels.path, folder / "runs")
    readers = Readers(base or Base(None, "fake"), lambda run: taught if run else reader, workdir)
    return Teacher(labels, workdir, readers, train)


def service(folder, documents=None, labels=True, reader=None, review=False, **settings):
    """`documents` maps names to texts. `settings` are those of `teacher` and `Service`."""
    for name, text in (documents or {}).items():
        (folder / "docs" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "docs" / name).write_text(text, "utf-8")
    options = DataOptions(data_dir=folder / "cache")
    index = open_index(folder / "docs", options) if documents or review else None
    teaching = {
        name: settings.pop(name) for name in ("taught", "base", "train") if name in settings
    }
    if review:  # Its columns are learned from their words alone.
        settings["review"] = Review.of(index, folder / "cache", None, folder / "review.jsonl")
    if not labels:
        return Service(FixedReader("fake", reader or FakeReader()), index, **settings)
    return Service(teacher(folder, reader, **teaching), index, **settings)


@contextlib.contextmanager
def running(served, access=None):
    """Yields a client of a real server on loopback, whatever address `access` names.

    Without `access`, the client sends the token.
    """
    sent = {} if access else {"Authorization": f"Bearer {TOKEN}"}
    with listening.listen("127.0.0.1", 0) as listener, contextlib.closing(served):
        url = listening.url_of(listener)
        server = listening.server_of(app_of(served, access or Access(token=TOKEN)))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            with httpx.Client(base_url=url, timeout=120, trust_env=False, verify=False) as client:
                client.headers.update(sent)
                client.service = served
                yield client
        finally:
            server.should_exit = True
            thread.join()


def label(client, passage, answer=None, question="When?", **more):
    """Labels the first place of `answer`, or for None that there is no answer."""
    start = passage.index(answer) if answer else None
    selection = {"start": start, "end": start + len(answer)} if answer else {"no_answer": True}
    body = {"question": question, "passage": passage, **selection, **more}
    return client.post("/api/labels", json=body).raise_for_status().json()


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def taught(client):
    """Teaches, and returns the state when that has ended."""
    client.post("/api/teach").raise_for_status()
    until(lambda: client.get("/api/teach").json()["job"]["state"] != "running", 600)
    return client.get("/api/teach").json()
