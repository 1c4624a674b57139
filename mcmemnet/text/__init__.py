"""Words, sentences, mentions and vocabularies."""
