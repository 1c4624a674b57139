"""Finds the bytes that a document was read from, so that its page can be shown."""

import contextlib
import functools
import io
from pathlib import Path

from mcmemnet.core.errors import UserError
from mcmemnet.documents import kinds, mail, reading
from mcmemnet.documents.listing import Listed
from mcmemnet.documents.outline import Unreadable
from mcmemnet.files import walk
from mcmemnet.files.walk import Member


def original(listed: Listed, name: str) -> bytes | None:
    """Returns, unpacked, the file or the member or attachment in it that has a document's name."""
    with contextlib.suppress(Unreadable, UserError, OSError):
        if listed.name.lower().endswith(walk.ARCHIVES):
            return _in_archive(listed.name, listed.path, name)
        return _in_file(
            Member(listed.name, reading.IT, functools.partial(listed.path.open, "rb")), name
        )
    return None


def _in_file(member: Member, name: str) -> bytes | None:
    kind, held = kinds.opened(member)
    if member.name == name:
        return held.open().read()
    attachments = mail.read(kind, held)[1] if kind in (kinds.MAIL, kinds.OUTLOOK) else []
    for attachment in attachments:
        own = reading.name_of_attachment(member.name, attachment)
        if attachment.content is None or not f"{name}/".startswith(f"{own}/"):
            continue
        if own.lower().endswith(walk.ARCHIVES):
            with reading.on_disk(own, attachment.content) as path:
                return _in_archive(own, path, name)
        return _in_file(
            Member(own, reading.IT, functools.partial(io.BytesIO, attachment.content)), name
        )
    return None


def _in_archive(archive: str, path: Path, name: str) -> bytes | None:
    with contextlib.closing(walk.packed_files(path)) as entries:  # type: ignore[type-var]
        for packed in entries:
            own = f"{archive}/{reading.path_in_archive(packed)}"
            if packed.open and f"{name}/".startswith(f"{own}/"):
                return _in_file(Member(own, reading.IT, packed.open), name)
    return None
