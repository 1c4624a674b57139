"""A spreadsheet of the same questions put to every document.

`sheets/` reads what the user gives, `column_reader/` learns each column, `filling.py` joins the
two, `job.py` keeps a file up to date, and `output/` writes it.
"""
