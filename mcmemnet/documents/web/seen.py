"""Makes a page's tree hold what a person can see, or can unfold, as plain tags and text."""

import re
from typing import Any

from lxml.etree import XPath

from mcmemnet.documents import counting, symbols, tick_boxes
from mcmemnet.documents.web.styles import OPENS, style_of

_NEVER_TEXT = {
    *("title", "script", "style", "noscript", "template", "canvas", "iframe", "desc", "defs"),
    *("audio", "video", "datalist", "annotation", "annotation-xml", "rt", "rp", "noembed"),
    *("metadata", "noframes", "del", "s", "strike"),
}
_NOTE_MARK = re.compile(r"footnote-?ref|doc-noteref|doc-backlink|fnref")
_ANCHOR_SIGNS = ("¶", "#", "§", "🔗", "↩", "↩︎")
_UNSEEN_CLASSES = {"sr-only", "visually-hidden", "screen-reader-text", "headerlink", "msodel"}
_HIDING_CLASSES = {"hidden", "d-none", "is-hidden"}
"""What these do is in a style sheet that wasn't saved with the page."""
_TELLING = re.compile("|".join(sorted(_UNSEEN_CLASSES | _HIDING_CLASSES)), re.IGNORECASE)
_SHOWN_WHEN_WIDE = re.compile(r"\b(?:d-)?(?:sm|md|lg|xl)[-:](?:block|flex|inline|table|grid)")
_FOLDS = re.compile(
    r"accordion|collaps|tab-?(?:pane|content)|toggle|expand|faq|answer|spoiler|more"
)
_POPS_UP = re.compile(r"modal|dialog|pop-?(?:up|over)|tooltip|dropdown")
_OPENERS = XPath(
    "//@aria-controls | //@data-target | //@data-bs-target | //@onclick"
    " | //a/@href[starts-with(., '#')]"
)
_HAS_OTHER_STYLES = XPath("boolean(//link[contains(@rel, 'stylesheet')])")
_HAS_BACKGROUND = XPath(
    "boolean(//@bgcolor | //@background | //@style[contains(., 'background')]"
    " | //style[contains(., 'background')])"
)
_STYLED = XPath("//*[@style or @hidden or @role or @color or @face] | //dialog")
_CLASSES = XPath("//@class", smart_strings=False)
_ZERO = re.compile(r"0*\.?0+[a-z%]*")
_FAR_AWAY = re.compile(r"-\d{4}|-\d{3}em")
_CLIPPED = re.compile(r"rect\((?:[01](?:px)?[, ]*){4}\)")
_EMPHASES = ("b", "strong", "i", "em", "u", "br")
_ROOM = re.compile(r"[1-9][\d.]*r?em|(?:[4-9]|[1-9]\d)[\d.]*p[xt]")
"""At least as wide as a space."""
_LONGEST_ICON_NAME = 3
"""In words."""
_TICK = re.compile(r"(?i)\b(?:yes|tick|check(?:mark)?|included|available)\b|[✓✔]")
_CROSS = re.compile(r"(?i)\b(?:no|not|cross|times|xmark|unavailable)\b|[✗✘]")
_WHITE = re.compile(r"white|#fff|#ffffff|rgb\(255, ?255, ?255\)")
_BY_ROLE = {
    "table": "table",
    "grid": "table",
    "row": "tr",
    "cell": "td",
    "gridcell": "td",
    "rowheader": "td",
    "columnheader": "th",
}
_OWN_LINE = ("block", "flex", "grid", "list-item", "table-row")
_SIDE_BY_SIDE = ("inline-block", "table-cell", "inline-flex")
_TYPED = {"text", "number", "date", "time", "email", "tel", "url", "month", "datetime-local"}
_SPELLINGS = {
    "a": counting.letters,
    "A": lambda count: counting.letters(count).upper(),
    "i": counting.roman,
    "I": lambda count: counting.roman(count).upper(),
    "01": "{:02}".format,
}
_LIST_STYLES = {
    **{"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A"},
    **{"lower-roman": "i", "upper-roman": "I", "decimal-leading-zero": "01", "decimal": "1"},
    **{"loweralpha": "a", "upperalpha": "A", "lowerroman": "i", "upperroman": "I"},  # Docutils'.
    **dict.fromkeys(("none", "disc", "circle", "square"), ""),
}
LABEL = "data-mcmemnet-label"
"""The attribute that gives a list's item the number that it shows."""


