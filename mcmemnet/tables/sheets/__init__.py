"""What a user hands us: a half-filled sheet, or a file of columns. Start at `sheet.py`."""
