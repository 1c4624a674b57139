"""Answers from a trained run, and their evaluation."""
