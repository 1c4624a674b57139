"""What the tasks share whose answer is one of a list of candidates."""
