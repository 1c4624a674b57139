"""A file that is one passage."""

import functools
import itertools
import logging
from pathlib import Path

from mcmemnet.core import limits
from mcmemnet.core.document import Document, Unread
from mcmemnet.core.errors import UserError
from mcmemnet.core.progress import progress
from mcmemnet.documents import job, kinds, list_files, read_documents
from mcmemnet.files.lines import read_lines
from mcmemnet.files.walk import Member

_CACHE = "mcmemnet_cache"


def read_passage(
    path: str, encoding: str | None = None, data_dir: Path | None = None
) -> tuple[str, Document]:
    """Returns the text and its document. Plain text is exact, so that offsets hold in the file.

    What OCR recognises is kept under `data_dir`, for the next question about the file.
    """
    file = Path(path).expanduser()
    if file.is_dir():
        raise UserError(f"--passage_file names the folder {path!r}. Use launch.ask for a folder.")
    with (
        progress(None, "OCR", unit=" pages") as bar,
        job.running(data_dir and data_dir / _CACHE, lambda _: bar.update()),
    ):
        document = _document(file, encoding)
    text = document.text
    member = Member(file.name, path, functools.partial(file.open, "rb"), encoding)
    if kinds.kind_by_name(member) is kinds.PLAIN:
        kind, held = kinds.opened(member)
        if kind is kinds.PLAIN:
            text = "".join(read_lines(held))
    if len(text.encode()) > limits.BOOK_BYTES:
        raise UserError(
            f"{path} is over the limit of {limits.BOOK_BYTES:,} bytes of text. Split it, or use "
            "launch.ask."
        )
    return text, document


def _document(file: Path, encoding: str | None) -> Document:
    documents: list[Document] = []
    unread: list[Unread] = []
    for each in itertools.chain.from_iterable(
        [listed] if isinstance(listed, Unread) else read_documents(listed, encoding)
        for listed in list_files(file)
    ):
        if isinstance(each, Unread):
            unread.append(each)
        elif documents and each.name.startswith(f"{documents[0].name}/"):  # An attachment.
            documents[0] = Document(documents[0].name, documents[0].blocks + each.blocks)
        elif documents:
            raise UserError(f"{file} holds several documents. Use launch.ask for those.")
        else:
            documents.append(each)
    lines = [f"{file.parent / name} is not read: {reason}." for name, reason in unread]
    if not documents:
        raise UserError(lines[0])
    for line in lines:
        logging.getLogger("mcmemnet").warning(line)
    return documents[0]
