"""Word's markup for what is shown, hidden, counted and embedded."""

import io
import zipfile

import pytest

from mcmemnet.documents.office import word

_SCHEMAS = "http://schemas.openxmlformats.org"
_NAMES = (
    f'xmlns="{_SCHEMAS}/wordprocessingml/2006/main" '
    f'xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main" '
    f'xmlns:m="{_SCHEMAS}/officeDocument/2006/math" '
    f'xmlns:r="{_SCHEMAS}/officeDocument/2006/relationships"'
)
_STYLES = (
    '<style w:styleId="Gone"><rPr><vanish/></rPr></style>'
    '<style w:styleId="Heir"><basedOn w:val="Gone"/></style>'
)


def packed(body, **parts):
    """A part's name is its kind, maybe with a digit, and is also the id of the link to it."""

    def links(targets):
        listed = "".join(
            f'<Relationship Id="{id}" Type="x/{id.rstrip("12")}" Target="{target}"/>'
            for id, target in targets.items()
        )
        return f"<Relationships>{listed}</Relationships>"

    parts = {"styles": _STYLES, **parts}
    names = {id: id + {"aFChunk": ".html", "oleObject": ".bin"}.get(id, ".xml") for id in parts}
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("_rels/.rels", links({"officeDocument": "/w/main.xml"}))
        archive.writestr("w/_rels/main.xml.rels", links(names | {"hyperlink": "#_top"}))
        archive.writestr("w/main.xml", f"<document {_NAMES}><body>{body}</body></document>")
        for id, content in parts.items():
            is_xml = names[id].endswith(".xml")
            archive.writestr(f"w/{names[id]}", f"<a {_NAMES}>{content}</a>" if is_xml else content)
    return file.getvalue()


def text(body, **parts):
    return " ¶ ".join(block.text for block in word.read(packed(body, **parts), None).blocks)


def run(words, settings=""):
    return f"<r><rPr>{settings}</rPr><t>{words}</t></r>"


def field(code, result="", form=""):
    mark = '<r><fldChar w:fldCharType="{}">{}</fldChar></r>'.format
    instruction = code if code.startswith("<") else f"<r><instrText>{code}</instrText></r>"
    return mark("begin", form) + instruction + mark("separate", "") + result + mark("end", "")


def item(words, depth=0, listed=1, mark=""):
    numbered = f'<numPr><ilvl w:val="{depth}"/><numId w:val="{listed}"/></numPr>'
    return f"<p><pPr>{numbered}<rPr>{mark}</rPr></pPr>{words and run(words)}</p>"


def level(depth, style, pattern, more=""):
    settings = f'<start w:val="1"/><numFmt w:val="{style}"/><lvlText w:val="{pattern}"/>{more}'
    return f'<lvl w:ilvl="{depth}">{settings}</lvl>'


RAISED = '<vertAlign w:val="superscript"/>'
HALF = "<m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>a+2</m:t></m:r></m:den></m:f>"
CHOICES = '<ddList><result w:val="1"/><listEntry w:val="Hull"/><listEntry w:val="York"/></ddList>'


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (run("9", "<strike/>") + run("8", "<dstrike/>") + run("1", '<strike w:val="0"/>'), "1"),
        (run("9", '<rStyle w:val="Heir"/>') + run("1"), "1"),
        ('<pPr><pStyle w:val="Heir"/></pPr>' + run("9") + run("1", '<vanish w:val="0"/>'), "1"),
        (run("9", '<color w:val="FFFFFF"/>') + run("1"), "1"),
        (f"<sdt><sdtPr><showingPlcHdr/></sdtPr>{run('Click')}</sdt>{run('1')}", "1"),
        (field(field("REF a", run("9")), run("1")), "1"),
        (run("50 ") + '<r><sym w:font="Symbol" w:char="F06D"/></r>' + run("g"), "50 µg"),
        (run("³", '<rFonts w:ascii="Symbol"/>') + run("18 \uf0b1 2"), "≥18 ± 2"),
        (
            run("10") + run("-", RAISED) + run("12", RAISED) + run(" m") + run("2", RAISED),
            "10^-12 m²",
        ),
        (run("2") + f"<m:oMath>{HALF}</m:oMath>" + run(" cups"), "2 1/(a+2) cups"),
        (run("10") + run("6", '<position w:val="8"/>'), "10^6"),
        (field("FORMDROPDOWN", form=f"<ffData>{CHOICES}</ffData>"), "York"),
        (
            field("FORMCHECKBOX", form="<ffData><checkBox><checked/></checkBox></ffData>")
            + run("Van"),
            "Van (ticked)",
        ),
        ('<r><sym w:font="Wingdings" w:char="F0A8"/></r>' + run("Van"), "Not ticked: Van"),
    ],
)
def test_a_paragraph_reads_as_it_is_shown(content, expected):
    assert text(f"<p>{content}</p>") == expected


