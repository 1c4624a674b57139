"""Other files inside a Word file: imported pages and text, and embedded Office files."""

import importlib
import io
import posixpath

from mcmemnet.documents import kinds, mail, plain
from mcmemnet.documents.outline import Text, Unreadable
from mcmemnet.files.lines import decoded
from mcmemnet.files.walk import Member

_IN_THE_WORKER = (kinds.HTML, kinds.WORD, kinds.EXCEL, kinds.POWERPOINT)
_DEEPEST = 3
_depth = 0


def read(part: str, content: bytes) -> Text:
    """Returns a part's text, or no blocks and the reason."""
    global _depth
    name = posixpath.basename(part)
    _depth += 1
    try:
        if _depth > _DEEPEST:
            raise Unreadable("it lies too deep")
        kind, _ = kinds.opened(Member(name, name, lambda: io.BytesIO(content)))
        if kind is kinds.PLAIN:
            return Text(plain.read(decoded(content)))
        if kind is kinds.MAIL:
            kind, content = kinds.HTML, mail.page_in(content).encode()
        if kind not in _IN_THE_WORKER:
            raise Unreadable("it is of another kind")
        return importlib.import_module(f"mcmemnet.documents.{kind.module}").read(content, None)
    except Unreadable:
        return Text([], f"an object inside it ({name}) isn't read. Save the whole as PDF")
    finally:
        _depth -= 1
