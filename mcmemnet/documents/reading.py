"""Reads a listed file: a document, e-mail with its attachments, an archive, or articles."""

import collections
import contextlib
import dataclasses
import functools
import io
import posixpath
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from mcmemnet.core import limits
from mcmemnet.core.document import Block, Document, Unread, UnreadForNow
from mcmemnet.core.errors import UserError
from mcmemnet.documents import kinds, mail, plain, sheet_roles
from mcmemnet.documents.listing import Listed, is_litter, not_opened, printable, why_hidden
from mcmemnet.documents.outline import Unreadable, UnreadableForNow
from mcmemnet.documents.spacing import spaced
from mcmemnet.files import walk
from mcmemnet.files.walk import Member, Packed
from mcmemnet.records import file_kinds
from mcmemnet.records.columns import Columns, UnknownColumns, is_article, plain_name
from mcmemnet.records.record import Record

_JSON = (*file_kinds.JSON_LINES, ".json")
_DEEPEST_MAIL = 10
"""How many times a message may have been forwarded as an attachment."""
_TITLES = ("title", "headline", "heading", "subject")
_NESTED = "it is an archive inside an archive. Unpack the outer one"
IT = "it"
"""As a file's origin, this makes a message about the file into a reason."""
Check = Callable[[kinds.Kind, Member], None]


def read_documents(listed: Listed, encoding: str | None = None) -> Iterator[Document | Unread]:
    """Yields at least one record for a file, each under a name of its own.

    Args:
        listed: The file.
        encoding: That of text files, where the user names it.

    Raises:
        UserError: If `encoding` names none. A bad file raises nothing.
    """
    walk.check_encoding(encoding)
    if listed.name.lower().endswith(walk.ARCHIVES):
        found = _archive(listed.name, listed.path, encoding)
    else:
        found = _file(Member(listed.name, IT, functools.partial(listed.path.open, "rb"), encoding))
    seen: collections.Counter[str] = collections.Counter()
    for each in _accounted(listed.name, found):
        name = each.name
        while name in seen:  # An archive may hold a name twice, and a table an id.
            seen[each.name] += 1
            name = f"{each.name} ({seen[each.name]})"
        seen[name] = 1
        yield (
            each._replace(name=name)
            if isinstance(each, Unread)
            else dataclasses.replace(each, name=name)
        )


def read_document(member: Member, check: Check | None = None) -> list[Document | Unread]:
    """Returns a file that is no table or archive as a document, or the reason for giving none.

    Args:
        member: The file. After its document may come the reason for a part that is left out.
        check: Is given its kind and its content, and may raise `Unreadable`.
    """
    member = dataclasses.replace(member, origin=IT)
    return list(_accounted(member.name, _document(member, check)))


def name_of_attachment(message: str, attachment: mail.Attachment) -> str:
    return f"{message}/{spaced(printable(attachment.name)).replace('/', '-')}"


def path_in_archive(packed: Packed) -> str:
    return posixpath.normpath("/" + printable(packed.name).replace("\\", "/")).lstrip("/")


