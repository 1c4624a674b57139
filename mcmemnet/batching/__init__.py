"""Strings to ragged batches, and batches on disk."""
