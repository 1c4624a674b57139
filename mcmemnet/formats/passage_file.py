"""A file that is one passage."""

from pathlib import Path

from mcmemnet.core import limits
from mcmemnet.core.errors import UserError
from mcmemnet.formats.lines import read_lines
from mcmemnet.formats.walk import is_archive, walk

_NOT_PLAIN = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".epub", ".xlsx")


def read_passage(path: str, encoding: str | None = None) -> str:
    """Returns the text with its own line ends, so that offsets count the file's characters."""
    file = Path(path).expanduser()
    if not file.is_file() or is_archive(file) or file.suffix.lower() in _NOT_PLAIN:
        raise UserError(f"--passage_file names {path!r}, which is not a file of plain text.")
    lines, size = [], 0
    for line in read_lines(next(walk(file, encoding))):
        lines.append(line)
        if (size := size + len(line)) > limits.BOOK_BYTES:
            raise UserError(f"{path} is over the limit of {limits.BOOK_BYTES:,} bytes. Split it.")
    return "".join(lines)
