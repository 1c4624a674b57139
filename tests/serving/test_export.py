import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory, text_format
from tensorflow.core.protobuf import saved_model_pb2

from launch import _command, predict
from launch import export as export_command
from mcmemnet import Question, UserError
from mcmemnet.answers.reader import BaseReader
from mcmemnet.core import limits
from mcmemnet.export import warmup
from mcmemnet.export.saved_model import export
from mcmemnet.files import writing
from mcmemnet.questions import own
from mcmemnet.runs.trained import Trained

pytestmark = pytest.mark.slow
MODELS = ("self_supervised", "end_to_end", "match", "reread", "choice", "plain")
GOOD = [
    (
        "Ivo Kask rented the pier. Mia Łuk painted the pier. Kask met 東京 analysts.",
        "___ rented the pier",
        ["Ivo Kask", "東京", "Nobody", "Mia Łuk"],
    ),
    ("@entity4 shut the mill . @entity1 opened it .", "Who opened it?", ["@entity1", "@entity4"]),
]
BAD = [
    ("no_candidate", ("", "", [])),
    ("no_candidate", ("Ivo came.", "Who came?", [])),
    ("no_candidate", ("Ivo came.", "Who came?", ["Mia", " "])),
    ("no_candidate", (b"\xff\xfe", b"\xc3", [b"\0"])),
    ("no_blank", ("Ivo came.", "", ["Ivo"])),
    ("too_long", ("Ivo " * limits.PASSAGE_BYTES, "Who came?", ["Ivo"])),
    ("too_long", ("Ivo came.", "Who came?", [str(n) for n in range(limits.CANDIDATES + 1)])),
    ("ok", (b"\xff\xfe. Ivo\xe2\x82 came\0.", b"Who \xff came?", [b"Ivo", b"\xc3"])),
]


def request(rows, pad=lambda candidates: ""):
    def spelt(text):
        return tf.compat.as_bytes(text).decode("latin-1")

    width = max(len(row[2]) for row in rows)
    return {
        "passage": [spelt(row[0]) for row in rows],
        "question": [spelt(row[1]) for row in rows],
        "candidates": [[*map(spelt, c + [pad(c)] * (width - len(c)))] for *_, c in rows],
    }


REQUESTS = {
    "good": request(GOOD),
    "empty first": request([(p, q, ["", *c]) for p, q, c in GOOD]),
    "mixed": request([row for _, row in BAD] + GOOD),
    "all bad": request([row for _, row in BAD[:-1]]),
    # With pad_variable_length_inputs, the server pads a request with its own first value.
    "server's padding": request([BAD[-2][1], *GOOD], pad=lambda candidates: candidates[0]),
    **{f"bad {number}": request([row]) for number, (_, row) in enumerate(BAD)},
}


@pytest.fixture(scope="module")
def exports(folder_of, tmp_path_factory):
    base = tmp_path_factory.mktemp("exports")
    return {model: export(Trained.load(folder_of(model)), base / model) for model in MODELS}


