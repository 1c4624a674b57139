"""Runs RapidOCR, with the models that come in its package. Nothing is downloaded."""

import functools
import importlib.resources
import importlib.util
import math
import os
import statistics
from collections.abc import Sequence
from typing import Any, NamedTuple

from PIL import Image

from mcmemnet.documents import symbols
from mcmemnet.documents.outline import Unreadable

INSTALL = "pip install 'mcmemnet[ocr]'"
MOST_PIXELS = 4_000_000
"""A4 at 200 dots an inch. A larger picture is read no better, and takes longer."""

_NARROWEST = 736
"""In pixels. The model that finds lines misses small letters, so a narrower picture is enlarged."""
_MOST_ENLARGED = 3
_LONGEST_SIDE = 20_000
_LEAST_SCORE = 0.5
"""RapidOCR's own default. A line that scores less is mostly dirt or a drawing."""
_SURE_SCORE = 0.9
_FEWEST_TO_TURN = 8
"""In characters. Fewer don't show that a picture holds text which is upside down."""
_LABEL_DISTANCE = 3
"""In heights of a line. A tick box is at most this far from its label."""

Point = tuple[float, float]


class RecognisedLine(NamedTuple):
    """Words side by side. Lengths are in pixels of the picture as it was read, from its top left.

    Attributes:
        corners: Clockwise from the top left.
        words: Each with the x where it starts, and where it ends.
        struck: The indices of the words that are struck out.
    """

    corners: list[Point]
    words: list[tuple[str, float, float]]
    score: float
    struck: Sequence[int] = ()

    @property
    def length(self) -> int:
        return sum(len(text) for text, _, _ in self.words)

    @property
    def height(self) -> float:
        top_left, top_right, bottom_right, bottom_left = self.corners
        return (math.dist(top_left, bottom_left) + math.dist(top_right, bottom_right)) / 2

    @property
    def is_upright(self) -> bool:
        top_left, top_right, _, bottom_left = self.corners
        return math.dist(top_left, bottom_left) < 1.5 * math.dist(top_left, top_right)


class Recognised(NamedTuple):
    """The lines of a picture that was scaled to this size, after `turns` quarter turns left."""

    lines: list[RecognisedLine]
    width: int
    height: int
    turns: int

    @property
    def line_height(self) -> float:
        """That of most of the words."""
        return statistics.median(line.height for line in self.lines for _ in line.words)


@functools.cache
def is_installed() -> bool:
    return all(map(importlib.util.find_spec, ("rapidocr", "onnxruntime")))


def recognise(picture: Image.Image) -> Recognised:
    """Returns the lines of a picture, which may lie on its side or be upside down."""
    picture = _scaled(picture)
    tried = [_read(picture, 0)]
    lines = tried[0].lines
    length = sum(line.length for line in lines)
    if length >= _FEWEST_TO_TURN and _sure_length(tried[0]) < length / 2:
        is_on_side = sum(line.length for line in lines if line.is_upright) < length / 2
        tried += [_read(picture, turns) for turns in ((1, 3) if is_on_side else (2,))]
    best = max(tried, key=_sure_length)
    best = best._replace(lines=[line for line in best.lines if line.score >= _LEAST_SCORE])
    return _with_tick_boxes(best, picture.rotate(90 * best.turns, expand=True))


def _scaled(picture: Image.Image) -> Image.Image:
    width, height = picture.size
    wanted = min(max(_NARROWEST / min(width, height), 1), _MOST_ENLARGED)
    scale = min(
        wanted, math.sqrt(MOST_PIXELS / (width * height)), _LONGEST_SIDE / max(picture.size)
    )
    return picture.resize((math.ceil(width * scale), math.ceil(height * scale)))


def _sure_length(found: Recognised) -> int:
    return sum(line.length for line in found.lines if line.is_upright and line.score > _SURE_SCORE)


def _read(picture: Image.Image, turns: int) -> Recognised:
    from mcmemnet.documents.ocr import ink  # A PDF without scans is read without NumPy.

    picture = picture.rotate(90 * turns, expand=True)
    result = _engine()(picture)
    lines = []
    if getattr(result, "txts", None):
        found = zip(result.boxes, result.txts, result.word_results, result.scores, strict=True)
        for corners, text, parts, score in found:
            words, struck = ink.words_of(picture, corners.tolist(), text, _letters(parts))
            if words:
                lines.append(RecognisedLine(corners.tolist(), words, float(score), struck))
    return Recognised(lines, picture.width, picture.height, turns)


def _with_tick_boxes(found: Recognised, picture: Image.Image) -> Recognised:
    """Puts each box that has a label among the label's words, in place of what was read there."""
    from mcmemnet.documents.ocr import boxes

    lines = list(found.lines)
    for box in boxes.found_in(picture, found.line_height) if lines else ():
        x, y = (box.left + box.right) / 2, (box.top + box.bottom) / 2
        distances = [_distance(line, x, y) for line in lines]
        at = distances.index(min(distances))
        line = lines[at]
        inside = [word for word in line.words if word[1] < x < word[2]]
        if distances[at] > _LABEL_DISTANCE or any(len(text) > 1 for text, _, _ in inside):
            continue
        sign = (symbols.TICKED if box.is_ticked else symbols.UNTICKED, box.left, box.right)
        words = sorted({*line.words, sign} - {*inside}, key=lambda word: word[1])
        struck = [words.index(line.words[n]) for n in line.struck if line.words[n] in words]
        lines[at] = line._replace(words=words, struck=struck)
    return found._replace(lines=lines)


def _distance(line: RecognisedLine, x: float, y: float) -> float:
    """How far a point is to the left or right of a line, in its heights, if it is level with it."""
    (left, top), (right, end), *_ = line.corners
    top += (end - top) * (x - left) / max(right - left, 1)
    return max(left - x, x - right, 0) / line.height if top < y < top + line.height else math.inf


def _letters(parts: Any) -> list[tuple[float, float]]:
    """Returns where each letter of a line is. A part of it may have several."""
    found = []
    for part, _, corners in parts:
        left, count = float(corners[0][0]), len("".join(part.split()))
        width = (float(corners[1][0]) - left) / max(count, 1)
        found += [(left + width * at, left + width * (at + 1)) for at in range(count)]
    return found


@functools.cache
def _engine() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # ONNX Runtime reads it when it is imported.
    import rapidocr

    return rapidocr.RapidOCR(
        params={
            "Det.model_path": _model("det"),
            "Rec.model_path": _model("rec"),
            "Det.limit_type": "max",  # `_scaled` has chosen the size.
            "Det.limit_side_len": _LONGEST_SIDE,
            "Global.max_side_len": _LONGEST_SIDE,
            "Global.use_cls": False,  # It turns single lines over, at times the wrong ones.
            "Global.text_score": 0.0,
            "Global.return_word_box": True,
            "Global.return_single_char_box": True,
            "Global.log_level": "critical",
            "Rec.rec_batch_num": 1,  # A batch is padded to its longest line, which costs time.
        }
    )


def _model(task: str) -> str:
    """Given no path, RapidOCR would download a model that it misses."""
    for file in (importlib.resources.files("rapidocr") / "models").iterdir():
        if f"_{task}_" in file.name and file.name.startswith("PP-OCRv6"):
            return str(file)
    raise Unreadable(f"it needs OCR, whose models are missing: {INSTALL} --force-reinstall")
