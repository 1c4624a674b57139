"""Answers to passages, as people read them: in a terminal, or on one HTML page."""
