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
    words: list[tuple[Key, int | None]] = []
    for key, size in (_ranked(key, coding) for key in keys):
        last, last_size = words[-1] if words else (key, None)
        if size and last_size and size * last_size < _ROOM:
            words[-1] = Key(last.expr * size + key.expr), size * last_size
        else:
            words.append((key, size))
    return [key for key, _ in words]


def _ranked(key: Key, coding: Coding) -> tuple[Key, int | None]:
    """As numbers from 0 to below a size, if it can be."""
    if coded := coding.of(key.expr):
        ranks = coded.values.rank("dense", descending=key.descending).cast(pl.Int64) - 1
        size = ranks.to_frame().max().fill_null(0).item() + 2
        return Key(Coded(coded.code, ranks.fill_null(size - 1)).gathered()), size
    if key.between and (size := key.between[1] - key.between[0] + 2) < _ROOM:
        number = key.expr.to_physical().cast(pl.Int64)
        return Key((key.between[1] - number if key.descending else number - key.between[0]).fill_null(size - 1)), size
    return key, None
