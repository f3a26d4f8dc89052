"""A few columns of a wide frame. Planning a query takes as long as it is wide, and each column needs several."""

from collections.abc import Iterable
from functools import cached_property, lru_cache

import polars as pl

from .sites import height, site

_WIDE = 150
_BLOCK_CELLS = 5_000_000
_BLOCKS_KEPT = 3


class Narrowing:
    """Reads neighbouring columns along with those that are asked for, since they are asked for in turn."""

    def __init__(self, frame: pl.LazyFrame) -> None:
        self._frame, self._names = frame, frame.collect_schema().names()
        self._places = {name: place for place, name in enumerate(self._names)}
        self._block = lru_cache(_BLOCKS_KEPT)(self._read)

    @cached_property
    def _size(self) -> int:
        is_wide = len(self._names) >= _WIDE and site().is_here
        return _BLOCK_CELLS // (height(self._frame) or 1) if is_wide else 0

    def to(self, names: Iterable[str]) -> pl.LazyFrame:
        """A frame that has at least these."""
        if self._size < 10 or not (names := dict.fromkeys(names)):
            return self._frame
        return pl.DataFrame([self._block(self._places[name] // self._size)[name] for name in names]).lazy()

    def _read(self, number: int) -> pl.DataFrame:
        return self._frame.select(self._names[number * self._size : (number + 1) * self._size]).collect()
