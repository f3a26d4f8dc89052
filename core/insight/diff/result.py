"""What a comparison found, and how to say it."""

from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

import polars as pl

from ...table import ORIGIN, ROW, Table
from ...wording import counted, listed
from ..view import View
from .pairs import ROW_A, ROW_B

_LONGEST_SHOWN = 80


@dataclass(frozen=True)
class Rows:
    """Those that only one side has."""

    numbers: pl.Series  # their places in that side, from 1
    table: Table

    @classmethod
    def of(cls, table: Table, frame: pl.DataFrame, positions: pl.Series) -> "Rows":
        numbers = positions.cast(pl.Int64) + 1
        origin = {name: pl.lit(None, dtype) for name, dtype in ORIGIN.items()} | {ROW: pl.lit(numbers)}
        return cls(numbers, table.detached(frame[positions].with_columns(**origin).lazy()))

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def frame(self) -> pl.DataFrame:
        """Every cell as written."""
        return self.table.texts().collect()

    def head(self, rows: int) -> View:
        return View(self.table.with_rows(self.table.frame.head(rows)))

    def lines(self, most: int) -> list[list[str]]:
        rows = zip(self.numbers[:most], self.table.texts().head(most).collect().rows(), strict=True)
        return [[f"{number:,}", *map(shown, cells)] for number, cells in rows]


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    changed: int
    written_differently: int

    HEADINGS = ("Column", "Changed", "Written differently")

    @property
    def line(self) -> list[str]:
        return [self.name, f"{self.changed:,}", f"{self.written_differently:,}"]


@dataclass(frozen=True)
class Diff:
    """`changed` and `written_differently` have a row for each cell: row_a, row_b, key if any, column, old and new."""

    keys: list[str]
    rows_a: int
    rows_b: int
    only_in_a: list[str]  # columns
    only_in_b: list[str]
    removed: Rows
    added: Rows
    changed: pl.DataFrame
    written_differently: pl.DataFrame
    columns: list[ColumnSummary]  # those with cells of either kind
    rows_reordered: bool
    columns_reordered: bool
    likely_key: list[str]
    warnings: list[str]

    @property
    def equal(self) -> bool:
        """Order does not count, nor how a value is written."""
        return not (self.only_in_a or self.only_in_b or self.removed or self.added or self.changed.height)

    @cached_property
    def rows_changed(self) -> int:
        return self.changed[ROW_A].n_unique()

    @property
    def rows_same(self) -> int:
        return self.rows_a - len(self.removed) - self.rows_changed

    @property
    def verdict(self) -> str:
        if self.equal:
            moved = ["rows"] * self.rows_reordered + ["columns"] * self.columns_reordered
            only = "The" if self.written_differently.height else "Only the"
            order = f" {only} order of the {listed(moved)} differs." * bool(moved)
            return f"Equal: {counted(self.rows_a, 'row')}.{order}"
        changed = f", {self.rows_changed:,} changed" * bool(self.keys or self.rows_changed)
        rows = f"{counted(len(self.added), 'row')} added, {len(self.removed):,} removed{changed}"
        return f"Different: {rows} and {self.rows_same:,} the same."

    @property
    def remarks(self) -> list[str]:
        lone = {"A": self.only_in_a, "B": self.only_in_b}
        remarks = [
            f"Only {side} has the column{'s' * (len(names) > 1)} {listed(map(shown, names), most=20)}."
            for side, names in lone.items()
            if names
        ]
        if cells := self.written_differently.height:
            remarks.append(f"{counted(cells, 'cell is', 'cells are')} equal in value but written differently.")
        if self.removed and self.added and not self.keys:
            hint = f" A likely key is {listed(map(shown, self.likely_key))}." * bool(self.likely_key)
            remarks.append(f"With no key, a changed row counts as removed and added.{hint}")
        return remarks

    @property
    def headings(self) -> list[str]:
        """Of `lines`."""
        return [", ".join(self.keys) or "Row", "Column", "Old", "New"]

    def lines(self, cells: pl.DataFrame, most: int, column: str | None = None) -> list[list[str]]:
        """The first of `changed` or `written_differently` in words: the row, the column, the old and the new."""
        lines = []
        for cell in (cells.filter(pl.col("column") == column) if column else cells).head(most).iter_rows(named=True):
            row = ", ".join(map(shown, cell.get("key", {}).values())) or f"{cell[ROW_A]:,} in A, {cell[ROW_B]:,} in B"
            start = _start_to_show(cell["old"] or "", cell["new"] or "")
            lines.append([row, escaped(cell["column"]), shown(cell["old"], start), shown(cell["new"], start)])
        return lines


def _start_to_show(old: str, new: str) -> int:
    """Long texts are cut to where they part."""
    alike = next((place for place, (a, b) in enumerate(zip_longest(old, new)) if a != b), 0)
    return alike - _LONGEST_SHOWN // 2 if alike >= _LONGEST_SHOWN else 0


def shown(text: str | None, start: int = 0) -> str:
    """In quotes, so that spaces at its ends can be seen."""
    if text is None:
        return "missing"
    end = start + _LONGEST_SHOWN
    return f'{"…" * bool(start)}"{escaped(text[start:end])}"{"…" * (len(text) > end)}'


def escaped(text: str) -> str:
    """A difference may lie in a character that cannot be seen, or that a terminal would obey."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)
