"""Question files and corpora to `Question` records, one module a format."""
