"""Writes the encoder as an ONNX graph, layer for layer as `layers.pretrained.blocks` has it.

The graph reads one excerpt, as `encoder.inputs_of` gives it, and returns logits `[1, L, 2]`. A
rescorer's returns `[1, 1, 1]`.
"""

import contextlib
import itertools
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import onnx
from onnx import TensorProto, helper

from mcmemnet.answers import span_rules
from mcmemnet.encoders.model_files import Architecture, Part
from mcmemnet.reading import encoder, pieces
from mcmemnet.reading.conversion import cache

_WEIGHTS = "weights.bin"
_RUNTIME = "com.microsoft"
"""The domain of ONNX Runtime's own fused operators."""
_OPERATORS = [helper.make_opsetid("", 20), helper.make_opsetid(_RUNTIME, 1)]
_LARGEST_WEIGHT = 63
"""One of the 8 bits is left unused. Without VNNI, a processor's sums of products would overflow."""
_TINY = 1e-9
_SAMPLE = (
    "Who bought the mill at Harwick, and for how much?",
    "The mill at Harwick was built in 1887. It ground rye until the river was dammed, and then "
    "stood empty for years. Mara Lind (a baker from Oslo) bought it on 3 May 2004 for $120,000; "
    "she says that the roof alone cost twice as much. Visitors may tour it on Sundays, if they "
    "book ahead. Is the flour any good? Most of them think so, though it isn't cheap.",
)
_PAGE_BYTES = 65_536
"""Large weights start on a page of their file, so that it can be mapped and not copied."""


class Familiarity(NamedTuple):
    """The weights of `models.span.top.Familiarity`."""

    least: np.ndarray
    centre: np.ndarray
    directions: np.ndarray
    length_power: float


@contextlib.contextmanager
def writing(
    folder: Path, sizes: Architecture, words: np.ndarray, float32: bool
) -> Iterator["Graph"]:
    """Stores the pieces' vectors, `words`, in a folder that has its vocabulary already."""
    np.save(folder / cache.WORDS, words)
    tokeniser = pieces.load(folder / cache.VOCABULARY)
    room = span_rules.budget_within(span_rules.BUDGET, sizes.max_sequence_length)
    sample = tokeniser.pair(*(tokeniser.split(text).ids[:room] for text in _SAMPLE))
    sampled = {} if float32 else encoder.inputs_of(sample, words)
    del words, tokeniser  # They would double the memory that converting takes.
    with (folder / _WEIGHTS).open("wb") as weights:
        yield Graph(folder / cache.GRAPH, weights, sizes, sampled)