def keep_what_is_seen(root: Any) -> None:
    opened = set(re.findall(r"[\w-]+", " ".join(_OPENERS(root))))
    has_other_styles = _HAS_OTHER_STYLES(root)
    is_white = not has_other_styles and not _HAS_BACKGROUND(root)
    for element in list(root.iter(*_NEVER_TEXT)):
        drop(element)
    for element in list(root.iter("a")):
        if element.get("href", "").startswith("#") and _is_mark(element):
            drop(element)
    for element in _maybe_styled(root):
        if element.tag not in ("html", "body"):  # It is hidden only until its scripts have run.
            style = style_of(element)
            if _is_hidden(element, style, has_other_styles) and not _unfolds(
                element, style, opened
            ):
                drop(element)
                element.tag = "span"  # It takes no column and no number.
            elif _is_unseen(element, style, is_white):
                _empty(element)
            else:
                _as_styled(element, style)
    for element in list(root.iter("input", "select", "textarea")):
        is_in_code = next(element.iterancestors("pre"), None) is not None  # A switch for the view.
        _put_text(element, "" if is_in_code else _entered(element))
    for element in reversed(list(root.iter("mfrac", "msup", "msub", "msubsup", "msqrt"))):
        _put_text(element, _formula(element))
    for icon in list(root.iter("img", "i", "svg")):
        cell = next(icon.iterancestors("td"), None)
        if cell is not None and (sign := _sign_of(icon)) and not cell.text_content().strip():
            _put_text(icon, sign)
    for element in root.iter("ol"):
        _number(element)


def _maybe_styled(root: Any) -> list[Any]:
    """Most elements look as their tags say, and are quickly passed over."""
    styled = _STYLED(root)
    telling = set(filter(_TELLING.search, set(_CLASSES(root))))
    classed = [each for each in root.iter() if each.get("class") in telling] if telling else []
    return list(dict.fromkeys([*styled, *classed]))


def drop(element: Any) -> None:
    """Empties an element. The text after it stays."""
    element.clear(keep_tail=True)


def _empty(element: Any) -> None:
    """Takes an element's text and leaves its room, such as the columns that a cell spans."""
    spans = {name: element.get(name) for name in ("colspan", "rowspan") if element.get(name)}
    drop(element)
    element.attrib.update(spans)


def _put_text(element: Any, text: str) -> None:
    drop(element)
    element.tag, element.text = "span", text


def _is_mark(element: Any) -> bool:
    """Whether an element is the sign by which a heading or a footnote is linked to."""
    text = element.text_content().strip()
    if text in _ANCHOR_SIGNS:
        return True
    parent = element.getparent()
    is_raised = (parent is not None and parent.tag == "sup") or element.find("sup") is not None
    is_named = _NOTE_MARK.search(f"{element.get('class', '')} {element.get('role', '')}")
    return bool(is_raised or is_named) and len(text.strip("[]")) <= 3


def _is_hidden(element: Any, style: dict[str, str], has_other_styles: bool) -> bool:
    if _ZERO.fullmatch(style.get("max-height", "")):
        return True
    if "display" in style or style.get("mso-hide") == "all":
        return style.get("display", "none") == "none"
    classes = element.get("class", "").lower()
    if has_other_styles and not _HIDING_CLASSES.isdisjoint(classes.split()):
        return not _SHOWN_WHEN_WIDE.search(classes)
    is_closed = element.tag == "dialog" and element.get("open") is None
    return is_closed or element.get("hidden") not in (None, "until-found")


def _is_unseen(element: Any, style: dict[str, str], is_white: bool) -> bool:
    if not _UNSEEN_CLASSES.isdisjoint(element.get("class", "").lower().split()):
        return True
    if "line-through" in style.get("text-decoration", "") + style.get("text-decoration-line", ""):
        return True
    if style.get("visibility") in ("hidden", "collapse") and OPENS not in style:
        return not _FOLDS.search(_names(element))
    if any(_FAR_AWAY.match(style.get(side, "")) for side in ("left", "top", "text-indent")):
        return True
    if _CLIPPED.match(style.get("clip", "")):
        return True
    if any(each.tag not in _EMPHASES or each.attrib for each in element.iterdescendants()):
        return False  # What holds other elements may fade in, or leave them their own size.
    colour = style.get("color") or element.get("color", "").lower()
    if colour and colour in ("transparent", style.get("background-color"), style.get("background")):
        return True
    is_vanishing = any(_ZERO.fullmatch(style.get(name, "")) for name in ("opacity", "font-size"))
    return (is_vanishing and OPENS not in style) or bool(is_white and _WHITE.fullmatch(colour))


def _names(element: Any) -> str:
    return " ".join(element.get(name, "") for name in ("class", "id", "role")).lower()


def _unfolds(element: Any, style: dict[str, str], opened: set[str]) -> bool:
    """Whether a hidden element is a folded answer or another tab, which one click shows."""
    names = _names(element)
    if element.tag == "dialog" or _POPS_UP.search(names):
        return False
    if OPENS in style or element.get("id") in opened or _FOLDS.search(names):
        return True
    before, parent = element.getprevious(), element.getparent()
    if before is None or element.tag in ("span", "td", "th"):
        return False
    if any(map(is_opener, before.iter())):
        return True
    is_title = before.tag in ("dt", "h2", "h3", "h4", "h5", "button")
    around = [] if parent is None else [parent, *list(parent.iterancestors())[:1]]
    return is_title and any(_FOLDS.search(_names(each)) for each in around)


