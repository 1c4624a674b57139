"""A form's labels keep their own values, and its blanks stay blank."""

import docx
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from mcmemnet.documents import plain, write_ins
from tests.document_files import texts, word
from tests.documents import pdf_files
from tests.documents.test_tables import document


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Boat|Tern|Launch date|4 May 2031;Berth||Crew|6", "Berth | ____"),
        ("Name|Ivo Kask|Role|Miller;Site|Tarn|Checked by|Ada;Phone||Shift|Late", "Role | Miller"),
    ],
)
def test_fields_side_by_side_each_get_a_row(source, expected):
    assert expected in [block.text for block in document(source).blocks]


@pytest.mark.parametrize(
    "source",
    [
        "Name|Team|Role|Room;Ivo|Dairy|Clerk|Attic;Ada|Bakery|Cook|Annex",
        "Ivo|Dairy|Clerk|41;Ada|Bakery|Cook|57",
        "*Date|Mill|Site|Crop;Phone|41|Name|Rye;Fax|none|Code|Oats",
    ],
)
def test_a_table_of_four_columns_keeps_its_rows(source):
    assert all(block.text.count(" | ") == 3 for block in document(source).blocks)


def test_an_empty_field_of_a_pdf_is_marked():
    def page(canvas):
        for at, (label, value) in enumerate((("Fee", ""), ("Boat", "Tern"), ("Berth", ""))):
            canvas.drawString(60, 700 - 30 * at, label)
            canvas.acroForm.textfield(value=value, x=160, y=694 - 30 * at, height=18)

    assert pdf_files.texts(pdf_files.drawn(page)) == ["Fee | ____", "Boat | Tern", "Berth | ____"]


def test_only_a_line_that_is_written_on_is_left_out_and_never_of_plain_text():
    assert write_ins.without_lines("By:___Ivo Kask__ Fee: ___£4___") == "By: Ivo Kask Fee: £4"
    for kept in ("By:____Date:____", "By____Date____", "this ___day of___", "___Yes ___No"):
        assert write_ins.without_lines(kept) == kept
    assert plain.read("By: ___Ivo___")[0].text == "By: ___Ivo___"


@pytest.mark.parametrize(("kind", "mark"), [("footnote", "[1]"), ("endnote", "[i]")])
def test_a_word_note_has_its_mark_in_both_places(tmp_path, kind, mark):
    file, w = docx.Document(), nsdecls("w")
    run = f'<w:r {w}><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:{kind}Reference w:id="7"/>'
    file.add_paragraph("Berths: 12")._p.append(parse_xml(f"{run}</w:r>"))
    note = f'<w:{kind} w:id="7"><w:p><w:r><w:t>Two are dry.</w:t></w:r></w:p></w:{kind}>'
    content = f"<w:{kind}s {w}>{note}</w:{kind}s>".encode()
    file.part.relate_to(
        Part(PackURI(f"/word/{kind}s.xml"), "application/xml", content, file.part.package),
        f"http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}s",
    )
    assert texts(tmp_path, "a.docx", word(file)) == [f"Berths: 12 {mark}", f"{mark} Two are dry."]


def test_a_long_field_of_a_typed_form_does_not_run_on_into_the_next():
    fields = [
        "Next of kin: Ivo Kask, of 9 Kiln Road, 0100 496 000",
        "Doctor:",
        "Held by the warden: No",
    ]
    assert [block.text for block in plain.read("\n".join(fields))] == fields
