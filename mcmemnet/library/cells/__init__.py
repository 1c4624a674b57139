"""A table's cell as a memory: `wording` reads a question, `matching` scores, `choice` decides."""
