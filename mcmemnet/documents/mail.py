"""Saved e-mail: who wrote to whom and when, the message, and the files that came with it."""

import email.policy
import functools
import io
import itertools
import mimetypes
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from mcmemnet.core.document import QUOTED, Block
from mcmemnet.documents import kinds
from mcmemnet.documents.outline import Outline, Text, Unreadable
from mcmemnet.files.lines import decoded
from mcmemnet.files.walk import Member

_FIELDS = ("From", "To", "Cc", "Bcc")
_QUOTE_MARKS = re.compile(r">(?: ?>)*(?: |$)")
_LARGEST_LOGO = 30_000
"""A picture of fewer bytes inside the message is a logo or an icon, and no screenshot."""
_SIGNATURES = (
    "application/pkcs7-signature",
    "application/x-pkcs7-signature",
    "application/pgp-signature",
)
_ENCRYPTED = ("application/pkcs7-mime", "application/x-pkcs7-mime", "multipart/encrypted")
_RECIPIENT_KIND, _CONTENT_ID = 0x0C15, 0x3712
"""The numbers of two properties in Outlook's files."""


class Attachment(NamedTuple):
    """`content` is None if the message only refers to it, or holds it in a form that isn't read."""

    name: str
    content: bytes | None


class _Message(NamedTuple):
    subject: str
    fields: dict[str, str]
    bodies: list[tuple[kinds.Kind, str]]
    attachments: list[Attachment]


def read(kind: kinds.Kind, member: Member) -> tuple[Text, list[Attachment]]:
    """Returns the text of a message that was `opened`, under its subject, and its attachments."""
    kinds.check_installed(kind)
    content = member.open().read()
    message = (
        _from_outlook(content) if kind is kinds.OUTLOOK else _from_mime(content, member.encoding)
    )
    outline, reasons = Outline(), []
    outline.heading(message.subject, 1)
    above = tuple(block.text for block in outline.blocks)
    for name, value in message.fields.items():
        outline.paragraph(f"{name}: {value}" if value else "")
    blocks: list[Block] = outline.blocks
    for body_kind, body, under in _parts(message):
        held = functools.partial(io.BytesIO, body.encode(errors="replace"))
        try:
            found = kinds.read(
                body_kind, Member("message.txt", member.origin, held, "utf-8")
            ).blocks
        except Unreadable as error:
            if type(error) is not Unreadable:
                raise
            reasons += [] if str(error).startswith("it holds no text") else [str(error)]
            continue
        blocks += [block._replace(headings=(*above, *block.headings, *under)) for block in found]
    if not blocks and not message.attachments:
        raise Unreadable(reasons[0] if reasons else "it holds no text")
    return Text(blocks, "; ".join(reasons)), message.attachments


def page_in(content: bytes) -> str:
    """Returns the markup of a web page that was saved as one file, which is laid out as e-mail."""
    return "".join(body for _, body in _from_mime(content, None).bodies)


def _from_mime(content: bytes, encoding: str | None) -> _Message:
    if content.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")):  # An editor saved it again.
        content, encoding = decoded(content).encode(), "utf-8"
    root = email.message_from_bytes(content.lstrip(), policy=email.policy.default)
    if root.get_content_type() in _ENCRYPTED:
        raise Unreadable(
            "it is encrypted or sealed. Save the message from your mail program as PDF"
        )
    fields = {name: _header(root, name) for name in _FIELDS}
    sent = root["Date"]
    fields["Date"] = _date(sent.datetime) if sent and sent.datetime else str(sent or "")
    message = _Message(_header(root, "Subject"), fields, [], [])
    for part in _shown_parts(root):
        name, media = part.get_filename(), part.get_content_type()
        if media == "message/rfc822":
            inner = part.get_content()
            name = (name or str(inner["Subject"] or "message")).removesuffix(".eml")
            message.attachments.append(Attachment(f"{name}.eml", inner.as_bytes()))
            continue
        data = part.get_payload(decode=True) or b""
        if media in ("text/plain", "text/html") and not name and not part.is_attachment():
            text = decoded(data, encoding or part.get_content_charset(), media == "text/html")
            if part.get_param("format") == "flowed":
                space = "" if part.get_param("delsp") == "yes" else " "
                text = text.replace(" \r\n", space).replace(" \n", space)
            message.bodies.append((kinds.HTML if media == "text/html" else kinds.PLAIN, text))
        elif media not in _SIGNATURES and not _is_decoration(part, data):
            ending = mimetypes.guess_extension(media) or ".bin"
            message.attachments.append(Attachment(name or f"attachment{ending}", data))
    return message


def _parts(message: _Message) -> Iterator[tuple[kinds.Kind, str, tuple[str, ...]]]:
    """Yields each text with its last heading, and without the ">" before each quoted line."""
    for kind, body in message.bodies:
        if kind is not kinds.PLAIN:
            yield kind, body, ()
            continue
        lines = ((_QUOTE_MARKS.match(line), line) for line in body.splitlines())
        runs = itertools.groupby(lines, lambda pair: pair[0][0].count(">") if pair[0] else 0)
        for depth, run in runs:
            text = "\n".join(line[mark.end() if mark else 0 :] for mark, line in run)
            yield kind, text, (QUOTED,) if depth else ()


def _header(message: Any, name: str) -> str:
    return ", ".join(map(str, message.get_all(name, [])))


def _shown_parts(part: Any) -> Iterator[Any]:
    """Of alternatives the last is the richest, which keeps tables and what is struck out."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
        return
    inner = list(part.iter_parts())
    if part.get_content_subtype() == "alternative":
        wanted = ("text/plain", "text/html") if kinds.is_installed(kinds.HTML) else ("text/plain",)
        readable = [
            each for each in inner if each.get_content_type() in wanted or each.is_multipart()
        ]
        inner = readable[-1:] or inner
    for each in inner:
        yield from _shown_parts(each)


def _is_decoration(part: Any, data: bytes) -> bool:
    if part["Content-Location"] and not part.is_attachment():  # A saved page's styles and pictures.
        return True
    is_picture = part.get_content_maintype() == "image"
    return is_picture and not part.is_attachment() and len(data) < _LARGEST_LOGO


def _from_outlook(content: bytes) -> _Message:
    import oxmsg

    try:
        saved = oxmsg.Message.load(content)
        fields = {"From": saved.sender or ""}
        for person in saved.recipients:
            field = _FIELDS[(person.properties.int_prop_value(_RECIPIENT_KIND) or 1) % len(_FIELDS)]
            address = f"<{person.email_address}>" if person.email_address else ""
            fields[field] = f"{fields.get(field, '')}, {person.name} {address}".strip(", ")
        fields["Date"] = _date(saved.sent_date) if saved.sent_date else ""
        page = saved.html_body if kinds.is_installed(kinds.HTML) else None
        body = (kinds.HTML, page) if page else (kinds.PLAIN, saved.body or "")
        attachments = [
            Attachment(each.file_name or "attachment", each.file_bytes)
            for each in saved.attachments
            if not (page and _is_logo(each, page))
        ]
        return _Message(saved.subject, fields, [body], attachments)
    except Exception as error:  # Damage surfaces as almost any kind of error.
        raise Unreadable("it is damaged, or isn't an Outlook message") from error


def _is_logo(attachment: Any, page: str) -> bool:
    name = attachment.properties.str_prop_value(_CONTENT_ID)
    return bool(name) and f"cid:{name}" in page and attachment.size < _LARGEST_LOGO


def _date(moment: Any) -> str:
    return f"{moment.day} {moment:%B %Y, %H:%M %z}".strip()
