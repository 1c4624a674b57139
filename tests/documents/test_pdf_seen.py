"""A PDF's text is what a person sees on its pages: no less, no more, and no figure changed."""

import io
import zlib

import pikepdf
import pytest
from pikepdf import Array, Dictionary, Name

from mcmemnet.documents import pdf as pdf_reader
from mcmemnet.documents.outline import Unreadable
from tests.document_files import lines, pdf
from tests.documents.pdf_files import BOLD, document, drawn, edited, texts

SEEN = "The fair opens on 6 October."
UNSEEN = "It opens on 19 September."


def white(canvas):
    canvas.setFillGray(1)
    canvas.drawString(60, 600, UNSEEN)


def invisible(canvas):
    canvas.drawString(60, 600, UNSEEN, mode=3)


def transparent(canvas):
    canvas.setFillAlpha(0)
    canvas.drawString(60, 600, UNSEEN)


def blacked_out(canvas):
    canvas.drawString(60, 600, UNSEEN)
    canvas.rect(55, 595, 200, 16, fill=1)


def black_on_black(canvas):
    canvas.rect(55, 595, 200, 16, fill=1)
    canvas.drawString(60, 600, UNSEEN)


def typed_over(canvas):
    canvas.drawString(60, 700, UNSEEN)
    canvas.setFillGray(1)
    canvas.rect(55, 695, 200, 16, fill=1, stroke=0)


def clipped(canvas):
    path = canvas.beginPath()
    path.rect(0, 0, 50, 50)
    canvas.clipPath(path, stroke=0)
    canvas.drawString(60, 600, UNSEEN)


def off_the_page(canvas):
    canvas.drawString(620, 600, UNSEEN)


def cropped(canvas):
    canvas.setCropBox((0, 650, 600, 800))
    canvas.drawString(60, 600, UNSEEN)


def specks(canvas):
    canvas.setFontSize(0.5)
    canvas.drawString(60, 600, UNSEEN)


def struck(canvas):
    canvas.drawString(60, 600, UNSEEN)
    canvas.line(60, 603, 60 + canvas.stringWidth(UNSEEN), 603)


@pytest.mark.parametrize(
    "hide",
    [
        *(white, invisible, transparent, blacked_out, black_on_black, typed_over),
        *(clipped, off_the_page, cropped, specks, struck),
    ],
)
def test_unseen_text_is_left_out(hide):
    def page(canvas):
        canvas.saveState()
        hide(canvas)
        canvas.restoreState()
        canvas.drawString(60, 700, SEEN)

    assert texts(drawn(page)) == [SEEN]


def test_text_that_is_only_dressed_up_is_kept():
    def page(canvas):
        canvas.drawString(60, 700, "Underlined.")
        canvas.line(60, 698.5, 112, 698.5)
        canvas.drawString(60, 660, "Highlighted.")
        canvas.drawString(60, 620, "Crossed by a long rule.")
        canvas.line(20, 623, 580, 623)
        canvas.rect(55, 575, 200, 16, fill=1)
        canvas.setFillGray(1)
        canvas.drawString(60, 580, "White on black.")
        canvas.setFillGray(0.85)
        canvas.drawString(60, 540, "Pale.")
        canvas.setFillColorRGB(1, 1, 0, 0.4)
        canvas.rect(55, 655, 200, 16, fill=1, stroke=0)

    found = " ".join(texts(drawn(page)))
    assert found == "Underlined. Highlighted. Crossed by a long rule. White on black. Pale."


def test_only_the_struck_figure_of_a_redline_goes():
    def page(canvas):
        canvas.drawString(60, 700, "The rent is $9001200 a month.")
        start = 60 + canvas.stringWidth("The rent is $")
        canvas.rect(start, 702.7, canvas.stringWidth("900"), 0.6, fill=1, stroke=0)

    assert texts(drawn(page)) == ["The rent is $1200 a month."]


def test_a_layer_that_is_off_is_left_out_even_under_one_that_is_on():
    def add_layers(file):
        on, off = (file.make_indirect(Dictionary(Type=Name.OCG, Name=name)) for name in "ab")
        file.Root.OCProperties = Dictionary(OCGs=[on, off], D=Dictionary(OFF=[off]))
        file.pages[0].Resources.Properties = Dictionary(On=on, Off=off)
        for layer, text in (("Off", UNSEEN), ("On", SEEN)):
            content = f"/OC /{layer} BDC BT /F1 10 Tf 60 600 Td ({text}) Tj ET EMC"
            file.pages[0].contents_add(content.encode())

    assert texts(edited(pdf(lines("Autumn fair")), add_layers)) == ["Autumn fair", SEEN]


