"""What to look for in text: a literal, a regular expression or a Trifacta pattern."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import polars as pl
import regex

from ..errors import PrepworkError
from ..matching import did_you_mean
from .spelling import quote

SECONDS_PER_VALUE = 1

_DELIMITER = r"[:,/\-.|\s]"
_OCTET = "(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])"
_TOKENS = {
    "any": "(?s:.)",
    "digit": "[0-9]",
    "alpha": "[A-Za-z_]",
    "upper": "[A-Z_]",
    "lower": "[a-z_]",
    "alpha-numeric": "[A-Za-z0-9]",
    "alphanum-underscore": "[A-Za-z0-9_]",
    "delim": _DELIMITER,
    "delim-ws": r"(?:\s*[:,/\-.|]\s*|\s+)",
    "start": "^",
    "end": "$",
    "hashtag": r"(?:#\w+)",
    "at-username": r"(?:@\w+)",
    "hex": "(?:[0-9A-Fa-f]+)",
    "email": r"(?:[\w.%+-]+@[\w-]+(?:\.[\w-]+)+)",
    "ip-address": rf"(?:\b{_OCTET}(?:\.{_OCTET}){{3}}\b)",
    "yyyy": "(?:[0-9]{4})",
    "yy": "(?:[0-9]{2})",
    "MM": "(?:0[1-9]|1[0-2])",
    "dd": "(?:0[1-9]|[12][0-9]|3[01])",
}
_PIECE = re.compile(r"\\.|\{!?\[(?:\\.|[^\]\\])*\]\}|\[(?:\\.|[^\]\\])*\]|\{[^{}]*\}|.", re.DOTALL)


@dataclass(frozen=True)
class Pattern:
    source: str
    kind: Literal["text", "regex", "pattern"] = "text"
    ignore_case: bool = False

    @classmethod
    def from_wrangle(cls, literal: str) -> "Pattern":
        closer = literal[0]
        inside, _, flags = literal[1:].rpartition(closer)
        source = re.sub(r"\\(.)", lambda match: closer if match[1] == closer else match[0], inside)
        return cls(source, "regex" if closer == "/" else "pattern", flags == "i")

    def __str__(self) -> str:
        if self.kind == "text":
            return quote(self.source)
        closer = "/" if self.kind == "regex" else "`"
        inside = re.sub(rf"\\.|{closer}", lambda match: "\\" + closer if match[0] == closer else match[0], self.source)
        return closer + inside + closer + "i" * (self.ignore_case and self.kind == "regex")

    def ignoring_case(self, ignore: bool) -> "Pattern":
        return replace(self, ignore_case=True) if ignore else self

    @property
    def is_literal(self) -> bool:
        return self.kind == "text" and not self.ignore_case

    @cached_property
    def regex(self) -> str:
        if self.kind == "pattern":
            body = "".join(map(_translate, _PIECE.findall(self.source)))
        else:
            body = self.source if self.kind == "regex" else _escape(self.source)
        return f"(?i:{body})" if self.ignore_case else body

    @cached_property
    def compiled(self) -> Any:
        try:
            return regex.compile(self.regex)
        except (regex.error, RecursionError) as error:
            raise PrepworkError(f"{self} is not a valid pattern: {error}.") from None

    def runs_in_polars(self) -> bool:
        """Polars is much faster, but has no look-around or back-references."""
        return bool(self.compiled) and polars_accepts(self.regex)

    def matches(self, text: str, start: int = 0, end: int | None = None) -> Iterator[re.Match[str]]:
        try:
            yield from self.compiled.finditer(text, start, end, timeout=SECONDS_PER_VALUE)
        except TimeoutError:
            raise PrepworkError(f'the pattern {self} takes too long on "{text[:40]}". Simplify it.') from None


def _escape(text: str) -> str:
    return re.sub(r"[\\.+*?()|\[\]{}^$#]", r"\\\g<0>", text)


def _translate(piece: str) -> str:
    if piece[0] == "\\":
        return {"n": r"\n", "r": r"\r", "t": r"\t"}.get(piece[1:], _escape(piece[1:] or piece))
    if piece in ("%", "#"):
        return _TOKENS["any" if piece == "%" else "digit"]
    if len(piece) == 1:
        return piece if piece in "+*?()|" else _escape(piece)
    if piece[0] == "[" or re.fullmatch(r"\{\d+(,\d*)?\}", piece):
        return piece
    name = piece[1:-1]
    if name.startswith(("[", "![")):
        return "[^" + name[2:] if name[0] == "!" else name
    if name not in _TOKENS:
        raise PrepworkError(f"no pattern token {piece}.{did_you_mean(name, _TOKENS)}")
    return _TOKENS[name]


def polars_accepts(expression: str) -> bool:
    try:
        pl.Series([""]).str.contains(expression)
    except pl.exceptions.ComputeError:
        return False
    return True


def per_distinct(values: pl.Expr, compute: Callable[[Any], object], dtype: pl.DataType) -> pl.Expr:
    """For what Polars lacks: call Python once for each distinct value in a batch. Missing stays missing."""

    def batch(column: pl.Series) -> pl.Series:
        distinct = column.drop_nulls().unique().to_frame("value")
        results = distinct.with_columns(result=pl.Series([compute(value) for value in distinct["value"]], dtype=dtype))
        return column.to_frame("value").join(results, on="value", how="left", maintain_order="left")["result"]

    return values.map_batches(batch, return_dtype=dtype, is_elementwise=True)
