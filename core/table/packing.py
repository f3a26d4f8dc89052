"""Several keys as one whole number, which Polars sorts and groups several times as fast."""

from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

from .coding import Coded, Coding

_ROOM = 2**63


@dataclass(frozen=True)
class Key:
    """Missing values come last, in both directions."""

    expr: pl.Expr
    descending: bool = False
    between: tuple[int, int] | None = None  # if it is a whole number that is known to be


def packed(keys: Iterable[Key], coding: Coding) -> list[Key]:
    """Fewer keys that put the rows in the same order, with the same ties."""
    words: list[Key] = []
    for key in (_ranked(key, coding) for key in keys):
        if words and (size := _size(words[-1]) * _size(key)) < _ROOM:
            words[-1] = Key(words[-1].expr * _size(key) + key.expr, between=(0, size - 1))
        else:
            words.append(key)
    return words


def _size(key: Key) -> int:
    return key.between[1] - key.between[0] + 1 if key.between else _ROOM


def _ranked(key: Key, coding: Coding) -> Key:
    """As rising numbers from 0, the last of which stands for missing; if it can be."""
    if coded := coding.of(key.expr):
        ranks = coded.values.rank("dense", descending=key.descending).cast(pl.Int64) - 1
        last = ranks.to_frame().max().fill_null(0).item() + 1
        return Key(Coded(coded.code, ranks.fill_null(last)).gathered(), between=(0, last))
    if key.between and (last := _size(key)) < _ROOM // 2:
        number = key.expr.to_physical().cast(pl.Int64)
        rank = key.between[1] - number if key.descending else number - key.between[0]
        return Key(rank.fill_null(last), between=(0, last))
    return Key(key.expr, key.descending)
