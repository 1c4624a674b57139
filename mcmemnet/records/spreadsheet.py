"""Text that is written into a cell."""


def as_text(cell: str) -> str:
    """Puts an apostrophe before what a spreadsheet would run as a formula."""
    formula = cell.startswith(("\t", "\r")) or cell.lstrip().startswith(tuple("=+-@＝＋－＠"))
    return f"'{cell}" if formula else cell
