"""Writes small documents, and reads them back."""

import io

import docx
from reportlab.pdfgen.canvas import Canvas

from mcmemnet.core.document import Unread
from mcmemnet.documents import list_files, read_documents


def pdf(*pages, **options):
    """A page is a picture, or a list of (x, y, text), each maybe with a font and a size."""
    file = io.BytesIO()
    canvas = Canvas(file, (600, 800), invariant=True, **options)
    for page in pages:
        if isinstance(page, list):
            for x, y, text, *style in page:
                canvas.setFont(*(style or ("Helvetica", 10)))
                canvas.drawString(x, y, text)
        else:
            canvas.drawInlineImage(page, 0, 0, 600, 800)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def lines(*texts, x=60, y=700):
    return [(x, y - 12 * at, text) for at, text in enumerate(texts)]


def word(document):
    """Takes a python-docx document, or the text of one paragraph."""
    if isinstance(document, str):
        text, document = document, docx.Document()
        document.add_paragraph(text)
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def read(path, encoding=None):
    """Returns the documents under a path, and the reasons for the rest, both by name."""
    documents, reasons = {}, {}
    for listed in list_files(path):
        for each in [listed] if isinstance(listed, Unread) else read_documents(listed, encoding):
            assert each.name not in documents
            if isinstance(each, Unread):
                reasons[each.name] = each.reason
            else:
                documents[each.name] = each
    return documents, reasons


def blocks(folder, name, content):
    documents, reasons = read(write(folder, {name: content}) / name)
    assert not reasons
    return documents[name].blocks


def texts(folder, name, content):
    return [block.text for block in blocks(folder, name, content)]
