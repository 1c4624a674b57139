"""Runs SavedModels as TF Serving does: in a graph session, with nothing of mcmemnet imported.

Reads {"folders", "requests"} as JSON, with bytes spelt in Latin-1, and prints each one's outputs.
"""

import json
import sys

sys.modules["mcmemnet"] = None  # Any import of it now fails.

import numpy as np  # noqa: E402
import tensorflow as tf  # noqa: E402


def serve(folder, requests):
    with tf.compat.v1.Session(graph=tf.Graph()) as session:
        loaded = tf.compat.v1.saved_model.load(session, ["serve"], folder)
        signature = loaded.signature_def["serving_default"]
        fetches = {name: tensor.name for name, tensor in signature.outputs.items()}
        as_bytes = np.vectorize(lambda text: text.encode("latin-1"), [object])
        for request in requests:
            feed = {
                tensor.name: as_bytes(np.array(request[name], object))
                for name, tensor in signature.inputs.items()
            }
            yield {name: values.tolist() for name, values in session.run(fetches, feed).items()}


if __name__ == "__main__":
    job = json.load(sys.stdin)
    outputs = [list(serve(folder, job["requests"])) for folder in job["folders"]]
    json.dump(outputs, sys.stdout, default=bytes.decode)  # Output must be valid UTF-8.
