"""Asking a folder of documents."""
