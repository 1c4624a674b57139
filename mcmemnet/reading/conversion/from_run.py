"""Converts a run's `model.keras`, whose weights are read where Keras stores them."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from mcmemnet.answers.span_rules import NO_PRIOR
from mcmemnet.encoders import model_files
from mcmemnet.encoders.model_files import Architecture, Part
from mcmemnet.encoders.vocabularies import BYTE_SPECIAL, ByteVocabulary, byte_letters
from mcmemnet.files.writing import write_json
from mcmemnet.reading.conversion import cache, onnx_graph
from mcmemnet.reading.conversion.onnx_graph import Familiarity, Graph
from mcmemnet.run_files.stored_model import StoredModel

_TRANSFORMER = "layers/transformer"


def convert(stored: StoredModel, folder: Path, float32: bool) -> None:
    copy = folder / "model.weights.h5"
    with stored.reporting_damage():
        config = stored.config["config"]
        transformer = config["transformer"]["config"]
        sizes = Architecture(**{name: transformer[name] for name in Architecture._fields})
        with zipfile.ZipFile(stored.path) as archive:
            archive.extract(copy.name, folder)  # That checks it, and h5py seeks slowly in a zip.
        with h5py.File(copy) as file:
            vocabulary = _arguments_of_pieces(file, config["pieces"]["config"])
            write_json(folder / cache.VOCABULARY, vocabulary)
            [words] = _variables(file[f"{_TRANSFORMER}/embeddings/words"])
            with onnx_graph.writing(folder, sizes, words, float32) as graph:
                graph.finish(_logits(graph, file, config))
            [hop_weights] = _variables(file)
        settings = cache.Settings(
            hop_weights.tolist(),
            config["excerpts"],
            config["budget"],
            config["read_on_below"],
            config.get("prior_weights", NO_PRIOR),
        )
    copy.unlink()
    write_json(folder / cache.SETTINGS, settings._asdict())


def _logits(graph: Graph, file: h5py.File, config: dict[str, Any]) -> str:
    """Adds the frozen blocks, and then the trained ones, their pretrained copies, or both."""
    count = graph.sizes.num_layers
    frozen = max(count - config["trained_blocks"], 0)
    embeddings, own = file[f"{_TRANSFORMER}/embeddings"], file[f"{_TRANSFORMER}/blocks"]
    states = graph.embeddings(
        lambda name: _variables(embeddings[name])[0], _part(embeddings["norm"])
    )
    states = graph.blocks(states, _blocks(own, range(frozen)))

    def trained() -> str:
        top = graph.blocks(states, _blocks(own, range(frozen, count)))
        return graph.head(top, _part(file["head"]))

    def pretrained() -> str:
        top = graph.blocks(states, _blocks(file["layers"], range(count - frozen)))
        return graph.head(top, _part(file["layers/dense_1"]))

    if not config["keeps_pretrained"]:
        return trained()
    _, least, centre, directions = _variables(file["familiarity"])
    gate = Familiarity(least, centre, directions, config.get("length_power", 0.0))
    if not (share := config.get("pretrained_share")):
        return graph.routed(states, gate, trained, pretrained)
    theirs = pretrained()
    return graph.routed(
        states, gate, lambda: graph.mixed(trained(), theirs, share), lambda: graph.copy(theirs)
    )


def _blocks(group: h5py.Group, numbers: range) -> Iterator[dict[str, Part]]:
    for number in numbers:
        block = group[f"block_{number}" if number else "block"]
        yield {name: _part(block[name]) for name in model_files.PARTS}


def _part(layer: h5py.Group) -> Part:
    """The kernels of attention have an axis for its heads, which is flattened."""
    kernel, bias = _variables(layer)
    return Part(kernel.reshape(-1, bias.size) if kernel.ndim > 1 else kernel, bias.ravel())


def _variables(layer: h5py.Group) -> list[np.ndarray]:
    return [layer["vars"][str(number)][()] for number in range(len(layer["vars"]))]


def _arguments_of_pieces(file: h5py.File, config: dict[str, Any]) -> dict[str, Any]:
    if "merges" in config:
        variables = (values.tolist() for values in _variables(file["layers/byte_pieces"]))
        return ByteVocabulary(*_spelt_out(*variables), config["prefix_space"])._asdict()
    hashes, ids = _variables(file["layers/word_pieces"])
    strip_accents = config["strip_accents"]
    return {
        "hashes": hashes[np.argsort(ids)].tolist(),
        "lower_case": config["lower_case"],
        "strip_accents": config["lower_case"] if strip_accents is None else strip_accents,
        "split_chinese": config["split_chinese"],
    }


def _spelt_out(
    special: list[int], of_bytes: list[int], pairs: list[int], ranks: list[int], merged: list[int]
) -> tuple[dict[str, int], list[tuple[str, str]]]:
    """Recovers the vocabulary from the weights of `BytePieces`, which hold only ids."""
    halves = [divmod(pair, 2**32) for _, pair in sorted(zip(ranks, pairs, strict=True))]
    spelling = dict(zip([*special, *of_bytes], [*BYTE_SPECIAL, *byte_letters()], strict=True))
    known = 0
    while known < len(spelling):  # A merge may be listed before those that make its halves.
        known = len(spelling)
        for (left, right), id in zip(halves, merged, strict=True):
            if left in spelling and right in spelling:
                spelling[id] = spelling[left] + spelling[right]
    possible = [pair for pair in halves if pair[0] in spelling and pair[1] in spelling]
    merges = [(spelling[left], spelling[right]) for left, right in possible]
    return {piece: id for id, piece in spelling.items()}, merges
