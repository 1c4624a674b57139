"""A user's file of candidate terms."""

import re
import unicodedata
from pathlib import Path

from mcmemnet.core import limits
from mcmemnet.core.errors import UserError
from mcmemnet.core.question import Terms
from mcmemnet.formats.file_kinds import OTHER_SPREADSHEETS as SPREADSHEETS
from mcmemnet.formats.lines import read_lines
from mcmemnet.formats.walk import walk


def read_terms(path: str | None, encoding: str | None = None) -> Terms:
    """Reads a file of terms, one a line. Without a path there are none."""
    if path is None:
        return ()
    file = Path(path).expanduser()
    if not file.is_file():
        raise UserError(f"--terms names {path!r}, which is not a file.")
    if file.suffix.lower() in SPREADSHEETS:
        raise UserError(f"{path} is a spreadsheet. Save it as text, with one term a line.")
    lines = [" ".join(line.split()) for line in read_lines(next(walk(file, encoding)))]
    for number, line in enumerate(lines, 1):
        if len(line.encode()) > limits.CANDIDATE_BYTES:
            raise UserError(
                f"{path}, line {number} is over the limit of {limits.CANDIDATE_BYTES} bytes. "
                "Write one term a line."
            )
    # A spreadsheet puts quotes around a term with a comma.
    lines = [re.sub(r'^"(.*)"$', r"\1", line.replace("\0", "")) for line in lines]
    terms = tuple(dict.fromkeys(unicodedata.normalize("NFC", line) for line in lines if line))
    if not terms:
        raise UserError(f"{path} holds no terms. Write one a line.")
    return terms
