"""TensorFlow counts bytes of UTF-8, and users count characters."""

import numpy as np


def utf8(text: str) -> bytes:
    """Encodes text, with "?" for half of a surrogate pair, which JSON lets through."""
    return text.encode("utf-8", "replace")


def characters(text: str, offsets: np.ndarray) -> np.ndarray:
    """Turns byte offsets into `text` into character offsets."""
    if text.isascii():
        return offsets
    leading = np.frombuffer(utf8(text), np.uint8) & 0xC0 != 0x80
    return np.concatenate([[0], np.cumsum(leading)])[offsets]
