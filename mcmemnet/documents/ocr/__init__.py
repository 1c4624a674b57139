"""Recognises the words in a picture, if the extra `ocr` is installed."""

from mcmemnet.documents.ocr.cache import recognised
from mcmemnet.documents.ocr.engine import INSTALL, MOST_PIXELS, Recognised, is_installed

__all__ = ["INSTALL", "MOST_PIXELS", "Recognised", "is_installed", "recognised"]
