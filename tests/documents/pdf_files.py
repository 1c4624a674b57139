"""Draws small PDFs, and reads them in this process."""

import io

import pikepdf
from reportlab.pdfgen.canvas import Canvas

from mcmemnet.core.document import Document
from mcmemnet.documents import pdf

BOLD = "Helvetica-Bold"


def drawn(*pages):
    """Each page is a function that draws on a canvas, which starts in Helvetica at 10 points."""
    file = io.BytesIO()
    canvas = Canvas(file, (600, 800), invariant=True)
    for draw in pages:
        canvas.setFont("Helvetica", 10)
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def edited(content, edit):
    """Returns a PDF after a function has changed it in pikepdf."""
    file = io.BytesIO()
    with pikepdf.open(io.BytesIO(content)) as opened:
        edit(opened)
        opened.save(file)
    return file.getvalue()


def document(content):
    text = pdf.read(content, None)
    assert not text.left_out
    return Document("a.pdf", tuple(text.blocks), text.by_ocr)


def texts(content):
    return [block.text for block in document(content).blocks]
