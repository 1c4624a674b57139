"""Learns text, dates, numbers and durations from window memories. Start at `learner.py`."""
