"""Writes in plain text what a page shows by a font or by position, so that no figure changes."""

import re

RAISED, LOWERED, LEVEL = "\x02", "\x03", "\x04"
"""A reader puts raised or lowered text between one of the first two and the last: see `level`."""
TICKED, UNTICKED = "☒", "☐"

_SYMBOL = dict(
    zip(
        [*range(0x20, 0x7F), *range(0xA0, 0xFF)],
        " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ"
        "[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼"
        "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓"
        "◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭",
        strict=True,
    )
)
_WINGDINGS = {
    **{0x20: " ", 0x28: "☎", 0x2A: "✉", 0x4A: "☺", 0x4C: "☹", 0xAB: "★", 0xFB: "✗", 0xFC: "✓"},
    **{0xDF: "←", 0xE0: "→", 0xE1: "↑", 0xE2: "↓", 0xE7: "←", 0xE8: "→", 0xE9: "↑", 0xEA: "↓"},
    **dict.fromkeys((0x6F, 0xA8), UNTICKED),
    **dict.fromkeys((0x70, 0x71, 0x72), "❑"),  # These are bullets more often than tick boxes.
    **dict.fromkeys((0x78, 0xFD, 0xFE), TICKED),
    **dict(zip(range(0x81, 0x8B), "①②③④⑤⑥⑦⑧⑨⑩", strict=True)),
    **dict(zip(range(0x8C, 0x96), "❶❷❸❹❺❻❼❽❾❿", strict=True)),
}
_WINGDINGS_2 = {
    **{0x20: " ", 0x4F: "✗", 0x50: "✓"},
    **dict.fromkeys((0x2A, 0xA3), UNTICKED),
    **dict.fromkeys((0x51, 0x52, 0x53, 0x54), TICKED),
}
_PRIVATE = 0xF000
"""Windows gives a symbol font's characters this code plus their own."""
_OTHER_PICTURE = "•"

_SUPERSCRIPTS = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SAME_WHEN_RAISED = re.compile(r"(?i)st|nd|rd|th|[^\w(+−–-].*|\(.*\)")
_POWER = re.compile(r"[-+−–]?\d+(?:[.,]\d+)*")
_AMOUNT = re.compile(r"(?:[$£€¥] ?\d[\d,.]*|\d,\d{3}(?:\.\d+)?|\d%|\b(?:19|20)\d\d)\)?$")
"""Nobody raises money, a percentage or a year to a power, so what follows is a footnote's mark."""
_WHOLE_PRICE = re.compile(r"[$£€] ?\d[\d,]*$")
_CENTS = re.compile(r"0\d|[2-9]\d")
"""Shops raise them. A mark from 10 to 19 is more likely a footnote's."""
_CHARACTERS_BEFORE = 24
_ONE_TERM = re.compile(r"\w+|[\d.]+|\([^()]*\)")
_MOVED = re.compile(f"([{RAISED}{LOWERED}])([^{RAISED}{LOWERED}{LEVEL}]*){LEVEL}")
_ADJOINING = re.compile(f"({RAISED}|{LOWERED})([^{LEVEL}]*){LEVEL}(?:\\1([^{LEVEL}]*){LEVEL})")
_TYPED_FRACTION = re.compile(f"(\\d?){RAISED}(\\d+){LEVEL}[/⁄]{LOWERED}?(\\d+){LEVEL}?")


def is_symbol_font(font: str) -> bool:
    return _table_of(font) is not None


def shown(font: str, text: str) -> str:
    """Returns what a font draws for a text: for Symbol, "m" is "µ". Other fonts change nothing."""
    table = _table_of(font)
    if table is None:
        return text
    codes = (ord(character) - _PRIVATE * (ord(character) >> 8 == 0xF0) for character in text)
    return "".join(
        table.get(code, _OTHER_PICTURE) if 0x20 <= code <= 0xFF else chr(code) for code in codes
    )


def raised(text: str, before: str = "") -> str:
    """Spells a power or a footnote's mark, given the text before it: 10^6, m², $450 [2]."""
    if not text or _SAME_WHEN_RAISED.fullmatch(text):
        return text
    if _WHOLE_PRICE.search(before) and _CENTS.fullmatch(text):
        return f".{text}"
    if text[0].isalnum() and _AMOUNT.search(before):
        return f" [{text}]"
    if _POWER.fullmatch(text) and not before[-1:].isdecimal():
        return text.translate(_SUPERSCRIPTS)
    if not before[-1:].isalnum() and before[-1:] != ")":
        return f" {text}" if before[-1:].strip() else text
    if text.upper() in ("TM", "SM"):
        return "™" if text.upper() == "TM" else "℠"
    return f"^{text}" if _POWER.fullmatch(text) else f"^{bracketed(text)}"


def lowered(text: str, before: str = "") -> str:
    """Spells an index as people type it, as in CO2, unless it would run into a number."""
    return text.translate(_SUBSCRIPTS) if before[-1:].isdecimal() else text


def fraction(above: str, below: str) -> str:
    """Starts with a space, so that two and a half isn't 21/2."""
    return f" {bracketed(above)}/{bracketed(below)}"


def bracketed(term: str) -> str:
    term = term.strip()
    return term if _ONE_TERM.fullmatch(term) else f"({term})"


def level(text: str) -> str:
    """Spells out all the text that is marked as `RAISED` or `LOWERED`."""
    if LEVEL not in text:
        return text
    joined = 1
    while joined:  # A word processor cuts text into runs anywhere.
        text, joined = _ADJOINING.subn(f"\\1\\2\\3{LEVEL}", text)
    text = _TYPED_FRACTION.sub(lambda f: f"{f[1]}{' ' * len(f[1])}{f[2]}/{f[3]}", text)

    def spelt(found: re.Match[str]) -> str:
        words = found[2].strip()
        start, _, end = found[2].partition(words) if words else (found[2], "", "")
        before = start or found.string[
            max(found.start() - _CHARACTERS_BEFORE, 0) : found.start()
        ].rstrip(LEVEL)
        is_against_digit = not end and found.string[found.end() : found.end() + 1].isdecimal()
        spell = raised if found[1] == RAISED else lowered
        return start + spell(words, before) + end + " " * is_against_digit

    return _MOVED.sub(spelt, text)


def _table_of(font: str) -> dict[int, str] | None:
    name = font.lower().rpartition("+")[2].replace(" ", "").replace("-", "")
    if name in ("symbol", "symbolmt", "symbolregular", "symbolps"):
        return _SYMBOL
    if name.startswith(("wingdings3", "webdings")):
        return {0x20: " "}
    if name.startswith("wingdings"):
        return _WINGDINGS_2 if name.startswith("wingdings2") else _WINGDINGS
    return None
