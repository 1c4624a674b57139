"""A filled table as CSV, a workbook, JSON Lines or a DataFrame. Start at `files.py`."""
