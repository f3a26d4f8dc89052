"""Pieces of text, found by what surrounds them or by their form. `n` counts from 1, or from the end if negative."""

import polars as pl

from ...errors import PrepworkError
from ..patterns import Pattern, searching
from ..registry import Text, function


def _index(n: int) -> int:
    if n == 0:
        raise PrepworkError("the first is number 1, and the last is -1.")
    return n - 1 if n > 0 else n


def _split(text: pl.Expr, delimiter: str) -> pl.Expr:
    if not delimiter:
        raise PrepworkError("the delimiter cannot be empty.")
    return text.str.split(delimiter)


@function("PIECE('a/b/c', '/', -1)", "c")
def piece(text: Text, delimiter: str, n: int) -> Text:
    """The nth piece between delimiters, from 1, or from the end if negative. Text without any is one piece."""
    return _split(text, delimiter).list.get(_index(n), null_on_oob=True)


def _sides(text: pl.Expr, delimiter: str, n: int) -> tuple[pl.Expr, pl.Expr]:
    """The pieces of text that has an nth delimiter, and how many of them come before it."""
    found = text.str.count_matches(delimiter, literal=True).cast(pl.Int64)
    before = _index(n) + 1 + (found if n < 0 else pl.lit(0))
    return _split(pl.when(found >= abs(n)).then(text), delimiter), before.clip(0).fill_null(0)


@function("TEXTBEFORE('a.tar.gz', '.', -1)", "a.tar")
def textbefore(text: Text, delimiter: str, n: int = 1) -> Text:
    """All that precedes the first delimiter, or the nth; -1 is the last. Missing if there is none."""
    pieces, before = _sides(text, delimiter, n)
    return pieces.list.head(before).list.join(delimiter)


@function("TEXTAFTER('a.tar.gz', '.')", "tar.gz")
def textafter(text: Text, delimiter: str, n: int = 1) -> Text:
    """All that follows the first delimiter, or the nth; -1 is the last. Missing if there is none."""
    pieces, before = _sides(text, delimiter, n)
    return pieces.list.slice(before).list.join(delimiter)


@function("NTHMATCH('12 boxes of 250', `{digit}+`, 2)", "250")
def nthmatch(text: Text, pattern: Pattern, n: int = 1) -> Text:
    """The first match of the pattern, or the nth; -1 is the last. Missing if there are fewer."""
    index = _index(n)
    if pattern.runs_in_polars():
        return text.str.extract_all(pattern.regex).list.get(index, null_on_oob=True)

    def nth(value: str) -> str | None:
        found = [match[0] for match in pattern.matches(value)]
        return found[index] if abs(n) <= len(found) else None

    return searching(nth, text)


@function("WORD('Ada  King Lovelace', -1)", "Lovelace")
def word(text: Text, n: int) -> Text:
    """The nth word, from 1, or from the end if negative. Only whitespace separates words."""
    return nthmatch(text, Pattern(r"\S+", "regex"), n)


@function("INITIALS('Ada King Lovelace', '.')", "A.K.L")
def initials(text: Text, separator: str = "") -> Text:
    """The first character of each word, in its own letter case."""
    return text.str.extract_all(r"\S+").list.eval(pl.element().str.head(1)).list.join(separator)
