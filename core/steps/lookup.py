from typing import ClassVar

import polars as pl
from pydantic import Field

from ..errors import PrepworkError
from ..formulas import Scope
from ..table import Table, either, renamed
from ..wording import counted, listed
from .joining import CURRENT, Condition, Keyed, Side, check_side, column_of
from .pairing import RIGHT, Pairing
from .parameters import Name, Value


class Lookup(Keyed):
    """Bring in another dataset's columns from its first matching row. It never adds or removes rows.

    Example: lookup with: regions col: current_dataset.region key: regions.name
    """

    verb = "lookup"
    title = "Lookup"
    known_as: ClassVar = ("vlookup", "xlookup", "enrich", "reference table", "fuzzy lookup")
    wizard = "lookup"

    col: tuple[Side, ...] = Field(title="The columns to look up", min_length=1)
    key: tuple[Side, ...] = Field(title="The columns to find them in", min_length=1)
    take: tuple[Name, ...] = Field(default=(), title="The columns to bring in; by default all others")
    default: Value | None = Field(default=None, title="What they hold where there is no match")

    def summary(self) -> str:
        ours, theirs = (listed(side.column for side in sides) for sides in (self.col, self.key))
        return f"Look up {ours} in {theirs} of {self.with_}" + f", {self.fuzzy}% alike" * bool(self.fuzzy)

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return tuple(Condition(ours.column, "==", theirs) for ours, theirs in zip(self.col, self.key, strict=False))

    def pairing(self, table: Table) -> Pairing:
        if len(self.col) != len(self.key):
            raise PrepworkError("col and key must list as many columns.")
        for side in self.col:
            check_side(side, CURRENT)
        return Pairing(table, self)

    def apply(self, table: Table) -> Table:
        pairing = self.pairing(table)
        equal = [side.column for side in self.key[bool(self.fuzzy) :]]  # a fuzzy key shows what it matched
        names = self.take or [name for name in pairing.other.names if name not in equal]
        taken = [column_of(pairing.other, self.with_, name) for name in dict.fromkeys(names)]
        if table.context.others.most_rows:
            pairing.keep_matching()
        result, scores = pairing.scored(pairing.best_matches([column.id for column in taken]))
        missed = pl.col(RIGHT).is_null()
        result = result.warn(pl.col("times") > 1, self._repeated).warn(
            missed, lambda rows: f'{counted(rows, "row has", "rows have")} no match in "{self.with_}".', "unmatched"
        )
        if self.default:
            scope = Scope(result)
            with scope.only_where(missed):
                default = scope.cells(self.default)
            result, filled = scope.table.store([either(missed, default, column.cells) for column in taken])
            taken = renamed(filled, [column.name for column in taken])
        result, free = result.freed([column.name for column in taken + scores], giving_up=())
        place = max(result.names.index(side.column) for side in self.col) + 1
        return result.with_columns([*result.columns[:place], *renamed(taken + scores, free), *result.columns[place:]])

    def _repeated(self, rows: int) -> str:
        why = "several values are equally alike" if self.fuzzy else "the key is repeated"
        return f'for {counted(rows, "row")} {why} in "{self.with_}", and the first match was taken.'
