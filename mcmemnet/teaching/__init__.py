"""Labels, the questions that wait for one, training on them, and switching to the result."""
