"""What `Library.fill` returns."""

from pathlib import Path
from typing import TYPE_CHECKING

from mcmemnet.core.errors import UserError
from mcmemnet.tables.output import files
from mcmemnet.tables.table import Table

if TYPE_CHECKING:
    import pandas as pd


class FilledTable(Table):
    """A table that can be saved, or handed to pandas."""

    def to_pandas(self) -> "pd.DataFrame":
        """Returns a row for each document, with the columns of the CSV file."""
        from mcmemnet.tables.output.frame import to_frame

        return to_frame(self)

    def save(self, path: str | Path) -> None:
        """Writes a .csv, .xlsx or .jsonl file. It replaces only an unedited table of ours."""
        file = Path(path).expanduser()
        content = files.to_bytes(self, files.ending_of(file))
        if not files.is_untouched(files.content_of(file)):
            raise UserError(f"{path} exists, and was edited or isn't ours. Give another name.")
        files.replace(file, content)
