"""Words a form's tick boxes so that a reader who knows only prose gives the chosen option."""

import re

from mcmemnet.documents.symbols import TICKED, UNTICKED

_BOX = re.compile("([☐☑☒🗹🗷])")
_NEXT_QUESTION = re.compile(r"(.+?)(?:[.;] | (?=[A-Z][a-z ]*[:?]$))(.*[:?])")
_LONGEST = 300
"""Of an option together with the question after it. Longer words are prose."""
_PROMPT = re.compile(r"(?i)\W*(?:(?:please )?(?:select|choose|pick)\b.*)?")


def worded(text: str) -> str:
    """Makes "Send by: ☐ post ☒ courier" into "Send by: ☒ courier. Not ticked: ☐ post"."""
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


def is_prompt(entry: str) -> bool:
    """Whether the first entry of a list to choose from only asks for a choice."""
    return bool(_PROMPT.fullmatch(entry))


def _sentence(lead: str, options: list[tuple[str, str]]) -> str:
    ticked = ", ".join(
        f"{TICKED} {label.rstrip(',;')}" for box, label in options if box != UNTICKED
    )
    others = ", ".join(f"{box} {label.rstrip(',;')}" for box, label in options if box == UNTICKED)
    start = f"{lead} {ticked}".strip()
    if not others:
        return start
    return f"{start.rstrip('.')}{'.' * bool(ticked)} Not ticked: {others}".strip()
