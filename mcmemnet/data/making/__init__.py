"""Makes cloze questions of text that has none."""
