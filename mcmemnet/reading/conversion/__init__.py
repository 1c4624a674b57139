"""Converts a checkpoint or a run for the reader, once, and without TensorFlow."""
