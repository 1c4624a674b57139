"""HTML, and the kinds of markup that are read by way of it."""