def annotated(content, *annotations):
    def add(file):
        made = (Dictionary(Type=Name.Annot, **each(file)) for each in annotations)
        file.pages[0].Annots = Array(map(file.make_indirect, made))

    return edited(content, add)


def test_typed_text_is_read_and_comments_and_strikes_are_not():
    def appearance(file):
        stream = file.make_stream(b"BT /F1 10 Tf 2 4 Td (Anne Roy) Tj ET")
        stream.Subtype, stream.BBox = Name.Form, [0, 0, 100, 14]
        stream.Resources = file.pages[0].Resources
        return Dictionary(N=stream)

    page = [(60, 700, "Name: ______________"), (60, 660, "Town:"), (60, 620, "Rent: 900 1200")]
    content = annotated(
        pdf(page),
        lambda file: {
            "Subtype": Name.FreeText,
            "Rect": [95, 697, 195, 711],
            "AP": appearance(file),
        },
        lambda _: {"Subtype": Name.FreeText, "Rect": [95, 656, 195, 670], "Contents": "Askby"},
        lambda _: {"Subtype": Name.Text, "Rect": [300, 656, 320, 670], "Contents": "Is it?"},
        lambda _: {"Subtype": Name.StrikeOut, "Rect": [86, 617, 104, 629]},
    )
    assert texts(content) == ["Name: Anne Roy", "Town: Askby", "Rent: 1200"]


def test_a_form_gives_its_values_and_ticks_but_no_prompts():
    def page(canvas):
        form = canvas.acroForm
        for at, label in enumerate(("Name:", "Phone:", "Town:", "Size:", "Word:", "Send by:")):
            canvas.drawString(60, 700 - 30 * at, label)
        form.textfield(value="Anne Roy", x=130, y=694, height=18)
        form.textfield(value="Click here to enter text.", x=130, y=664, height=18)
        form.choice(value="t", options=[("Askby", "a"), ("Tull", "t")], x=130, y=634, height=18)
        form.choice(value="Select one", options=["Select one", "Large"], x=130, y=604, height=18)
        form.textfield(value="sesame", fieldFlags="password", x=130, y=574, height=18)
        for x, label in ((130, "post"), (230, "courier")):
            form.checkbox(checked=label == "courier", x=x, y=548, size=10)
            canvas.drawString(x + 14, 550, label)

    assert texts(drawn(page)) == [
        *("Name: Anne Roy", "Phone:", "Town: Tull", "Size:", "Word:"),
        "Send by: courier (ticked; not ticked: post)",
    ]


@pytest.mark.parametrize("tick", ["cross", "letter", "dingbat"])
def test_boxes_that_are_drawn_are_ticked_or_not(tick):
    def page(canvas):
        canvas.drawString(60, 700, "Send by:")
        for x, label in ((130, "post"), (230, "courier")):
            canvas.rect(x, 698, 10, 10)
            canvas.drawString(x + 14, 700, label)
        if tick == "cross":
            canvas.lines([(230, 698, 240, 708), (230, 708, 240, 698)])
        else:
            canvas.setFont("Helvetica" if tick == "letter" else "ZapfDingbats", 9)
            canvas.drawString(231.5, 700, "X" if tick == "letter" else "✔")

    assert texts(drawn(page)) == ["Send by: courier (ticked; not ticked: post)"]


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (["A fee of $450", ("2", 4), " in May"], "A fee of $450 [2] in May"),
        (["Some 3 x 10", ("6", 4), " cells"], "Some 3 x 10^6 cells"),
        (["Some 10", ("-3", 4), "m long"], "Some 10^-3m long"),
        (["Of 40 m", ("2", 4), " on the 1", ("st", 4)], "Of 40 m² on the 1st"),
        (["It rose in 2019.", ("12", 4), " Then"], "It rose in 2019.¹² Then"),
        (["Add 2", ("1", 3), "/", ("2", -1), " cups"], "Add 2 1/2 cups"),
        (["Less CO", ("2", -2), " now"], "Less CO2 now"),
    ],
)
def test_raised_and_lowered_figures_stay_apart(parts, expected):
    def page(canvas):
        text = canvas.beginText(60, 700)
        for part in parts:
            words, rise = (part, 0) if isinstance(part, str) else part
            text.setFont("Helvetica", 6.5 if rise else 10)
            text.setRise(rise)
            text.textOut(words)
        canvas.drawText(text)

    assert texts(drawn(page)) == [expected]


