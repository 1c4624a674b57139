"""Dates, numbers, durations, names and addresses: found in text, and normalised."""
