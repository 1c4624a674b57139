"""Reads a document as an article, through the reader that `launch.ask` uses."""

import functools
import io
import itertools

from mcmemnet.core.document import BETWEEN_BLOCKS, Document, Unread
from mcmemnet.documents import kinds
from mcmemnet.documents.outline import Unreadable
from mcmemnet.documents.reading import read_document
from mcmemnet.files.lines import read_lines, unpacked_name
from mcmemnet.files.walk import Member
from mcmemnet.records import file_kinds
from mcmemnet.records.columns import Columns
from mcmemnet.records.record import Record


def read(member: Member, columns: Columns, unread: list[Unread]) -> Record | None:
    """Returns a document's record, if it gives text. Adds to `unread` whatever gives none."""

    def refuse_data(kind: kinds.Kind, held: Member) -> None:
        if kind is kinds.PLAIN:
            top = list(itertools.islice(read_lines(held), file_kinds.TOP_LINES))
            if file_kinds.starts_like_data(top, columns):
                raise Unreadable("it holds data, but has no ending such as .csv or .jsonl")

    found = read_document(member, refuse_data)
    unread += [each for each in found if isinstance(each, Unread)]
    texts = [each.text for each in found if isinstance(each, Document)]  # With any attachments.
    return Record({"article": BETWEEN_BLOCKS.join(texts)}, member.origin) if texts else None


def without_markup(member: Member, record: Record, notes: list[str]) -> Record:
    """Takes the markup out of a Markdown file's record, unless it is a story with a summary."""
    kind = kinds.kind_by_name(member)
    if kind not in (kinds.MARKDOWN, kinds.RST) or record.fields["highlights"]:
        return record
    if not kinds.is_installed(kind):
        notes.append(f"{kind.title} is read with its markup. To take that out: {kinds.INSTALL}")
        return record
    content = functools.partial(io.BytesIO, record.verbatim("article").encode())
    found = read_document(Member(str(unpacked_name(member)), member.origin, content))[0]
    return Record({"article": found.text}, member.origin) if isinstance(found, Document) else record
