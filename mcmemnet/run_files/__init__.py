"""The files of a run folder, as far as they can be read without TensorFlow."""
