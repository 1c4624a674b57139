"""A table of any format, from the cells that its file holds to rows that can be read alone.

`layout` puts the cells in columns, `headers` finds what stands above each column, and `rows` gives
each row its label, section and text. `wording` tells figures, dates and units from other words.
`fields`, `forms` and `pairs` see to the tables that only lay out a form.
"""

from mcmemnet.documents.grid.layout import RawCell, RawRow
from mcmemnet.documents.grid.rows import blocks_of, has_header, has_twins

__all__ = ["RawCell", "RawRow", "blocks_of", "has_header", "has_twins"]
