"""The rereader."""
