"""Multiple choice: the answer is a candidate, and candidates are free text."""
