"""Answers from a trained run: in Python, as a page, and as a SavedModel."""
