from collections.abc import Sequence
from typing import ClassVar

import polars as pl
from pydantic import Field

from ..errors import IncompleteError, PrepworkError
from ..table import Cells, Column, Missing, Table, Texts, renamed
from ..table.blending import in_one_type
from ..wording import listed
from .clauses import names_for
from .parameters import Columns, Name
from .selectors import Like, selected
from .step import Step, advanced


class Unpivoting(Step):
    row_effect = "any"

    col: Columns = Field(default=(), title="Columns to turn into rows")
    except_: Columns = Field(default=(), title="Or all columns except", description="So that new ones are picked up.")

    def which(self) -> str:
        others = f" except {listed(self.except_)}" if self.except_ else ""
        return (listed(self.col) or "all columns") + others

    def made_from(self, column: Column, written: Sequence[str], tables: Sequence[Table]) -> list[tuple[int, str]]:
        return [(0, name) for name in self.chosen(tables[0])]

    def chosen(self, table: Table) -> list[str]:
        if not (self.col or self.except_):
            raise IncompleteError("choose the columns.")
        kept = {*selected(table, self.except_), *(column.name for column in table.columns if column.hidden)}
        names = [n for n in selected(table, self.col or [Like("*")]) if n not in kept or n in self.col]
        if not names:
            raise PrepworkError("no column is left to turn into rows.")
        return names


def lengthened(table: Table, gone: Sequence[str], new: Sequence[tuple[str, Sequence[Cells]]]) -> Table:
    """Each row becomes several: in the nth, each new column holds the nth of its cells."""
    parts = [in_one_type([Missing() if cells.is_empty else cells for cells in given]) for _, given in new]
    table, stacked = table.exploded(*(pl.concat_list(cells.expr for cells in own) for own in parts))
    table, stored = table.store([own[0].at(expr) for own, expr in zip(parts, stacked, strict=True)])
    table, names = table.freed([name for name, _ in new], giving_up=gone)
    return table.with_columns(
        [*(column for column in table.columns if column.name not in gone), *renamed(stored, names)]
    )


class Unpivot(Unpivoting):
    """Turn columns into rows, with each column's name as the key and its cell as the value.

    Example: unpivot col: quantity, price
    """

    verb = "unpivot"
    title = "Unpivot"
    known_as: ClassVar = ("melt", "wide to long", "columns to rows", "gather", "months to rows")
    form_defaults: ClassVar = {"as_": ("key", "value")}

    as_: tuple[Name, ...] = Field(default=(), title="New columns' names")
    group_every: int = advanced(1, "Columns in each new row")

    def summary(self) -> str:
        return f"Unpivot {self.which()}"

    def apply(self, table: Table) -> Table:
        names, every = self.chosen(table), self.group_every
        if not 1 <= every <= len(names):
            raise PrepworkError(f"groupEvery must be from 1 to {len(names)}, the number of columns.")
        padded: list[str | None] = [*names, *[None] * (-len(names) % every)]
        parts: list[list[Cells]] = []
        for own in (padded[place::every] for place in range(every)):
            parts.append([Texts.of(name) if name else Missing() for name in own])
            parts.append([table.cells(name) if name else Missing() for name in own])
        usual = [f"{word}{n + 1 if every > 1 else ''}" for n in range(every) for word in ("key", "value")]
        return lengthened(table, names, list(zip(names_for(self.as_, usual), parts, strict=True)))