@pytest.fixture(scope="module")
def served(exports):
    """Each model's outputs for each of REQUESTS, from one fresh process."""
    job = {"folders": list(map(str, exports.values())), "requests": list(REQUESTS.values())}
    done = subprocess.run(
        [sys.executable, Path(__file__).with_name("serve_alone.py")],
        input=json.dumps(job),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr[-3000:]
    outputs = [dict(zip(REQUESTS, each, strict=True)) for each in json.loads(done.stdout)]
    return dict(zip(MODELS, outputs, strict=True))


@pytest.mark.parametrize("model", MODELS)
def test_predict_reader_and_saved_model_agree(
    model, served, folder_of, tmp_path, capsys, monkeypatch
):
    readers, answer_all = [], BaseReader.answer_all

    def remembered(reader, questions):  # A second reader would only be traced again.
        readers.append(reader)
        return answer_all(reader, questions)

    monkeypatch.setattr(BaseReader, "answer_all", remembered)
    path = tmp_path / "questions.jsonl"
    questions = [Question(passage=p, question=q, candidates=tuple(c)) for p, q, c in GOOD]
    path.write_text("".join(map(own.to_line, questions)), "utf-8")
    _command.run(
        predict.main, predict.Flags, [f"--model_dir={folder_of(model)}", f"--input={path}"]
    )
    printed = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    [reader], saved = readers, served[model]["good"]
    assert set(saved) == {"answer", "probabilities", "evidence", "status"}
    assert saved["status"] == ["ok", "ok"]
    for row, asked in enumerate(GOOD):
        for got in (printed[row], reader.answer(*asked).to_dict()):
            for name in ("answer", "evidence", "status"):
                assert got[name] == saved[name][row]
            wanted = saved["probabilities"][row][: len(asked[2])]
            assert list(got["probabilities"].values()) == pytest.approx(wanted, abs=1e-5)


@pytest.mark.parametrize("model", MODELS)
def test_bad_rows_and_padding_disturb_nothing(model, served):
    got, statuses = served[model], [status for status, _ in BAD]
    if model == "choice":  # It needs no blank, and no mention of a candidate.
        statuses[2] = statuses[4] = "ok"
    assert got["mixed"]["status"][: len(BAD)] == statuses
    assert got["all bad"]["status"] == statuses[:-1]
    assert [got[f"bad {number}"]["status"][0] for number in range(len(BAD))] == statuses
    for row in np.flatnonzero(np.array(statuses) != "ok"):
        assert got["all bad"]["answer"][row] == got["all bad"]["evidence"][row] == ""
        assert not any(got["all bad"]["probabilities"][row])
    assert got["bad 0"]["probabilities"] == [[]]
    for batch in (got["mixed"], got["server's padding"]):
        for name in ("answer", "evidence", "status"):
            assert batch[name][-2:] == got["good"][name]
        shares = np.array(batch["probabilities"])[-2:]
        assert shares[:, :4] == pytest.approx(np.array(got["good"]["probabilities"]), abs=1e-5)
        assert not shares[:, 4:].any()


@pytest.mark.parametrize("model", MODELS)
def test_an_empty_first_candidate_only_moves_the_columns(model, served):
    """The manual advises it, so that the server pads a request of several rows with ""."""
    got, good = served[model]["empty first"], served[model]["good"]
    assert got["answer"] == good["answer"]
    shifted = np.pad(good["probabilities"], [(0, 0), (1, 0)])
    assert np.array(got["probabilities"]) == pytest.approx(shifted, abs=1e-5)


@pytest.mark.parametrize("model", MODELS[:-1])
def test_it_holds_only_what_serving_needs(model, exports, folder_of):
    saved = saved_model_pb2.SavedModel.FromString((exports[model] / "saved_model.pb").read_bytes())
    [meta] = saved.meta_graphs
    assert meta.meta_info_def.tags == ["serve"]
    functions = meta.graph_def.library.function
    ops = {node.op for function in functions for node in function.node_def}
    assert "StaticRegexReplace" in ops
    assert not [op for op in ops if "PyFunc" in op or ">" in op or "Random" in op]
    stored = tf.train.list_variables(str(exports[model] / "variables/variables"))
    weights = Trained.load(folder_of(model)).model.weights
    assert (
        0
        < sum(np.prod(shape) for _, shape in stored if shape)
        <= sum(np.prod(weight.shape) for weight in weights)
    )


def prediction_log():
    """The fields of TF Serving's messages that a warm-up uses, for protobuf's own parser."""
    fields = {
        "ModelSpec": 'field {name: "name" number: 1 type: TYPE_STRING}',
        "Entry": 'field {name: "key" number: 1 type: TYPE_STRING}'
        'field {name: "value" number: 2 type_name: ".tensorflow.TensorProto"}',
        "PredictRequest": 'field {name: "model_spec" number: 1 type_name: "ModelSpec"}'
        'field {name: "inputs" number: 2 type_name: "Entry" label: LABEL_REPEATED}',
        "PredictLog": 'field {name: "request" number: 1 type_name: "PredictRequest"}',
        "PredictionLog": 'field {name: "predict_log" number: 6 type_name: "PredictLog"}',
    }
    text = 'name: "warm.proto" package: "warm" dependency: "tensorflow/core/framework/tensor.proto"'
    text += "".join(f' message_type {{name: "{name}" {body}}}' for name, body in fields.items())
    described = text_format.Parse(text, descriptor_pb2.FileDescriptorProto())
    file = descriptor_pool.Default().AddSerializedFile(described.SerializeToString())
    return message_factory.GetMessageClass(file.message_types_by_name["PredictionLog"])


def test_the_command_adds_a_version_with_its_settings_and_a_warm_up(plain_folder, tmp_path, capsys):
    for name in ("9", "10", "2024-notes"):
        (tmp_path / name).mkdir()
    flags = [f"--model_dir={plain_folder}", f"--export_dir={tmp_path}"]
    flags += ["--min_confidence=0.9", "--reread_below=0"]
    _command.run(export_command.main, export_command.Flags, flags)
    assert json.loads(capsys.readouterr().out) == {"saved_model": f"{tmp_path}/11", "version": 11}
    [record] = tf.data.TFRecordDataset(f"{tmp_path}/11/assets.extra/tf_serving_warmup_requests")
    inputs = prediction_log().FromString(record.numpy()).predict_log.request.inputs
    loaded = tf.saved_model.load(tmp_path / "11")
    got = loaded.signatures["serving_default"](
        **{entry.key: tf.constant(tf.make_ndarray(entry.value)) for entry in inputs}
    )
    assert got["status"].numpy().tolist() == [b"low_confidence"]
    assert got["probabilities"].numpy()[0] == pytest.approx([1 / 3] * 3)


def test_a_failed_export_leaves_no_version(plain_folder, tmp_path, monkeypatch):
    def full_disk(version, example):
        assert (version / "saved_model.pb").exists() and not version.name.isdecimal()
        raise tf.errors.ResourceExhaustedError(None, None, "No space left on device")

    monkeypatch.setattr(warmup, "write", full_disk)
    with pytest.raises(UserError, match="No space left"):
        export(Trained.load(plain_folder), tmp_path)
    assert not list(tmp_path.iterdir())


def test_an_export_clears_away_killed_exports_and_spares_a_live_one(plain_folder, tmp_path):
    with writing.scratch_folder(tmp_path) as live:
        (live / "saved_model.pb").touch()
        shutil.copytree(live, live.with_name(f"{live.name}killed"))  # The same, but not locked.
        (tmp_path / ".partial-notes").mkdir()
        export(Trained.load(plain_folder), tmp_path)
        assert {path.name for path in tmp_path.iterdir()} == {"1", live.name, ".partial-notes"}
        assert (live / "saved_model.pb").exists()


def test_a_file_or_a_version_is_no_export_dir(plain_folder, tmp_path):
    (tmp_path / "saved_model.pb").touch()
    for path, message in [(tmp_path, "folder above"), (tmp_path / "saved_model.pb", "is a file")]:
        with pytest.raises(UserError, match=message):
            export(Trained.load(plain_folder), path)
