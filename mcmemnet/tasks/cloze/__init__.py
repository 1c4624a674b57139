"""Cloze: the answer is a candidate that the passage mentions."""
