"""The span reader as users meet it: in 8 bits, converted once, and without TensorFlow."""

import json
import logging
import shutil
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file

from benchmarks._odd_text import odd_questions
from mcmemnet import Reader, UserError
from mcmemnet.answers.reader import ReadsSpans
from mcmemnet.reading import encoder as runtime
from mcmemnet.reading.conversion import cache, onnx_graph
from tests import tiny_encoder

RUN = Path(__file__).parents[1] / "stored" / "format_2" / "span"
ASKED = "Ivo Kask bought the mill in 1987. It grinds rye.", "When was it bought?"
COMMANDS = """
import json, runpy, sys
for line in json.loads(sys.argv[1]):
    sys.argv = line
    runpy.run_module(f"launch.{line[0]}", run_name="__main__")
    print(json.dumps({"modules": list(sys.modules)}))
"""


@pytest.fixture
def encoder(tmp_path, monkeypatch):
    monkeypatch.setenv("TFDS_DATA_DIR", str(tmp_path / "data"))
    return tiny_encoder.write_lively(tmp_path / "encoder", layers=1, length=512)


def converted(tmp_path):
    return [path for path in (tmp_path / "data" / "mcmemnet_readers").iterdir() if path.is_dir()]


def test_8_bits_are_near_float32(encoder):
    (_, exact), (places, rough) = (
        Reader.pretrained(encoder, float32=each).token_logits(*ASKED) for each in (True, False)
    )
    assert [ASKED[0][start:end] for start, end in places[:2]] == ["Ivo", "Kask"]
    assert 0 < np.abs(exact - rough).max() < 0.1 * exact.std()


def test_an_answer_depends_neither_on_its_neighbours_nor_on_the_threads(encoder, monkeypatch):
    questions, answers = odd_questions(12), []
    for threads, order in (("1", 1), ("2", -1)):
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        assert runtime.thread_count() == int(threads)
        reader = Reader.pretrained(encoder)
        answers.append(list(reader.answer_all(questions[::order]))[::order])
    assert answers[0] == answers[1] == [next(reader.answer_all([each])) for each in questions]


def test_it_is_converted_once_in_private_wherever_it_lies(encoder, tmp_path, caplog):
    caplog.set_level(logging.INFO, "mcmemnet")
    copies = [encoder, encoder, shutil.copytree(encoder, tmp_path / "copy")]
    with ThreadPoolExecutor(len(copies)) as pool:
        readers = list(pool.map(Reader.pretrained, copies))
    assert caplog.text.count("to answer in 8 bits") == 1
    assert len({reader.identity for reader in readers}) == 1
    assert isinstance(readers[0], Reader) and isinstance(readers[0], ReadsSpans)
    [folder] = converted(tmp_path)
    assert stat.S_IMODE(folder.parent.stat().st_mode) == 0o700


def test_other_weights_or_settings_make_another_reader(encoder, monkeypatch):
    monkeypatch.setattr(cache, "_QUICKLY_HASHED_BYTES", 0)  # As for a real encoder.
    settings = {}, {"always_answer": True}, {"min_confidence": 0.5}, {"float32": True}
    readers = [Reader.pretrained(encoder, **each) for each in settings]
    tiny_encoder.write(encoder, "roberta", answer_head=True, length=512)
    readers.append(Reader.pretrained(encoder))
    assert len({reader.identity for reader in readers}) == len(readers)
    assert readers[-1].answer(*ASKED).margin != readers[0].answer(*ASKED).margin


def test_a_conversion_that_stops_leaves_nothing(encoder, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(onnx_graph.Graph, "finish", interrupt)
    with pytest.raises(KeyboardInterrupt):
        Reader.pretrained(encoder)
    assert converted(tmp_path) == []


@pytest.mark.parametrize("name", [cache.GRAPH, cache.VOCABULARY, cache.SETTINGS])
def test_a_damaged_conversion_is_made_again(encoder, tmp_path, name):
    before = Reader.pretrained(encoder).answer(*ASKED)
    (converted(tmp_path)[0] / name).write_text("cut")
    assert Reader.pretrained(encoder).answer(*ASKED) == before


def test_it_answers_where_no_cache_can_be_made(encoder, tmp_path, caplog):
    (tmp_path / "data").write_text("a file")
    assert Reader.pretrained(encoder).answer(*ASKED).guesses
    assert "can't be written" in caplog.text


def test_a_words_vector_is_the_mean_of_its_pieces(encoder):
    table = load_file(encoder / "model.safetensors")["roberta.embeddings.word_embeddings.weight"]
    met, bo = ([tiny_encoder.BYTE_PIECES.index(p) for p in w] for w in (["Ġmet"], ["ĠB", "o"]))
    vectors = Reader.pretrained(encoder).word_vectors(["met", "Bo"])
    np.testing.assert_allclose(vectors, [table[met].mean(0), table[bo].mean(0)])


def test_only_the_last_readers_are_kept(encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "KEPT", 1)
    first = Reader.pretrained(encoder)
    (mine := converted(tmp_path)[0].with_name("notes")).mkdir()
    Reader.load(RUN)
    assert len(converted(tmp_path)) == 2 and mine.is_dir()
    assert first.answer(*ASKED).guesses


def test_a_damaged_run_is_a_users_error(encoder, tmp_path):
    model = shutil.copytree(RUN, tmp_path / "run") / "model.keras"
    whole = model.read_bytes()
    for damaged in (whole[:-100], whole[:5000] + b"damage" + whole[5006:]):
        model.write_bytes(damaged)
        with pytest.raises(UserError, match="is damaged"):
            Reader.load(model.parent)


@pytest.mark.slow
def test_the_commands_import_no_tensorflow_and_one_question_little_else(encoder, tmp_path):
    (tmp_path / "papers").mkdir()
    (tmp_path / "papers" / "mill.txt").write_text(ASKED[0])
    (tmp_path / "q.csv").write_text(f"passage,question,answer\n{','.join(ASKED)},1987\n")
    pretrained, taught, question = f"--encoder={encoder}", f"--model_dir={RUN}", "--question=Who?"
    commands = [
        ["ask", pretrained, "--documents=papers", question],
        ["predict", taught, f"--passage={ASKED[0]}", question],
        ["predict", pretrained, "--input=q.csv", "--html=answers.html", "--float32"],
        ["evaluate", taught, "--data=q.csv", "--split=all"],
        ["evaluate", pretrained, "--data=q.csv", "--documents=papers"],
        ["ask", taught, "--documents=papers", question, "--each", "--output=table.csv"],
    ]

    def run(commands):
        lines = json.dumps([[*command, "--nodownload"] for command in commands])
        done = subprocess.run(
            [sys.executable, "-c", COMMANDS, lines], cwd=tmp_path, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        printed = map(json.loads, done.stdout.splitlines())
        return [set(line["modules"]) for line in printed if "modules" in line], done.stderr

    imported, stderr = run(commands)
    assert stderr.count("Converted") == 3
    training = {"mcmemnet.ragged", "mcmemnet.layers", "mcmemnet.batching", "mcmemnet.training"}
    assert not {"tensorflow", "keras", "tensorflow_datasets", *training} & imported[-1]
    imported, stderr = run(commands[:2])
    assert not {"pandas", "scipy.special", "matplotlib", "onnx", "h5py"} & imported[-1]
    assert stderr == ""
