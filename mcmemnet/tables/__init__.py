"""A spreadsheet of the same questions put to every document."""
