"""What to look for in text: a literal, a regular expression or a Trifacta pattern."""

import math
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import polars as pl
import regex

from ..errors import PrepworkError
from ..matching import did_you_mean
from ..table import semantic
from ..table.types import FALSE_WORDS, TRUE_WORDS
from .distinct import per_distinct
from .spelling import quote

SECONDS_PER_VALUE = 1

_FAIR_SECONDS = 5e-6  # for each character
_SPARE_SECONDS = 3.0
_MOST_REPEATS = 1_000_000
_MONTHS = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
]
_DELIMITER = r"[:,/\-.|\s]"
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
    "email": f"(?:{semantic.EMAIL})",
    "url": f"(?:{semantic.URL})",
    "ip-address": rf"(?:\b{semantic.IP_ADDRESS}\b)",
    "phone": rf"(?:(?:{semantic.PHONE})\b)",
    "zip": rf"(?:\b{semantic.ZIP_CODE}\b)",
    "state": rf"(?:\b(?:{semantic.STATE})\b)",
    "bool": rf"(?i:\b(?:{'|'.join(TRUE_WORDS + FALSE_WORDS)})\b)",
    "month": f"(?i:{'|'.join(_MONTHS)})",
    "month-abbrev": f"(?i:{'|'.join(month[:3] for month in _MONTHS)})",
    "time": r"(?:(?:[01]?[0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9](?:\.[0-9]+)?)?(?: ?[AaPp][Mm]\b)?)",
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
        # Compiling unrolls repeats, and those of groups multiply.
        counts = [(closer, int(count)) for closer, count in re.findall(r"([)}]?)\{([0-9]{1,18})", self.regex)]
        nested = math.prod(count or 1 for closer, count in counts if closer)
        if nested * max((count for closer, count in counts if not closer), default=1) > _MOST_REPEATS:
            raise PrepworkError(f"{self} repeats more than {_MOST_REPEATS:,} times, which is the limit.")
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


def searching(compute: Callable[..., object], *arguments: pl.Expr, dtype: pl.DataType | None = None) -> pl.Expr:
    """`per_distinct` for Python's patterns, which can also be slow on every value without timing out on any."""
    spare = _SPARE_SECONDS

    def timed(text: str, *rest: object) -> object:
        nonlocal spare
        started = time.thread_time()
        result = compute(text, *rest)
        spare += _FAIR_SECONDS * (100 + len(text)) - (time.thread_time() - started)
        if spare < 0:
            raise PrepworkError(f'a pattern takes too long on values such as "{text[:40]}". Simplify it.')
        return result

    return per_distinct(timed, *arguments, dtype=dtype)