@contextlib.contextmanager
def on_disk(archive: str, content: bytes) -> Iterator[Path]:
    """Puts an attached archive in a private folder for a while, as archives are opened by path."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "attached" + next(filter(archive.lower().endswith, walk.ARCHIVES)))
        path.write_bytes(content)
        yield path


def _accounted(name: str, found: Iterator[Document | Unread]) -> Iterator[Document | Unread]:
    """Passes records on, and ends with the reason if reading fails or gives none."""
    count, may_pass = 0, False
    try:
        with walk.damage_reported(IT):
            for each in found:
                count += 1
                yield each
        if count:
            return
        reason = "it is empty"
    except (Unreadable, UserError) as error:
        reason = _as_reason(str(error))
        may_pass = isinstance(error, UnreadableForNow) or _is_of_the_system(error.__cause__)
    except OSError as error:
        may_pass = _is_of_the_system(error)
        reason = not_opened(error) if may_pass else "it is damaged"
    except MemoryError:
        may_pass, reason = True, "there wasn't enough memory to read it"
    except Exception:  # Damage surfaces as almost any kind of error.
        reason = "it seems damaged"
    reason = printable(f"only its start was read: {reason}" if count else reason)
    yield UnreadForNow(name, reason) if may_pass else Unread(name, reason)


def _is_of_the_system(error: BaseException | None) -> bool:
    """Libraries also raise OSError for a damaged file, but give it no number."""
    return isinstance(error, OSError) and (
        bool(error.errno) or isinstance(error, TimeoutError | ConnectionError)
    )


def _as_reason(message: str) -> str:
    return message.removeprefix(f"{IT}, ").removesuffix(".")


def _file(member: Member) -> Iterator[Document | Unread]:
    suffix, kind = file_kinds.suffix_of(member), kinds.kind_by_name(member)
    if suffix in file_kinds.OTHER_TABLES:
        file_kinds.refuse_other_tables(member)
    if suffix in _JSON:
        yield from _table(member)
    elif kind is kinds.CSV and sheet_roles.holds_articles(kind, member):
        yield from _table(member)  # It is read row by row, and so may be larger than a document.
    else:
        yield from _document(member, None)


def _document(member: Member, check: Check | None) -> Iterator[Document | Unread]:
    kind, held = kinds.opened(member)
    attachments: list[mail.Attachment] = []
    if kind is kinds.EXCEL and sheet_roles.holds_articles(kind, held):
        yield from _table(dataclasses.replace(held, name=member.name))
        return
    if kind in (kinds.MAIL, kinds.OUTLOOK):
        text, attachments = mail.read(kind, held)
    else:
        text = kinds.read(kind, held)
    if check:
        check(kind, held)
    if text.blocks:
        yield Document(member.name, tuple(text.blocks), text.by_ocr)
    if text.left_out:
        yield Unread(f"{member.name} (in part)", text.left_out)
    for attachment in attachments:
        name = name_of_attachment(member.name, attachment)
        yield from _accounted(name, _attached(name, attachment.content, member.encoding))


def _attached(
    name: str, content: bytes | None, encoding: str | None
) -> Iterator[Document | Unread]:
    *outer, own = name.lower().split("/")
    if content is None:
        raise Unreadable("it is a link, or an Outlook item inside the message. Save it on its own")
    if sum(part.endswith((".eml", ".msg")) for part in outer) > _DEEPEST_MAIL:
        raise Unreadable(f"it lies inside over the limit of {_DEEPEST_MAIL} messages")
    if not own.endswith(walk.ARCHIVES):
        yield from _file(Member(name, IT, functools.partial(io.BytesIO, content), encoding))
    elif any(part.endswith(walk.ARCHIVES) for part in outer):
        raise Unreadable(_NESTED)
    else:
        with on_disk(name, content) as path:
            yield from _archive(name, path, encoding)


def _archive(archive: str, path: Path, encoding: str | None) -> Iterator[Document | Unread]:
    if walk.is_web_page(path):
        raise Unreadable("it is a web page that is named like an archive, as when a download fails")
    size, hidden = 0, set()
    with contextlib.closing(walk.packed_files(path)) as entries:  # type: ignore[type-var]
        for count, packed in enumerate(entries, 1):
            size += packed.size
            if size > limits.ARCHIVE_BYTES or count > limits.ARCHIVE_MEMBERS:
                raise Unreadable(
                    f"it unpacks to over the limit of {limits.ARCHIVE_BYTES:,} bytes or "
                    f"{limits.ARCHIVE_MEMBERS:,} files. Unpack it into the folder"
                )
            inner = path_in_archive(packed)
            if any(map(is_litter, inner.split("/"))):
                continue
            if not (passed := _hidden_part(inner)):
                name = f"{archive}/{inner}"
                yield from _accounted(name, _member(name, packed, encoding))
            elif passed not in hidden:
                hidden.add(passed)
                yield Unread(f"{archive}/{passed.name}", passed.reason)


def _hidden_part(path: str) -> Unread | None:
    """The outermost folder of a path that is hidden, or the file itself if only that is."""
    parts = path.split("/")
    for depth, part in enumerate(parts, 1):
        if reason := why_hidden(part):
            return Unread("/".join(parts[:depth]) + "/" * (depth < len(parts)), reason)
    return None


def _member(name: str, packed: Packed, encoding: str | None) -> Iterator[Document | Unread]:
    if packed.refusal:
        raise Unreadable(f"it {packed.refusal}")
    if not packed.open:
        raise Unreadable("it is a link or a device, not a file")
    if name.lower().endswith(walk.ARCHIVES):
        raise Unreadable(_NESTED)
    walk.check_size(packed.size, IT)
    yield from _file(Member(name, IT, packed.open, encoding))


def _table(member: Member) -> Iterator[Document | Unread]:
    """Yields each row as a document, named by its id or else by its number."""
    notes: list[str] = []
    try:
        for number, record in enumerate(file_kinds.records(member, Columns(), notes), 1):
            if not is_article(record.fields):
                raise Unreadable("it holds questions, not articles")
            name = f"{member.name}/{number}"
            yield from _accounted(name, _article(member.name, number, record))
    except UnknownColumns as error:
        raise Unreadable(
            "it holds data, but not articles in a column named `article` or `text`"
        ) from error
    if notes:
        yield Unread(member.name, "some of its sheets have no column named `article` or `text`")


def _article(table: str, number: int, record: Record) -> Iterator[Document | Unread]:
    name = f"{table}/{spaced(record.text('id')) or number}"
    titles = [value for column, value in record.unused.items() if plain_name(column) in _TITLES]
    title = spaced(record.as_text(titles[0], "title")) if titles else ""
    above = (title,) if title else ()
    blocks = [
        Block(block.text, above + block.headings)
        for block in plain.read("\n\n".join([*above, record.verbatim("article")]))
    ]
    yield Document(name, tuple(blocks)) if blocks else Unread(name, "it holds no text")
