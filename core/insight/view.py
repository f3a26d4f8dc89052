"""A small table as the grid shows it, and how a step changes it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import polars as pl

from ..steps import Step
from ..table import ROW, Table
from ..wording import counted, listed
from .profile import Quality, quality

_LONGEST_SHOWN = 300


@dataclass(frozen=True)
class Window:
    """Some rows of some columns, a list for each column."""

    numbers: list[int | None]  # in the source
    cells: list[list[str | None]]
    mismatched: list[list[int]]  # places in `cells`
    changed: list[list[int]]


class View:
    def __init__(self, table: Table) -> None:
        self.table = table

    @cached_property
    def columns(self) -> list[Quality]:
        return quality(self.table)

    @cached_property
    def rows(self) -> int:
        return int(self.table.frame.select(pl.len()).collect().item())

    @cached_property
    def longest(self) -> list[int]:
        """How many characters each column needs, going by the first rows."""
        lengths = (c.cells.text().str.len_chars().max().fill_null(0).alias(c.id) for c in self.table.columns)
        return list(self.table.frame.head(200).select(lengths).collect().row(0))

    def to_frame(self) -> pl.DataFrame:
        """Every cell as written."""
        return self.table.texts().collect()

    def window(self, rows: slice, columns: slice, effect: "Effect | None" = None) -> Window:
        shown, changed = self.table.columns[columns], effect.changed if effect else {}
        texts = [column.cells.text().alias(column.id) for column in shown]
        marks = [column.cells.mismatched().alias(f"bad {column.id}") for column in shown]
        frame = self.table.frame.collect()[rows].select(ROW, *texts, *marks)
        return Window(
            frame[ROW].to_list(),
            [[_shortened(text) for text in frame[column.id]] for column in shown],
            [frame[f"bad {column.id}"].arg_true().to_list() for column in shown],
            [changed[c.name][rows].arg_true().to_list() if c.name in changed else [] for c in shown],
        )


def _shortened(text: str | None) -> str | None:
    return text[:_LONGEST_SHOWN] + "…" if text and len(text) > _LONGEST_SHOWN else text


@dataclass(frozen=True)
class Effect:
    """What one step did to a sample."""

    summary: str
    marks: dict[str, Literal["written", "touched"]]  # the columns to look at
    changed: dict[str, pl.Series]  # true for each changed cell, in the columns that were rewritten in place


def effect(step: Step, before: View, after: View) -> Effect:
    old, new = before.table, after.table
    old_names = {column.id: column.name for column in old.columns}
    written = step.writes(old, new)
    added = [name for name in written if name not in old.names]
    renamed = [c.name for c in new.columns if old_names.get(c.id, c.name) != c.name]
    kept_ids = {column.id for column in new.columns}
    removed = [c.name for c in old.columns if c.name not in new.names and c.id not in kept_ids]
    retyped = [c.name for c in new.columns if c.name in old.names and c.cells.type != old.cells(c.name).type]
    same_rows = _column(old, pl.col(ROW)).equals(_column(new, pl.col(ROW)))
    changed = {
        name: _column(old, old.text(name)).ne_missing(_column(new, new.text(name)))
        for name in written
        if same_rows and name in old.names
    }
    moved = not (added or removed or renamed) and old.names != new.names
    parts = {
        f"adds {listed(added)}": added,
        f"removes {listed(removed)}": removed,
        f"renames {counted(len(renamed), 'column')}": renamed,
        f"changes {counted(sum(int(cells.sum()) for cells in changed.values()), 'cell')}": changed,
        f"changes the type of {listed(retyped)}": retyped,
        "moves columns": moved,
        f"leaves {after.rows:,} of {counted(before.rows, 'row')}": after.rows != before.rows,
        "reorders the rows": after.rows == before.rows and not same_rows and not written,
    }
    summary = "; ".join(part for part, holds in parts.items() if holds) or "changes nothing in this sample"
    touched = written + renamed + retyped or [name for name in step.reads(old) if name in new.names]
    return Effect(summary, {name: "written" if name in added else "touched" for name in touched}, changed)


def _column(table: Table, expr: pl.Expr) -> pl.Series:
    return table.frame.select(expr).collect().to_series()