def test_numbers_are_those_that_word_shows():
    levels = level(0, "upperRoman", "Article %1") + level(1, "decimalZero", "%1.%2", "<isLgl/>")
    again = f'<lvlOverride w:ilvl="0">{level(0, "ordinalText", "%1:")}</lvlOverride>'
    lists = f'<abstractNum w:abstractNumId="0">{levels}</abstractNum>' + "".join(
        f'<num w:numId="{id}"><abstractNumId w:val="0"/>{own}</num>'
        for id, own in [(1, ""), (2, again)]
    )
    body = (
        item("A")
        + item("", mark="<del/>")
        + item("B")
        + item("", 1)
        + item("C", 1)
        + item("D", 0, 2)
    )
    assert text(body, numbering=lists) == "Article I A ¶ Article II B ¶ 2.02 C ¶ Third: D"


def test_headers_and_footers_in_use_are_given_once():
    references = "".join(
        f'<{id.rstrip("12")}Reference w:type="{kind}" r:id="{id}"/>'
        for id, kind in [("header1", "default"), ("header2", "first"), ("footer", "default")]
    )
    parts = {
        "header1": f"<p>{run('Ref 7')}</p>",
        "header2": f"<p>{run('Turned off')}</p>",
        "footer": f"<p>{run('Ref 7')}</p><p>{run('Hull - Page ')}{field('PAGE', run('3'))}</p>",
    }
    assert (
        text(f"<p>{run('Dear Ida')}</p><sectPr>{references}</sectPr>", **parts)
        == "Ref 7 ¶ Dear Ida ¶ Hull"
    )


def test_merged_skipped_and_deleted_cells():
    def row(*cells, settings=""):
        pairs = (cell if isinstance(cell, tuple) else (cell, "") for cell in cells)
        own = "".join(f"<tc><tcPr>{merge}</tcPr><p>{run(words)}</p></tc>" for words, merge in pairs)
        return f"<tr><trPr>{settings}</trPr>{own}</tr>"

    rows = [
        row("Price", settings='<tblHeader/><gridBefore w:val="1"/>'),
        row("Rye", ("4", '<vMerge w:val="restart"/>')),
        row("Bran", ("", "<vMerge/>")),
        row("Malt", "9", settings="<del/>"),
        row("Oats", ("", '<vMerge w:val="restart"/>')),
    ]
    assert text(f"<tbl>{''.join(rows)}</tbl>") == "Rye | Price: 4 ¶ Bran | Price: 4 ¶ Oats"


def test_an_embedded_file_is_read_or_named():
    assert text('<altChunk r:id="aFChunk"/>', aFChunk="<p>Built <s>1900</s>1987") == "Built 1987"
    held = '<o:OLEObject xmlns:o="urn:schemas-microsoft-com:office:office" r:id="oleObject"/>'
    found = word.read(packed(f"<p><r><object>{held}</object></r></p>", oleObject="x"), None)
    assert "(oleObject.bin) isn't read" in found.left_out
