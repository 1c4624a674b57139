"""Plain text, HTML, Markdown and reStructuredText."""

import pytest

from mcmemnet.core.document import Block
from tests.document_files import blocks, read, texts, write

SOURCES = {
    "a.txt": """-*- text -*-
The mill
========

Zoë Kask bought the old mill from Acme in the spring, and she man-
aged it for years.
""",
    "a.md": """---
layout: page
---
# The mill

[![build](https://example.org/b.svg)](https://example.org)

Zoë Kask bought the **old** mill from [Acme](https://example.org) in the spring,
and she managed it for years.<!-- check -->
""",
    "a.rst": """The mill
========

.. image:: https://example.org/b.svg

.. contents::

Zoë Kask bought the *old* mill from :ref:`Acme <acme>` in the spring,
and she managed it for years.
""",
    "a.html": """<title>Site</title><script>var a = "<p>";</script>
<header><nav><a href="/">Home</a></nav>Welcome</header>
<div class="cookie-banner">We keep one cookie.</div>
<p>Next: <a href="b.html" rel="next">The barn</a></p>
<h1>The mill<a href="#mill">#</a></h1>
<ul><li><a href="#a">Wheel</a><li><a href="#b">Pond</a><li><a href="#c">Roof</a></ul>
<p>Zoë Kask bought the <b>old</b> mill from Acme in the spring,<sup><a href="#n">1</a></sup>
and she managed it for years.<span style="display: none">Buy now</span></p>
<footer>All rights reserved</footer>
""",
}
SOURCES["README"] = SOURCES["a.md"]
SOURCES["NEWS.Debian"] = SOURCES["a.rst"]
SAVED = {
    "as it is": lambda text: text,
    "on Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "from a terminal": lambda text: text.replace("Zoë", "\x1b[32mZoë\x1b[0m"),
    "pasted": lambda text: text.replace(" The mill", "\xa0The mill").replace("Kask", "Kask\0"),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", SOURCES)
def test_every_kind_gives_the_same_text(tmp_path, name, saved):
    text = "Zoë Kask bought the old mill from Acme in the spring, and she managed it for years."
    assert blocks(tmp_path, name, SAVED[saved](SOURCES[name])) == (
        Block("The mill", ("The mill",)),
        Block(text, ("The mill",)),
    )


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.md", "| Day | Price |\n|--|--|\n| Monday | 4 |\n| Monday | 5 |"),
        ("a.rst", "====== =====\nDay    Price\n====== =====\nMonday 4\nMonday 5\n====== ====="),
        ("a.htm", "<table><tr><th>Day<th>Price<tr><td rowspan=2>Monday<td>4<tr><td>5</table>"),
    ],
)
def test_a_row_names_its_columns(tmp_path, name, source):
    assert texts(tmp_path, name, source) == ["Day: Monday | Price: 4", "Day: Monday | Price: 5"]


def test_items_fields_and_code_keep_their_lines(tmp_path):
    listed = ["- Open on Monday", "- Closed on Sunday"]
    fields = ["Owner: Zoë Kask, who bought it from Acme in the spring", "Built: 1850"]
    assert texts(tmp_path, "a.txt", "\n".join([*listed, "", *fields])) == listed + fields
    code = ["mill --open --wheel=north --sluice=half --log=today.txt", "mill --close"]
    assert texts(tmp_path, "a.md", "\n".join(["```sh", *code, "```"])) == code


def test_a_section_about_a_menu_and_links_to_elsewhere_are_text(tmp_path):
    links = "".join(f'<li><a href="https://example.org/{n}">Farm {n}</a>' for n in "ABC")
    page = (
        "<header><h1>Inn</h1><ul><li>Sign in</ul></header>"
        f'<main><section id="menu"><h2>Menu</h2>Soup costs 4.</section><ul>{links}</ul></main>'
    )
    assert texts(tmp_path, "a.html", page)[:4] == ["Inn", "Menu", "Soup costs 4.", "Farm A"]


def test_encodings(tmp_path):
    files = {
        "declared.html": '<meta charset="iso-8859-1"><p>Zoë’s mill'.encode("cp1252"),
        "western.txt": "Mill\n\nZoë’s mill".encode("cp1252"),
        "wide.txt": "Zoë’s mill".encode("utf-16"),
    }
    documents, reasons = read(write(tmp_path, files))
    assert documents["declared.html"].text == "Zoë’s mill"
    assert documents["western.txt"].text == "Mill\n\nZoë’s mill"
    assert documents["wide.txt"].text == "Zoë’s mill" and not reasons
    named, _ = read(write(tmp_path, {"central.txt": "Łódź".encode("cp1250")}), "cp1250")
    assert (named["central.txt"].text, named["wide.txt"].text) == ("Łódź", "Zoë’s mill")


def test_a_stray_byte_garbles_nothing(tmp_path):
    sentence = "Zoë said “50 µg costs €4”."
    files = {
        "a.txt": sentence.encode() + b"\n\n\xa9 Ash Mill",
        "b.html": b"<meta charset=utf-8><!-- \x92 --><p>" + sentence.encode(),
        "c.html": b"<p>" + sentence.encode("cp1252"),
        "d.csv": b"id,text\n1," + sentence.encode() + b"\n2,The caf\xe9 shut.",
        "e.txt": "“CAFÉ” or «\xa0café\xa0»".encode("cp1252"),
    }
    found = {name: each.text for name, each in read(write(tmp_path, files))[0].items()}
    assert found["a.txt"] == f"{sentence}\n\n© Ash Mill"
    assert found["b.html"] == found["c.html"] == found["d.csv/1"] == sentence
    assert (found["d.csv/2"], found["e.txt"]) == ("The café shut.", "“CAFÉ” or « café »")


def test_restructured_text_opens_no_other_file(tmp_path):
    other = write(tmp_path, {"other.csv": "private"}) / "other.csv"
    source = (
        f"Start.\n\n.. include:: {other}\n\n.. csv-table::\n   :file: {other}\n\n"
        ".. unknown:: Bring\n   :colour: red\n\n   boots.\n"
    )
    assert texts(tmp_path, "a.rst", source) == ["Start.", "Bring", "boots."]


def test_markdowns_footnotes_are_kept(tmp_path):
    source = "It costs 45[^a], or `[^b]`.\n\n[^a]: 2030"
    assert texts(tmp_path, "a.md", source) == ["It costs 45 [a], or [^b].", "[a] 2030"]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<style>.a{height:0;overflow:hidden}</style><p class=a>Old<p>New", "New"),
        ("<p style='max-height:0'>Old<p style='height:0'>New", "New"),
        ("<p style='clip:rect(0,0,0,0)'>Old<p style='font-size:0'><b>Old</b><p>New", "New"),
        ("<button>Why?</button><div style='max-height:0'>So.</div>", "Why? So."),
        ("<p>12<span style='margin-left:2em'>34</span>", "12 34"),
        ("<p style='display:flex'><span>Total</span><span>40</span>", "Total 40"),
        ("<table><td>Rye<td><img alt=Yes><td><i class='fa fa-times'></i></table>", "Rye | ✓ | ✗"),
    ],
)
def test_what_a_style_or_an_icon_shows(tmp_path, markup, expected):
    assert " ".join(texts(tmp_path, "a.html", markup)) == expected
