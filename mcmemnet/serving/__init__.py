"""A trained run as a page of answers, and as a SavedModel."""
