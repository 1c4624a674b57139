"""Searches a grid of settings for the best on validation."""
