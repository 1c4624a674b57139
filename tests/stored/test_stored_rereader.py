"""The rereader of format 1 held another library's encoder, whose weights must all be found."""

import io
import json
import shutil
import zipfile
from pathlib import Path

import h5py
import keras
import numpy as np
import pytest

import mcmemnet
from mcmemnet import Config
from mcmemnet.runs.trained import Trained
from tests import invented, tiny_encoder

FORMAT_1 = Path(__file__).parent / "format_1"


def arrays(path):
    """Returns the weights in a `.keras` file, by their paths."""
    with zipfile.ZipFile(path) as archive:
        file = h5py.File(io.BytesIO(archive.read("model.weights.h5")))
    names = []
    file.visit(names.append)
    return {name: file[name][()] for name in names if isinstance(file[name], h5py.Dataset)}


def test_keras_opens_every_weight_and_saves_it_again(tmp_path):
    stored = FORMAT_1 / "reread" / "model.keras"
    model = keras.saving.load_model(stored, compile=False)
    model.save(tmp_path / "model.keras")
    np.testing.assert_equal(arrays(tmp_path / "model.keras"), arrays(stored))
    again = keras.saving.load_model(tmp_path / "model.keras", compile=False)
    assert invented.same_weights(again, model)
    assert again.transformer.blocks[0].activation == "gelu_tanh"


def test_its_checkpoint_lists_the_weights_in_the_models_order():
    model = Trained.load(FORMAT_1 / "reread").model
    with np.load(FORMAT_1 / "reread" / "checkpoint.npz") as saved:
        for number, variable in enumerate(model.variables):
            if "seed_generator" not in variable.path:  # Only a checkpoint holds those.
                assert np.array_equal(saved[str(number)], variable.numpy()), variable.path


@pytest.mark.slow
def test_it_is_resumed_and_fine_tuned(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FORMAT_1, tmp_path / "copy"))
    folder = Path("reread")
    tiny_encoder.write(Path("encoder"))
    before = Trained.load(folder).model
    (folder / "results.json").unlink()
    flags = json.loads((folder / "run.json").read_text())["flags"]
    resumed = mcmemnet.train(Config(**flags, workdir=folder, download=False))
    assert invented.same_weights(resumed.model, before)
    tuned = Config(target="questions.jsonl", init_from=folder, epochs=1, download=False)
    assert not invented.same_weights(mcmemnet.train(tuned).model.transformer, before.transformer)
