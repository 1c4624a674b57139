"""Span: the answer is any words of the passage, or there is none."""
