"""Searches a grid of settings for the best on validation."""

BEST_FLAGS = "best.flags"
"""The flag file that repeats the winning run."""
