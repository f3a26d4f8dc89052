from dataclasses import replace
from typing import ClassVar

import polars as pl
from pydantic import Field

from ..table import Table
from ..wording import counted
from .joining import CURRENT, RIGHT, Condition, Pairing, Side, check_side, column_of
from .parameters import Dataset, Name
from .step import Step


class Lookup(Step):
    """Bring in another dataset's columns from its first matching row. It never adds or removes rows.

    Example: lookup with: regions col: current_dataset.region key: regions.name
    """

    verb = "lookup"
    title = "Lookup"
    known_as: ClassVar = ("vlookup", "xlookup", "enrich", "reference table")
    wizard = "lookup"

    with_: Dataset = Field(title="Dataset")
    col: Side = Field(title="The column to look up")
    key: Side = Field(title="The column to find it in")
    take: tuple[Name, ...] = Field(default=(), title="The columns to bring in; by default all others")
    ignore_case: bool = Field(default=False, title="Ignore case in keys")
    ignore_spaces: bool = Field(default=False, title="Ignore spaces in keys")

    def summary(self) -> str:
        return f"Look up {self.col.column} in {self.key.column} of {self.with_}"

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return (Condition(self.col.column, "==", self.key),)

    def pairing(self, table: Table) -> Pairing:
        check_side(self.col, CURRENT)
        return Pairing(
            table, self.with_, self.conditions, ignore_case=self.ignore_case, ignore_spaces=self.ignore_spaces
        )

    def apply(self, table: Table) -> Table:
        pairing = self.pairing(table)
        names = self.take or [name for name in pairing.other.names if name != self.key.column]
        taken = [column_of(pairing.other, self.with_, name) for name in dict.fromkeys(names)]
        if table.context.others.most_rows:
            pairing.keep_matching()
        firsts = pairing.right.group_by(pairing.keys).agg(
            pl.col(RIGHT, *(column.id for column in taken)).first(), times=pl.len()
        )
        result = (
            pairing.result(pairing.left.join(firsts, on=pairing.keys, how="left", maintain_order="left"))
            .warn(pl.col("times") > 1, self._repeated)
            .warn(
                pl.col(RIGHT).is_null(),
                lambda rows: f'{counted(rows, "row has", "rows have")} no match in "{self.with_}".',
            )
        )
        result, free = result.freed([column.name for column in taken], giving_up=())
        place = result.names.index(self.col.column) + 1
        added = (replace(column, name=name) for column, name in zip(taken, free, strict=True))
        return result.with_columns([*result.columns[:place], *added, *result.columns[place:]])

    def _repeated(self, rows: int) -> str:
        return f'for {counted(rows, "row")} the key is repeated in "{self.with_}", and the first match was taken.'
