"""The request that TF Serving runs before it takes traffic.

The message is written by hand because the package that defines it pins TensorFlow's version. The
field numbers are those of tensorflow_serving/apis/{prediction_log,predict,model}.proto.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tensorflow as tf

PATH = "assets.extra/tf_serving_warmup_requests"


def write(version: Path, inputs: Mapping[str, Any]) -> None:
    """Adds a TFRecord file of one `PredictionLog` to a SavedModel's folder."""
    request = _field(1, _field(1, b"reader"))  # PredictRequest.model_spec.name
    for name, values in inputs.items():
        tensor = tf.make_tensor_proto(values, tf.string).SerializeToString()
        request += _field(2, _field(1, name.encode()) + _field(2, tensor))  # PredictRequest.inputs
    path = version / PATH
    path.parent.mkdir()
    with tf.io.TFRecordWriter(str(path)) as writer:
        writer.write(_field(6, _field(1, request)))  # PredictionLog.predict_log.request


def _field(number: int, content: bytes) -> bytes:
    """Returns a length-delimited field in protobuf's wire format."""
    return _varint(number << 3 | 2) + _varint(len(content)) + content


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _varint(value >> 7)
