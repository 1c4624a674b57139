"""OCR, and the places of words on the pages of PDFs and pictures."""

import concurrent.futures
import io
import stat

import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps
from reportlab.lib.utils import ImageReader

from mcmemnet.documents import job, ocr, picture, worker
from mcmemnet.documents import pdf as pdf_reader
from mcmemnet.documents.ocr import boxes, engine, ink
from mcmemnet.documents.ocr.engine import Recognised, RecognisedLine
from mcmemnet.documents.outline import Unreadable
from mcmemnet.documents.page_images import page_image, page_shapes
from mcmemnet.questions.passage_file import read_passage
from tests.document_files import lines, pdf, read, write
from tests.documents.pdf_files import document, drawn, edited, texts

RENT = "The rent is 900 a month."
BLANK = Image.new("RGB", (60, 80), "white")
needs_ocr = pytest.mark.skipif(not ocr.is_installed(), reason="The extra `ocr` isn't installed.")


def saved(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def red_box(image):
    """Where the red ink is, as fractions of the image."""
    red, green, _ = image.split()
    is_red = bytes(255 * (r > g + 100) for r, g in zip(red.tobytes(), green.tobytes(), strict=True))
    left, top, right, bottom = Image.frombytes("L", image.size, is_red).getbbox()
    return left / image.width, top / image.height, right / image.width, bottom / image.height


def place_of(found, word):
    start = found.text.index(word)
    [place] = found.places(start, start + len(word))
    return place


def rent_page(canvas):
    canvas.drawString(100, 700, "The rent is")
    canvas.drawString(171, 700, "a month.")
    canvas.setFillColorRGB(1, 0, 0)
    canvas.drawString(151, 700, "900")


@pytest.fixture
def fake_ocr(monkeypatch):
    """Finds `RENT` in any picture. Returns the list of those that it was asked to read."""
    asked = []

    def recognise(image):
        asked.append(image)
        words = [(word, 100 + 50 * at, 145 + 50 * at) for at, word in enumerate(RENT.split())]
        corners = [(100, 300), (395, 300), (395, 315), (100, 315)]
        return Recognised([RecognisedLine(corners, words, 1)], 600, 800, 0)

    monkeypatch.setattr(engine, "recognise", recognise)
    monkeypatch.setattr(ocr, "is_installed", lambda: True)
    monkeypatch.setattr("mcmemnet.documents.ocr.cache._version", lambda: b"fake")
    return asked


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_words_place_is_where_the_pages_image_shows_it(rotation):
    def turn(file):
        file.pages[1].Rotate, file.pages[1].CropBox = rotation, [50, 600, 350, 750]

    content = edited(drawn(lambda canvas: canvas.drawString(60, 400, "Lease"), rent_page), turn)
    found = document(content)
    assert found.blocks[1].text == RENT
    place, image = place_of(found, "900"), page_image(content, 2, width=300)
    assert place.page == 2 and place.box == pytest.approx(red_box(image), abs=0.025)
    assert page_shapes(content)[1] == pytest.approx(image.height / image.width, rel=0.01)


def test_a_cells_place_is_its_own_and_not_its_headers():
    page = [*lines("Port", "Askby", "Tull"), *lines("2030", "30", "41", x=300)]
    found = document(pdf(page))
    [cell] = (cell for cell in found.cells() if found.text[cell.start : cell.end] == "30")
    [place] = found.places(cell.start, cell.end)
    assert place.box == pytest.approx((300 / 600, 103.5 / 800, 311 / 600, 114.5 / 800), abs=0.002)


def test_pages_are_rendered_from_many_threads():
    content = drawn(rent_page)
    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        images = set(pool.map(lambda _: page_image(content, 1, 200).tobytes(), range(40)))
    assert len(images) == 1
    with pytest.raises(Unreadable, match="no page 2"):
        page_image(content, 2)


def scan(canvas):
    canvas.drawImage(ImageReader(BLANK), 0, 0, 600, 800)


def stamped(canvas):
    scan(canvas)
    canvas.drawString(40, 780, "Envelope 7C1A-90E2")


def test_a_stamped_scan_is_read_and_only_that_page(fake_ocr):
    found = document(drawn(lambda canvas: canvas.drawString(60, 400, "Lease"), stamped))
    assert [block.text for block in found.blocks] == ["Lease", "Envelope 7C1A-90E2", RENT]
    assert found.by_ocr and len(fake_ocr) == 1 and place_of(found, "900").page == 2


@pytest.mark.parametrize("layer", ["invisible", "behind"])
def test_a_scan_with_a_layer_of_text_needs_no_ocr(fake_ocr, layer):
    def page(canvas):
        canvas.drawString(60, 400, "Pay in coin on the first day.", mode=3 * (layer == "invisible"))
        scan(canvas)

    assert texts(drawn(page)) == ["Pay in coin on the first day."]
    assert document(drawn(page)).by_ocr and not fake_ocr


def test_without_the_extra_the_reason_says_what_to_install(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    for reader, content in ((picture, saved(BLANK, "PNG")), (pdf_reader, drawn(scan))):
        with pytest.raises(Unreadable, match=r"OCR.*mcmemnet\[ocr\]"):
            reader.read(content, None)
    text = pdf_reader.read(drawn(rent_page, stamped), None)
    assert "1 of its 2 pages (2)" in text.left_out and "mcmemnet[ocr]" in text.left_out
    assert not text.by_ocr


def test_each_page_is_recognised_once_and_kept_for_its_owner(fake_ocr, tmp_path):
    pages = saved(BLANK, "TIFF", save_all=True, append_images=[ImageOps.invert(BLANK), BLANK])
    steps = []
    with job.running(tmp_path / "cache", steps.append):
        first = picture.read(pages, None)
        assert picture.read(pages, None) == first and len(fake_ocr) == 2
        kept = list(tmp_path.rglob("*.json"))
        kept[0].write_text("[[")
        assert picture.read(pages, None) == first and len(fake_ocr) == 3
    assert [block.page for block in first.blocks] == [1, 2, 3]
    assert steps[:3] == [f"OCR, page {page} of 3" for page in (1, 2, 3)]
    assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in tmp_path.rglob("*"))


def test_a_passage_file_is_recognised_once(fake_ocr, tmp_path, monkeypatch):
    monkeypatch.setattr(
        worker, "read", lambda _, *file: picture.read(*file)
    )  # Here, with the fake.
    path = str(write(tmp_path, {"lease.png": saved(BLANK, "PNG")}) / "lease.png")
    assert [read_passage(path, None, tmp_path / "data")[0] for _ in range(2)] == [RENT, RENT]
    assert len(fake_ocr) == 1


def test_a_damaged_picture_has_its_reason(fake_ocr):
    for content in (b"no picture", saved(Image.effect_noise((99, 99), 50), "PNG")[:900]):
        with pytest.raises(Unreadable, match="damaged"):
            picture.read(content, None)


@needs_ocr
@pytest.mark.slow
def test_photographs_are_read_whichever_way_up(tmp_path):
    upright = page_image(drawn(rent_page), 1, 1500).crop((200, 190, 600, 290))
    exif = Image.Exif()
    exif[0x0112] = 6  # The camera says to turn it to the right.
    files = {
        "exif.jpg": saved(upright.rotate(90, expand=True), "JPEG", exif=exif, quality=95),
        "on_its_side.png": saved(upright.rotate(90, expand=True), "PNG"),
        "slanted.tif": saved(
            upright.rotate(4, Image.Resampling.BICUBIC, fillcolor="white"), "TIFF"
        ),
    }
    documents, reasons = read(write(tmp_path, files))
    assert not reasons
    for name, content in files.items():
        found = documents[name]
        assert (found.text, found.by_ocr) == (RENT, True)
        left, top, right, bottom = place_of(found, "900").box
        ink = red_box(page_image(content, 1))
        assert left < (ink[0] + ink[2]) / 2 < right and top < (ink[1] + ink[3]) / 2 < bottom
        assert (right - left) * (bottom - top) < 0.08


def in_the_ink(printed, recognised, raised="", struck=""):
    """Draws a line, and returns the words that are kept of what the model would make of it."""
    image, font = Image.new("RGB", (400, 44), "white"), ImageFont.load_default(28)
    pen, letters, x = ImageDraw.Draw(image), [], 0
    for letter in printed:
        own = ImageFont.load_default(19) if letter in raised else font
        pen.text((x, 22 if letter in raised else 33), letter, "black", own, "ls")
        letters += [(x, x + own.getlength(letter))] * (letter != " ")
        x += own.getlength(letter)
    if struck:
        start = font.getlength(printed[: printed.index(struck)])
        pen.line((start, 24, start + font.getlength(struck), 24), "black", 2)
    words, left_out = ink.words_of(
        image, [(0, 0), (400, 0), (400, 44), (0, 44)], recognised, letters
    )
    return " ".join(word[0] for at, word in enumerate(words) if at not in left_out)


def test_the_ink_shows_what_the_model_missed():
    assert in_the_ink("The excess on it", "The excesson it") == "The excess on it"
    assert in_the_ink("It runs until 2030", "It runs until2030") == "It runs until 2030"
    assert in_the_ink("Pay 7001500 a year", "Pay 7001500 a year", struck="700") == "Pay 1500 a year"
    assert in_the_ink("Pay in cash coin", "Pay in cash coin", struck="cash") == "Pay in coin"
    assert (
        in_the_ink("It holds 106 sacks", "It holds 106 sacks", raised="6") == "It holds 10^6 sacks"
    )
    assert in_the_ink("The fee 44 - 2029-30", "The fee 44 - 2029-30") == "The fee 44 - 2029-30"


@pytest.mark.parametrize("date", ["14 April 2030", "April 14, 2030.", "1st Sept"])
def test_a_date_gets_back_its_spaces(fake_ocr, monkeypatch, date):
    found = engine.recognise(BLANK)
    found.lines[0] = found.lines[0]._replace(words=[(date.replace(" ", ""), 100, 395)])
    monkeypatch.setattr(engine, "recognise", lambda _: found)
    assert texts(drawn(scan)) == [date]


def test_a_scans_struck_words_are_left_out_and_their_page_is_named(fake_ocr, monkeypatch):
    found = engine.recognise(BLANK)
    found.lines[0] = found.lines[0]._replace(struck=[3])
    monkeypatch.setattr(engine, "recognise", lambda _: found)
    text = pdf_reader.read(drawn(rent_page, scan), None)
    assert text.blocks[1].text == "The rent is a month."
    assert text.left_out == "words that look struck out are left out of 1 of its 2 pages (2)"


def test_tick_boxes_are_told_from_letters_and_bullets():
    image = Image.new("RGB", (400, 60), "white")
    pen = ImageDraw.Draw(image)
    for left, fill in ((10, None), (60, None), (110, "black")):
        pen.rectangle((left, 20, left + 22, 42), fill, "black", 2)
    pen.line((64, 30, 70, 38, 90, 10), "black", 2)
    pen.text((160, 10), "ODD 0 Hm", "black", ImageFont.load_default(32))
    found = [(box.left, box.is_ticked) for box in boxes.found_in(image, 36)]
    assert found == [(10, False), (60, True)]
