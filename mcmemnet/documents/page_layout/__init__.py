"""Makes blocks of words that have only their places on pages, as in a PDF or a scan.

`lines` puts words into rows, which `gaps` cuts between columns. `margins` and `contents` take out
what only helps to find a page, and `order` finds the reading order. `tables` and `paragraphs`
gather the rows, and `blocks` writes them out with each word's place.
"""

from mcmemnet.documents.page_layout.blocks import blocks_of

__all__ = ["blocks_of"]
