"""Folders, archives, compression, lines of text and safe writing."""
