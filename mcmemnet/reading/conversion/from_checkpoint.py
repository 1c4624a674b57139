"""Converts an encoder that has an answer head, or a cross-encoder that judges passages."""

from pathlib import Path
from typing import Any

from mcmemnet.answers import span_rules
from mcmemnet.encoders import checkpoint
from mcmemnet.encoders.hub import Found
from mcmemnet.encoders.vocabularies import ByteVocabulary, WordVocabulary
from mcmemnet.files.writing import write_json
from mcmemnet.reading.conversion import cache, onnx_graph
from mcmemnet.reading.pieces import piece_hash


def convert(found: Found, folder: Path, float32: bool) -> None:
    """The result answers as `models.SpanReader.pretrained` would."""
    with checkpoint.opened(found) as (weights, vocabulary):
        sizes, head = weights.architecture, weights.answer_head()
        if head:
            write_json(folder / cache.VOCABULARY, _arguments_of_pieces(vocabulary))
            with onnx_graph.writing(folder, sizes, weights.table("words"), float32) as graph:
                states = graph.embeddings(weights.table, weights.embedding_norm())
                states = graph.blocks(states, map(weights.block, range(sizes.num_layers)))
                graph.finish(graph.head(states, head))
    if not head:
        raise checkpoint.without_answer_head(found.name)
    settings = cache.Settings(
        hop_weights=list(span_rules.TRAITS.values()),
        excerpts=span_rules.EXCERPTS,
        budget=span_rules.budget_within(span_rules.BUDGET, sizes.max_sequence_length),
        read_on_below=0.0,
    )
    write_json(folder / cache.SETTINGS, settings._asdict())


def convert_rescorer(found: Found, folder: Path) -> None:
    with checkpoint.opened(found) as (weights, vocabulary):
        sizes = weights.architecture
        write_json(folder / cache.VOCABULARY, _arguments_of_pieces(vocabulary))
        with onnx_graph.writing(folder, sizes, weights.table("words"), float32=False) as graph:
            states = graph.embeddings(weights.table, weights.embedding_norm())
            states = graph.blocks(states, map(weights.block, range(sizes.num_layers - 1)))
            last = weights.block(sizes.num_layers - 1)
            graph.finish(graph.relevance(states, last, *weights.relevance_head()))


def _arguments_of_pieces(vocabulary: WordVocabulary | ByteVocabulary) -> dict[str, Any]:
    arguments = vocabulary._asdict()
    if isinstance(vocabulary, WordVocabulary):
        arguments["hashes"] = list(map(piece_hash, arguments.pop("pieces")))
    return arguments
