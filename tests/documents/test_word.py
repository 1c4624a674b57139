import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from mcmemnet.core import limits
from mcmemnet.core.document import Block
from mcmemnet.documents.office.word import read as read_word
from mcmemnet.documents.outline import Unreadable
from tests.document_files import blocks, read, texts, word, write


def test_headings_lists_and_tables(tmp_path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Confidential"
    document.add_heading("Terms", 1)
    document.add_paragraph().add_run("Payment").bold = True
    for text in ("Pay in a week.", "Pay in full."):
        document.add_paragraph(text, "List Number")
    document.add_heading("Prices", 1)
    table = document.add_table(3, 2, "Light List")
    for at, text in enumerate(("Item", "Price", "Rye", "420", "", "95")):
        table.cell(*divmod(at, 2)).text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    found = blocks(tmp_path, "a.DOCX", word(document))
    assert tuple(Block(block.text, block.headings) for block in found) == (
        Block("Confidential"),
        Block("Terms", ("Terms",)),
        *(
            Block(text, ("Terms", "Payment"))
            for text in ("Payment", "1. Pay in a week.", "2. Pay in full.")
        ),
        Block("Prices", ("Prices",)),
        Block("Item: Rye | Price: 420", ("Prices",)),
        Block("Item: Rye | Price: 95", ("Prices",)),
    )


def test_changes_are_accepted_and_hidden_text_is_left_out(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("The rent is ")
    for change in (
        "<w:del {}><w:r><w:delText>400</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>500</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    paragraph.add_run(" (ask for more)").font.hidden = True
    paragraph.add_run(" for 10")
    paragraph.add_run("2").font.superscript = True
    paragraph.add_run(" days.")
    assert texts(tmp_path, "a.docx", word(document)) == ["The rent is 500 for 10^2 days."]


def test_files_that_give_no_text(tmp_path):
    files = {
        "blank.docx": word(""),
        "cut.docx": word("Text.")[:2000],
        "locked.docx": b"\xd0\xcf\x11\xe0" + bytes(100),
        "old.doc": b"\xd0\xcf\x11\xe0",
    }
    documents, reasons = read(write(tmp_path, files))
    causes = ("no text", "damaged", "password", "Save it as .docx")
    assert not documents
    for name, cause in zip(files, causes, strict=True):
        assert cause in reasons[name]


def test_a_file_that_unpacks_to_too_much_is_not_unpacked(monkeypatch):
    monkeypatch.setattr(limits, "MEMBER_BYTES", 100_000)
    content = word("word " * 30_000)
    assert len(content) < limits.MEMBER_BYTES
    with pytest.raises(Unreadable, match="unpacks to over the limit of 100,000 bytes"):
        read_word(content, None)
