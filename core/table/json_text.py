"""JSON in and out with nothing lost: numbers stay as they were written, and a repeated key keeps both values."""

import json
import re
from collections.abc import Iterable, Mapping
from json.encoder import encode_basestring
from typing import Any

import polars as pl

from ..errors import PrepworkError
from ..matching import distinct_names
from .cells import Cells
from .types import Kind

DEEPEST = 100

_ESCAPES = re.compile(r"(?i)(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w")


class Number(str):
    """A number's text."""

    __slots__ = ()


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) == len(pairs):
        return found
    keys = distinct_names((key for key, _ in pairs), "{}_{}", 2)
    return dict(zip(keys, (value for _, value in pairs), strict=True))


DECODER = json.JSONDecoder(
    parse_float=Number, parse_int=Number, parse_constant=str, object_pairs_hook=_object, strict=False
)


def mended(text: str) -> str:
    """Without halves of emojis, which JSON can spell and UTF-8 cannot."""
    return _ESCAPES.sub(lambda match: match[1] or "\\ufffd", text) if "\\ud" in text or "\\uD" in text else text


def too_deep() -> PrepworkError:
    return PrepworkError(f"its JSON is nested more than {DEEPEST} deep, which is the limit.")


def dumps(value: Any, depth: int = 0) -> str:
    """Compact, with accents as they are."""
    if isinstance(value, str):
        return value if type(value) is Number else encode_basestring(value)
    if depth > DEEPEST:
        raise too_deep()
    if isinstance(value, list):
        return "[" + ",".join([dumps(item, depth + 1) for item in value]) + "]"
    if isinstance(value, dict):
        return "{" + ",".join([f"{encode_basestring(k)}:{dumps(v, depth + 1)}" for k, v in value.items()]) + "}"
    return json.dumps(value)


def as_cell(value: Any, depth: int = 0) -> str | None:
    """A string loses its quotes, and `null` is missing."""
    return (value or None) if value is None or isinstance(value, str) else dumps(value, depth)


def encoded(values: pl.Expr) -> pl.Expr:
    """Text, lists or structs as JSON. Missing stays missing."""
    inside = pl.struct(v=values).struct.json_encode().str.slice(len('{"v":')).str.strip_suffix("}")
    return pl.when(values.is_not_null()).then(inside)


def loads(text: str) -> Any:
    """None if it is not JSON."""
    try:
        return DECODER.decode(mended(text))
    except (ValueError, RecursionError):
        return None


def as_json(cells: Cells) -> pl.Expr:
    """Cells as elements: strings, except that arrays and objects stay nested. Missing stays missing."""
    text = cells.text()
    if cells.type.kind not in (Kind.ARRAY, Kind.OBJECT):
        return encoded(text)
    compact = text.str.replace_all(r'("(?:[^"\\]|\\.)*")|\s+', "$1")
    return pl.when(cells.type.fits(text)).then(compact).otherwise(encoded(text))


def array_of(elements: Iterable[pl.Expr]) -> pl.Expr:
    return "[" + pl.concat_str([element.fill_null("null") for element in elements] or [pl.lit("")], separator=",") + "]"


def object_of(entries: Mapping[str, pl.Expr]) -> pl.Expr:
    pairs = (f"{dumps(key)}:" + value.fill_null("null") for key, value in entries.items())
    return "{" + pl.concat_str(pairs, separator=",") + "}"
