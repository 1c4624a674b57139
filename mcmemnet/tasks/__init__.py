"""The kinds of answer. Each has its own labels, losses, decoding, metric and signature."""
