"""The span reader: a first hop picks sentences, and a pretrained encoder points at words."""