def is_opener(element: Any) -> bool:
    """Whether an element is what one clicks to unfold the text after it."""
    if element.get("aria-expanded") or element.get("role") == "tab":
        return True
    is_clicked = element.tag == "button" or element.get("onclick") is not None
    if not is_clicked and element.tag not in ("a", "dt", "h2", "h3", "h4", "h5", "label", "div"):
        return False
    if is_clicked and element.text_content().strip().endswith("?"):
        return True
    after = element.getnext()
    has_panel = is_clicked and after is not None and re.search("panel|content|body", _names(after))
    return bool(has_panel or (element.tag != "div" and _FOLDS.search(_names(element))))


def _as_styled(element: Any, style: dict[str, str]) -> None:
    """Gives an element the tag that would look as its style or its role makes it."""
    display = style.get("display", "")
    if element.get("role") in _BY_ROLE and element.tag in ("div", "span"):
        element.tag = _BY_ROLE[element.get("role")]
    elif element.tag in ("span", "font") and style.get("vertical-align") in ("super", "sub"):
        element.tag = style["vertical-align"][:3]
    elif element.tag == "span" and display in _OWN_LINE:
        element.tag = "div"
    elif element.tag in ("span", "font") and _is_raised(style):
        element.tag = "sup"
    apart = list(element) if "flex" in display or "grid" in display else []
    for each in [element] if display in _SIDE_BY_SIDE and not apart else apart:
        last = each.text_content()[-1:]
        if last.isdigit() or (apart and last.isalpha()):  # Or two values side by side would be one.
            each.tail = f" {each.tail or ''}"
    if element.tag == "span" and _has_room(style, "left"):
        element.text = f" {element.text or ''}"
    if element.tag == "span" and _has_room(style, "right"):
        element.tail = f" {element.tail or ''}"
    font = (style.get("font-family") or element.get("face", "")).split(",")[0].strip("'\" ")
    if element.text and symbols.is_symbol_font(font):
        element.text = symbols.shown(font, element.text)


def _has_room(style: dict[str, str], side: str) -> bool:
    return any(_ROOM.match(style.get(f"{kind}-{side}", "")) for kind in ("margin", "padding"))


def _sign_of(icon: Any) -> str:
    """The tick or the cross that a picture in a table's cell stands for, if it is named as one."""
    names = " ".join(icon.get(name, "") for name in ("alt", "aria-label", "title")).strip()
    names = names or icon.get("class", "").replace("no-", "")
    if len(names.split()) > _LONGEST_ICON_NAME:
        return ""
    return "✗" if _CROSS.search(names) else "✓" if _TICK.search(names) else ""


def _is_raised(style: dict[str, str]) -> bool:
    return style.get("position") == "relative" and style.get("top", "").startswith("-")


def _entered(control: Any) -> str:
    """What was typed or chosen in a form. A prompt is not."""
    if control.tag == "textarea":
        return f" {control.text_content()} "
    if control.tag == "select":
        options = list(control.iter("option"))
        chosen = [option for option in options if option.get("selected") is not None]
        texts = [
            option.text_content().strip()
            for option in chosen or options[: control.get("multiple") is None]
            if option.get("value") != "" and option.get("disabled") is None
        ]
        return f" {', '.join(text for text in texts if not tick_boxes.is_prompt(text))} "
    kind = control.get("type", "text").lower()
    if kind in ("checkbox", "radio"):
        return f" {symbols.UNTICKED if control.get('checked') is None else symbols.TICKED} "
    return f" {control.get('value', '')} " if kind in _TYPED else ""


def _formula(element: Any) -> str:
    parts = ["".join(child.text_content().split()) for child in element]
    if element.tag == "msqrt":
        return f"√{symbols.bracketed(''.join(parts))}"
    if element.tag == "mfrac" and len(parts) == 2:
        return symbols.fraction(*parts) + " "
    signs = {"msup": "^", "msub": "_", "msubsup": "_^"}.get(element.tag, "")
    marked = zip(signs, parts[1:], strict=False)
    return "".join(parts[:1]) + "".join(sign + symbols.bracketed(part) for sign, part in marked)


def _number(listed: Any) -> None:
    style = style_of(listed)
    named = [listed.get("class", ""), style.get("list-style", ""), style.get("list-style-type", "")]
    kinds = [_LIST_STYLES[word] for word in " ".join(named).split() if word in _LIST_STYLES]
    kind = kinds[-1] if kinds else listed.get("type", "1")
    items = listed.xpath("li | div/li")
    step = 1 if listed.get("reversed") is None else -1
    count = _whole(listed.get("start"), 1 if step > 0 else len(items))
    for item in items if kind else ():
        count = _whole(item.get("value"), count)
        spell: Any = _SPELLINGS.get(item.get("type", kind), str)
        item.set(LABEL, f"{spell(count)}.")
        count += step


def _whole(text: str | None, usual: int) -> int:
    return int(text) if text and re.fullmatch(r"\s*-?\d{1,9}\s*", text) else usual