class Graph:
    """Each method adds a layer, and returns the name of its output. Weights go straight to disk.

    Args:
        sampled: For 8 bits, the inputs for some excerpt. Each node is run on it as it is added,
            which shows how large the next layer's inputs are. If empty, the graph is in float32.
    """

    def __init__(
        self, path: Path, weights: BinaryIO, sizes: Architecture, sampled: dict[str, np.ndarray]
    ) -> None:
        self._path, self._weights, self.sizes = path, weights, sizes
        self._sampled = sampled
        self._names = map("value_{}".format, itertools.count())
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def embeddings(self, table: Callable[[str], np.ndarray], norm: Part) -> str:
        segments = table("segments")
        segment = self._add("Min", "segments", np.array(len(segments) - 1, np.int64))
        place = self._add(
            "Add",
            self._add("Gather", table("positions"), "positions"),
            self._add("Gather", segments, segment),
        )
        return self._norm_of_sum("words", place, norm)

    def blocks(self, states: str, blocks: Iterable[dict[str, Part]]) -> str:
        for block in blocks:
            states = self._block(states, states, block)
        return states

    def relevance(self, states: str, last: dict[str, Part], pooler: Part, classifier: Part) -> str:
        """Only the first piece's state is judged, so the `last` block works out no other."""
        first = self._add("Gather", states, np.array([0], np.int64), axis=1)
        pooled = self._add("Tanh", self.head(self._block(first, states, last), pooler))
        return self.head(pooled, classifier)

    def head(self, states: str, head: Part) -> str:
        """It always stays in float32."""
        return self._add("Add", self._add("MatMul", states, head.kernel), head.bias)

    def mixed(self, one: str, other: str, share: float) -> str:
        """Their mean, in which the `other` has that share."""
        gap = self._add("Sub", other, one)
        return self._add("Add", one, self._add("Mul", gap, np.array(share, np.float32)))

    def copy(self, values: str) -> str:
        """A branch's output must be made within it."""
        return self._add("Identity", values)

    def routed(
        self,
        states: str,
        gate: Familiarity,
        familiar: Callable[[], str],
        unfamiliar: Callable[[], str],
    ) -> str:
        """Runs the layers that one of two functions adds, as `models.span.top.routed` does."""
        mean = self._add("ReduceMean", states, np.array([1], np.int64), keepdims=0)
        offset = self._add("Sub", self._add("LpNormalization", mean), gate.centre)
        within = self._add(
            "MatMul", self._add("MatMul", offset, gate.directions.T), gate.directions
        )
        distance = self._add("ReduceL2", self._add("Sub", offset, within), keepdims=0)
        length = self._add("Cast", self._add("Size", "positions"), to=TensorProto.FLOAT)
        scale = self._add("Pow", length, np.array(gate.length_power, np.float32))
        distance = self._add("Mul", distance, scale)
        near = self._add("LessOrEqual", distance, np.array(1 - gate.least, np.float32))
        branches = {"then_branch": self._branch(familiar), "else_branch": self._branch(unfamiliar)}
        self._sampled.clear()  # This is the last node.
        return self._add("If", near, **branches)

    def finish(self, logits: str) -> None:
        inputs = [
            helper.make_tensor_value_info(name, TensorProto.INT64, [1, "pieces"])
            for name in ("segments", "positions")
        ]
        shape = 1, "pieces", self.sizes.hidden_dim
        inputs.append(helper.make_tensor_value_info("words", TensorProto.FLOAT, shape))
        self._path.write_bytes(_serialised(self._graph(inputs, logits)))

    def _block(self, states: str, attended_to: str, block: dict[str, Part]) -> str:
        query = self._dense(states, block["query"])
        key, value = (self._dense(attended_to, block[name]) for name in ("key", "value"))
        attended = self._add(
            "MultiHeadAttention", query, key, value, domain=_RUNTIME, num_heads=self.sizes.num_heads
        )
        mixed = self._dense(attended, block["mix"])
        states = self._norm_of_sum(states, mixed, block["attention_norm"])
        wide = self._activation(self._dense(states, block["widen"]))
        change = self._dense(wide, block["narrow"])
        return self._norm_of_sum(states, change, block["output_norm"])

    def _branch(self, add_layers: Callable[[], str]) -> onnx.GraphProto:
        outer = self._nodes, self._constants
        self._nodes, self._constants = [], []
        branch = self._graph([], add_layers())
        self._nodes, self._constants = outer
        return branch

    def _graph(self, inputs: list[onnx.ValueInfoProto], logits: str) -> onnx.GraphProto:
        output = helper.make_tensor_value_info(logits, TensorProto.FLOAT, [1, None, None])
        return helper.make_graph(self._nodes, logits, inputs, [output], self._constants)

    def _dense(self, values: str, layer: Part) -> str:
        """In 8 bits, the input has one scale, and a few huge channels would drown the rest.

        They are the same for any text, so part of their size is moved into the kernel, as in
        SmoothQuant (Xiao et al. 2023). That halves the error in the logits.
        """
        if not self._sampled:
            return self.head(values, layer)
        largest = np.abs(self._sampled[values][0]).max(0)
        excess = np.sqrt(np.maximum(largest / max(np.median(largest), _TINY), 1))
        kernel = layer.kernel * excess[:, None]
        scale = np.maximum(np.abs(kernel).max(0), _TINY) / _LARGEST_WEIGHT  # One for each output.
        return self._add(
            "DynamicQuantizeMatMul",
            self._add("Mul", values, 1 / excess),
            np.round(kernel / scale).astype(np.int8),
            scale,
            "",  # The weights have no offset.
            layer.bias,
            domain=_RUNTIME,
        )

    def _activation(self, values: str) -> str:
        if self.sizes.activation == "relu":
            return self._add("Relu", values)
        if self.sizes.activation == "silu":
            return self._add("Mul", values, self._add("Sigmoid", values))
        approximate = {"gelu": "none", "gelu_tanh": "tanh"}[self.sizes.activation]
        return self._add("Gelu", values, approximate=approximate)

    def _norm_of_sum(self, one: str, other: str, norm: Part) -> str:
        total = self._add("Add", one, other)
        return self._add("LayerNormalization", total, *norm, epsilon=self.sizes.epsilon)

    def _add(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        """An input is the name of another node's output, or a weight."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = next(self._names)
        node = helper.make_node(operator, names, [output], **attributes)
        self._nodes.append(node)
        if self._sampled:
            given = {
                name: self._sampled[name] if isinstance(each, str) else each
                for name, each in zip(names, inputs, strict=True)
                if name
            }
            self._sampled[output] = _run_alone(node, given)
        return output

    def _constant(self, values: np.ndarray) -> str:
        name = next(self._names)
        if values.nbytes < _PAGE_BYTES:
            self._constants.append(onnx.numpy_helper.from_array(values, name))
            return name
        self._weights.write(bytes(-self._weights.tell() % _PAGE_BYTES))
        tensor = TensorProto(
            name=name,
            dims=values.shape,
            data_type=helper.np_dtype_to_tensor_dtype(values.dtype),
            data_location=TensorProto.EXTERNAL,
        )
        place = {"location": _WEIGHTS, "offset": self._weights.tell(), "length": values.nbytes}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        self._weights.write(np.ascontiguousarray(values).data)
        self._constants.append(tensor)
        return name


def _run_alone(node: onnx.NodeProto, given: dict[str, np.ndarray]) -> np.ndarray:
    inputs = [
        helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(values.dtype), None)
        for name, values in given.items()
    ]
    output = helper.make_empty_tensor_value_info(node.output[0])
    model = _serialised(helper.make_graph([node], "alone", inputs, [output]))
    return encoder.session_of(model, threads=1).run(None, given)[0]


def _serialised(graph: onnx.GraphProto) -> bytes:
    version = helper.find_min_ir_version_for(_OPERATORS, ignore_unknown=True)
    return helper.make_model(
        graph, opset_imports=_OPERATORS, ir_version=version
    ).SerializeToString()