def test_a_symbol_font_gives_its_own_letters_even_under_private_codes():
    def hide_letters(file):
        [font] = (f for f in file.pages[0].Resources.Font.values() if f.BaseFont == "/Symbol")
        font.ToUnicode = file.make_stream(b"begincmap 1 beginbfchar <6D> <F06D> endbfchar endcmap")

    content = pdf([(60, 700, "Take 50"), (98, 700, "µ", "Symbol", 10), (103.8, 700, "g a day.")])
    for each in (content, edited(content, hide_letters)):
        assert texts(each) in (["Take 50 µg a day."], ["Take 50 μg a day."])


@pytest.mark.parametrize(
    ("end", "start", "whole"),
    [
        ("10-", "20 mg", "10-20 mg"),
        ("10–", "20 mg", "10–20 mg"),
        ("claims@north-", "haven.example", "claims@north-haven.example"),
        ("anne-", "roy@mill.example", "anne-roy@mill.example"),
        ("www.mill.example/flood-", "damage", "www.mill.example/flood-damage"),
        ("pre-", "and post-war", "pre- and post-war"),
    ],
)
def test_the_end_of_a_line_changes_no_range_or_address(end, start, whole):
    page = lines(f"In ward 1020 the leaflet of the northhaven clinic says {end}", f"{start} today.")
    assert texts(pdf(page)) == [
        f"In ward 1020 the leaflet of the northhaven clinic says {whole} today."
    ]


@pytest.mark.parametrize("damage", ["garbled", "cut short", "missing"])
def test_a_damaged_page_is_named_and_a_blank_one_is_not(damage):
    def spoil(file):
        packed = zlib.compress(file.pages[2].Contents.read_bytes())
        if damage == "missing":
            del file.pages[2]["/Contents"]
        else:
            spoilt = packed[:2] + b"\xff" * 40 if damage == "garbled" else packed[:50]
            file.pages[2].Contents.write(spoilt, filter=Name.FlateDecode)

    with pikepdf.open(io.BytesIO(pdf(lines(SEEN), [], lines(UNSEEN)))) as file:
        spoil(file)
        file.save(saved := io.BytesIO(), compress_streams=False)
    text = pdf_reader.read(saved.getvalue(), None)
    assert [block.text for block in text.blocks] == [SEEN]
    assert "1 of its 3 pages (3)" in text.left_out


def test_a_form_that_only_a_viewer_lays_out_is_refused():
    content = edited(
        pdf(lines("Please wait...")), lambda f: setattr(f.Root, "NeedsRendering", True)
    )
    with pytest.raises(Unreadable, match="Print it to PDF"):
        pdf_reader.read(content, None)


def test_a_heading_may_end_in_a_full_stop():
    page = [(60, 730, "4. Rent and deposit.", BOLD, 10), *lines("The rent is due in May.")]
    assert document(pdf(page)).blocks[1].headings == ("4. Rent and deposit.",)


def test_a_long_strike_leaves_no_gap_between_cells():
    before, withdrawn = "The annual rent is ", "to be agreed between the parties in May "

    def page(canvas):
        canvas.drawString(60, 700, f"{before}{withdrawn}19,500.")
        start = 60 + canvas.stringWidth(before)
        canvas.line(start, 703, start + canvas.stringWidth(withdrawn), 703)

    assert texts(drawn(page)) == ["The annual rent is 19,500."]


def test_dots_that_are_drawn_start_items():
    def page(canvas):
        for x, y, text in lines("rye flour", "oat bran", x=72):
            canvas.circle(x - 8, y + 3, 1.8, fill=1, stroke=0)
            canvas.drawString(x, y, text)

    assert texts(drawn(page)) == ["• rye flour", "• oat bran"]


def test_letters_in_a_row_of_boxes_are_one_word():
    def page(canvas):
        canvas.drawString(60, 700, "Postcode:")
        for at, letter in enumerate("AB12CD"):
            canvas.rect(120 + 14 * at, 696, 14, 14)
            canvas.drawString(124 + 14 * at, 700, letter)

    assert texts(drawn(page)) == ["Postcode: AB12CD"]


def test_a_stacked_fraction_is_no_power():
    halves = [(85, 704.5, "1", "Helvetica", 6), (85, 697.5, "2", "Helvetica", 6)]
    page = [(60, 700, "Cut 2"), *halves, (92, 700, "inches off.")]
    assert texts(pdf(page)) == ["Cut 2 1/2 inches off."]
