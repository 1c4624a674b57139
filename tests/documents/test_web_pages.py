"""What a browser shows of a page is its text: no more and no less."""

import pytest

from mcmemnet.documents.web import markdown, page, rst


def text(source, reader=page):
    return " ¶ ".join(block.text for block in reader.read(source.encode(), None).blocks)


def links(*names):
    return "".join(f'<li><a href="/{at}">{name}</a>' for at, name in enumerate(names))


@pytest.mark.parametrize(
    "source",
    [
        "Rent <del>900</del><ins>1200</ins>",
        "Rent <s>900</s> <strike>950</strike>1200",
        'Rent <span style="text-decoration: line-through">900</span>1200',
        "<style>p .old { text-decoration: line-through }</style><p>Rent <b class=old>900</b>1200",
        "<style>i { display: none } #new { display:inline }</style>Rent <i>9</i><i id=new>1200</i>",
        "<style>@media print { b { display: none } }</style>Rent <b>1200</b>",
        "<style>b{display:none} @media (min-width:9em){b{display:inline}}</style>Rent <b>1200</b>",
        'Rent 1200<p hidden="true">900<section style="visibility:hidden">950</section>',
        'Rent 1200<span style="font-size:0">9</span><span style="color:#fff">5</span>',
        'Rent 1200<span style="position:absolute;left:-9999px">900</span>',
        '<p>Rent 1200<button>Buy</button><div style="display:none">900</div>',
        'Rent <input value="1200"><input placeholder="900"><input type=hidden value=950>',
        "Rent <select><option>900<option selected>1200</select><select><option>Choose one</select>",
        "<title></title><section><p>Rent</p></section></body></html>1200",
    ],
)
def test_only_what_stands_is_read(source):
    assert text(source).replace(" ¶", "") == "Rent 1200"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("10<sup>6</sup> m<sup>2</sup> on the 1<sup>st</sup>", "10^6 m² on the 1st"),
        ("$450<sup><b>2</b></sup>, CO<sub>2</sub>, 10<sup>−3</sup>", "$450 [2], CO2, 10^−3"),
        ('$450<span style="vertical-align:super">2</span>', "$450 [2]"),
        ("£149<sup>99</sup> in 2030<sup>a</sup>", "£149.99 in 2030 [a]"),
        ("2<sup>1</sup>&frasl;<sub>2</sub> cups", "2 1/2 cups"),
        ("<math><mn>2</mn><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", "2 1/2"),
        ("<math><msup><mn>10</mn><mn>6</mn></msup></math>", "10^6"),
        ('50 <font face="Symbol">m</font>g', "50 µg"),
        ('<div style="display:flex"><span>12</span><span>34</span></div>', "12 34"),
        (
            "<ol start=3><li><p>Open<ol type=a><li>Turn</ol><li value=9>Shut",
            "3. Open ¶ a. Turn ¶ 9. Shut",
        ),
        ('<ol reversed style="list-style:upper-roman"><li>Two<li>One', "II. Two ¶ I. One"),
        (
            "By: <input type=radio>post <input type=radio checked>van",
            "By: van (ticked; not ticked: post)",
        ),
        ("Pets? Yes ☐ No ☒", "Pets? No (ticked; not ticked: Yes)"),
        ("<details><summary>Fees</summary>None</details>", "Fees ¶ None"),
        (
            "<button aria-controls=a aria-expanded=false>Fees</button><p id=a hidden>None",
            "Fees ¶ None",
        ),
        ("<style>.answer{display:none}</style><h3>Fees</h3><p class=answer>None", "Fees ¶ None"),
        (
            f"<nav><ul>{links(*'ABC')}</ul></nav><h2>Shops</h2><ul>{links(*'XYZ')}",
            "Shops ¶ X ¶ Y ¶ Z",
        ),
        (f"<ul>{links('Rye $4', 'Oats $5', 'Bran $6')}", "Rye $4 ¶ Oats $5 ¶ Bran $6"),
        (
            "<p>Hi<footer><p>Call 555 0101<p>© 2030 Vinn Ltd. All rights reserved.",
            "Hi ¶ Call 555 0101",
        ),
        ("<p>Hi</p><ul class=menu><li>Soup<li>Pie</ul>", "Hi ¶ Soup ¶ Pie"),
        ("<table><tr><td><b>Who<td><b>Where<tr><td>Ida<td>Hull", "Who: Ida | Where: Hull"),
        ("<table><tr><th>Who<td>Ida<tr><th>Where<td>Hull", "Who | Ida ¶ Where | Hull"),
        ("<table><tr><th>A<th hidden>B<th>C<tr><td><s>1</s><td hidden>2<td>3", "A | C ¶ C: 3"),
    ],
)
def test_what_is_shown_is_kept(source, expected):
    assert text(source) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Set the <title>.\n\nEnd it by `</title>`.", "Set the <title>. ¶ End it by </title>."),
        (
            "<script> tags run.\n\nUse <select> or <name>.",
            "<script> tags run. ¶ Use <select> or <name>.",
        ),
        ("Start with <!-- and go on.\n\n<!-- unseen -->End", None),
        (
            "<script>var a;</script>\n\n<b>Rent</b> ~~900~~ 1200 <a@example.org>",
            "Rent 1200 a@example.org",
        ),
        ("- [x] Paid\n- [ ] Sent", "Paid (ticked) ¶ Not ticked: Sent"),
        ("Pay by:\n\n- [ ] cash\n- [x] card", "Pay by: card (ticked; not ticked: cash)"),
        ("Pay by: [ ] cash [X] card", "Pay by: card (ticked; not ticked: cash)"),
        ("Take [x] from a[x] or [] and go", "Take [x] from a[x] or [] and go"),
        ("A|B\n-|-\nRye|4|5", "A: Rye | B: 4, 5"),
        ("---\nlayout: post\nauthor: Ida\n---\nHi", "author: Ida ¶ Hi"),
    ],
)
def test_markdown(source, expected):
    assert text(source, markdown) == (expected or "Start with <!-- and go on. ¶ End")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("+-----+---+\n| Rye | 4 |\n+-----+---+\n| Oats | 7 |\n+-----+---+", "Rye | 4 ¶ Oats | 7"),
        (".. list-table::\n\n   * - Rye\n     - 4\n   * - Oats", "* - Rye ¶ - 4 ¶ * - Oats"),
        ("The mill\n====\n\nc. Open\nd. Shut", "The mill ¶ c. Open ¶ d. Shut"),
        ("10\\ :sup:`6` cells of *rye", "10^6 cells of *rye"),
    ],
)
def test_restructured_text(source, expected):
    assert text(source, rst) == expected
