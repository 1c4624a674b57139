"""Reviewing a table: a person checks cells, and each column learns from that as they go.

Start at `review.py`. `contents.py` is what is stored.
"""
