"""Text columns that repeat themselves, as small numbers and a dictionary of their distinct values."""

from collections.abc import Mapping, Sequence

import polars as pl

from ..table.coding import Coded

FEWEST_ROWS = 1000  # in a first chunk; below that a table is too small or too wide to gain

_MOST_VALUES = 1_000_000
_ROWS_TO_JUDGE = 5000

Dictionaries = Mapping[str, pl.DataFrame]  # by column: each `value` and its `times`, the missing one first


def code_of(column: str) -> str:
    return f"code {column}"


def decoded(frame: pl.LazyFrame, dictionaries: Dictionaries) -> pl.LazyFrame:
    return frame.with_columns(Coded(code_of(n), own["value"]).gathered().alias(n) for n, own in dictionaries.items())


class _Column:
    def __init__(self) -> None:
        self.categories = pl.Categories.random()
        self.dtype = pl.Categorical(self.categories)
        self._alive = pl.Series(dtype=self.dtype)  # Polars forgets the categories that no column has
        self.times = pl.Series([0], dtype=pl.Int64)
        self.is_wanted = True

    def codes(self, cells: pl.Series, times: pl.Series | None = None) -> pl.Series:
        import numpy as np  # slow to import, and a small file has no need of it

        codes = (cells.cast(self.dtype).to_physical() + 1).fill_null(0)
        found = np.bincount(codes.to_numpy(), None if times is None else times.to_numpy(), len(self.times))
        found[: len(self.times)] += self.times.to_numpy()
        self.times = pl.Series(found, dtype=pl.Int64)
        return codes

    def dictionary(self) -> pl.DataFrame:
        values = pl.Series([None], dtype=pl.String).append(self.categories.to_series())
        return pl.DataFrame({"value": values, "times": self.times})


class Encoder:
    """One table's chunks in turn. A column that turns out to have too many values is text again from there on."""

    def __init__(self, fewest_rows: int | None = None) -> None:
        self._fewest_rows = FEWEST_ROWS if fewest_rows is None else fewest_rows
        self._columns: dict[str, _Column] = {}
        self._rows, self._is_wanted = 0, True

    def encoded(self, chunk: pl.DataFrame) -> pl.DataFrame:
        self._is_wanted &= self._rows > 0 or chunk.height >= self._fewest_rows
        self._rows += chunk.height
        if not self._is_wanted:
            return chunk
        for name in chunk.select(pl.col(pl.String)).columns:
            self._columns[name] = self._columns.get(name) or _Column()
        wanted = {name: own.dtype for name, own in self._columns.items() if own.is_wanted and name in chunk}
        chunk = chunk.cast(pl.Schema(wanted))  # side by side
        return pl.DataFrame([self._encoded(cells) if cells.name in wanted else cells for cells in chunk])

    def _encoded(self, cells: pl.Series) -> pl.Series:
        column = self._columns[cells.name]
        codes, size = column.codes(cells), len(column.times)
        # Of n rows that are drawn from k values, about n² / 2k repeat an earlier one while n is small.
        repeats = self._rows - size
        is_distinct = self._rows >= _ROWS_TO_JUDGE and repeats < min(
            self._rows**2 / (3 * _MOST_VALUES), self._rows / 10
        )
        column.is_wanted = not is_distinct and size <= _MOST_VALUES
        return codes.cast(_smallest(size)).alias(code_of(cells.name))

    def dictionaries(self) -> Dictionaries:
        return {name: column.dictionary() for name, column in self._columns.items()}


def _smallest(size: int) -> pl.DataType:
    return pl.UInt8() if size <= 2**8 else pl.UInt16() if size <= 2**16 else pl.UInt32()


def merged(dictionaries: Sequence[pl.DataFrame]) -> tuple[pl.DataFrame, list[pl.Series]]:
    """One for all of them, and where each one's values are in it."""
    column = _Column()
    places = [column.codes(own["value"], own["times"]) for own in dictionaries]
    return column.dictionary(), [own.cast(_smallest(len(column.times))) for own in places]
