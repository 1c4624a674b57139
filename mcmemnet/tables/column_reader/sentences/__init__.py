"""The learners whose memories are sentences: `clauses`, and `choices` for a choice or a yes."""
