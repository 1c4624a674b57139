"""Lists and empty values, as JSON, Python, NumPy, pandas and R write them into one cell."""

import ast
import json
import re
import warnings
from typing import Any

# Numbers keep their spelling, since they are matched as text. pandas writes NaN for no value.
JSON = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)

_MISSING = {"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "None", "null", "NULL", r"\N"}
_COLLECTION = re.compile(r"[\[({]|(?:c|list|array|character)\(")
_BYTES = re.compile(r"""b'(?:[^'\\]|\\.)*+'|b"(?:[^"\\]|\\.)*+\"""")
_ITEM = re.compile(
    r"""('(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|\d[\d.]*+)(\s++(?=b?['"]|-?\d))?""", re.DOTALL
)


def is_missing(value: Any) -> bool:
    """Whether a value is some tool's way to write "nothing"."""
    return value is None or (isinstance(value, str) and value.strip() in _MISSING)


def collection_in(cell: str) -> list[Any] | dict[str, Any] | None:
    """Returns the list or mapping that a cell spells out, or None if it is ordinary text."""
    cell = cell.strip()
    if not _COLLECTION.match(cell):
        return None
    try:
        return JSON.decode(cell)
    except (ValueError, RecursionError):
        # NumPy prints no commas, and Python would join 'a' 'b' into one string.
        value = _literal(_ITEM.sub(lambda item: item[1] + ("," if item[2] else ""), cell))
    return value if isinstance(value, list | dict) else None


def without_bytes_quotes(cell: str) -> str:
    """Reads b'text', which is how a table made of a TensorFlow dataset holds its strings."""
    return (_literal(cell) or cell) if _BYTES.fullmatch(cell) else cell


def _literal(source: str) -> Any:
    """Parses, and never runs, a Python expression. Returns None if it isn't plain data."""
    try:
        with warnings.catch_warnings(action="ignore"):  # Of unknown backslash escapes.
            return _value(ast.parse(source, mode="eval").body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _value(node: ast.expr | None) -> Any:
    match node:
        case ast.Constant(value=bytes() as content):
            return content.decode()
        case ast.Constant(value=str() | bool() | None as value):
            return value
        case ast.Constant(value=int() | float()) | ast.UnaryOp(operand=ast.Constant()):
            return ast.unparse(node)
        case ast.Name(id="nan" | "NA"):
            return None
        case ast.Call(func=ast.Name(id="character")):  # R's empty vector.
            return []
        case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items):
            return [_value(item) for item in items]
        case ast.Call(func=ast.Name(id="c" | "list"), args=items, keywords=[]):
            return [_value(item) for item in items]
        case ast.Call(func=ast.Name(id="array") | ast.Attribute(ast.Name(id="np")), args=[item]):
            return _value(item)
        case ast.Dict(keys=keys, values=values):
            return {str(_value(key)): _value(item) for key, item in zip(keys, values, strict=True)}
    raise ValueError("not plain data")
