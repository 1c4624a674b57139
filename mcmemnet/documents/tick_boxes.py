"""Words a form's tick boxes so that a reader who knows only prose gives the chosen option."""

import re

from mcmemnet.documents.symbols import TICKED, UNTICKED

NOTE = r" \(ticked(?:; not ticked: (?P<others>(?:[^()\n]|\([^()\n]*\))*))?\)"
"""What `worded` puts after the chosen options, for those who read it."""
NONE_TICKED = "Not ticked: "
_BEFORE_UNTICKED = re.compile(r"(?:[Nn]ot ticked:[^()\n|]*|☐ ?[^☐☒\n|.]*)\Z")
_CHOSEN = re.compile(r"(?m)(?:^|[:?] |\| |\)\. )([^:?|\n]+?) \(ticked; not ticked:[^()\n|]*\Z")
_ONLY_NOTE = re.compile(r"\(?ticked\b(?:[;)]|\Z)|.*\(not ticked: ")
_BOX = re.compile("([☐☑☒🗹🗷])")
_TYPED_BOX = re.compile(r"(?<!\S)\[([ _xX✓✔])\](?!\S)")
_NEXT_QUESTION = re.compile(r"(.+?)(?:[.;] | (?=[A-Z][a-z ]*[:?]$))(.*[:?])")
_LONGEST_OPTION = 60
_LONGEST = 300
"""Of an option together with the question after it. Longer words are prose."""
_PROMPT = re.compile(r"(?i)\W*(?:(?:please )?(?:select|choose|pick)\b.*)?")


def drawn(text: str) -> str:
    """Makes boxes of a row such as "[x] post [ ] van". One alone may be anything."""
    marks = _TYPED_BOX.findall(text) if "[" in text else ()
    if len(marks) < 2:
        return text
    return _TYPED_BOX.sub(lambda box: TICKED if box[1].strip(" _") else UNTICKED, text)


def worded(text: str) -> str:
    """Makes "By: ☐ post ☒ van" into "By: van (ticked; not ticked: post)"."""
    text = drawn(text)
    if text.isascii() or not _BOX.search(text):
        return text
    lead, *rest = (part.strip() for part in _BOX.split(text))
    boxes, labels = rest[::2], rest[1::2]
    if not labels[-1]:  # Each box stands after its label.
        question, first = re.fullmatch(r"(.*[:?]|)(.*)", lead).groups()  # type: ignore[union-attr]
        lead, labels = question, [first.strip(), *labels[:-1]]
    if not all(labels):
        return _BOX.sub(lambda box: f"{box[0]} ({'no' if box[0] == UNTICKED else 'yes'})", text)
    sentences, options = [], []
    for at, (box, label) in enumerate(zip(boxes, labels, strict=True), 1):
        following = (
            _NEXT_QUESTION.fullmatch(label) if at < len(labels) and len(label) < _LONGEST else None
        )
        options.append((box, following[1] if following else label))
        if following or at == len(labels):
            sentences.append(_sentence(lead, options))
            lead, options = following[2] if following else "", []
    return ". ".join(sentences)


def is_unticked(text: str, start: int) -> bool:
    """Whether a place in a `worded` text is among the options that weren't chosen."""
    return bool(_BEFORE_UNTICKED.search(text, text.rfind("\n", 0, start) + 1, start + 1))


def ticked_instead(text: str, start: int) -> tuple[int, int] | None:
    """The place of what was chosen in place of the unticked option at `start`, if anything was."""
    chosen = _CHOSEN.search(text, text.rfind("\n", 0, start) + 1, start + 1)
    return chosen.span(1) if chosen else None


def without_note(sentence: str) -> str:
    """Ends a form's sentence with what was chosen."""
    return sentence.partition(" (ticked")[0]


def is_note(text: str, start: int, end: int) -> bool:
    """Whether a span has only the note that an option is ticked, or that none is."""
    return bool(_ONLY_NOTE.match(text, start, end))


def is_prompt(entry: str) -> bool:
    """Whether the first entry of a list to choose from only asks for a choice."""
    return bool(_PROMPT.fullmatch(entry))


def is_question(text: str) -> bool:
    return _BOX.split(text, maxsplit=1)[0].rstrip().endswith((":", "?"))


def has_all_options(text: str) -> bool:
    """Whether a line has several boxes side by side, so that one on the next line is another's."""
    return not text.isascii() and len(_BOX.findall(text)) > 1


def is_option(text: str) -> bool:
    """Whether a line is one box and a few words, as when a form gives each option its own line."""
    return bool(_BOX.match(text)) and len(_BOX.findall(text)) == 1 and len(text) <= _LONGEST_OPTION


def _sentence(lead: str, options: list[tuple[str, str]]) -> str:
    """The chosen words come right after the question: a box between them misleads the reader."""
    ticked = ", ".join(label.rstrip(",;") for box, label in options if box != UNTICKED)
    others = ", ".join(label.rstrip(",;") for box, label in options if box == UNTICKED)
    if ticked:
        state = f"ticked; not ticked: {others}" if others else "ticked"
        return f"{lead} {ticked} ({state})".strip()
    return f"{lead} (not ticked: {others})" if lead else NONE_TICKED + others
