from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

import polars as pl
from pydantic import Field

from ..errors import PrepworkError
from ..formulas import GroupScope
from ..table import Cells, Kind, Table, Texts, without_origin
from ..table.sites import fetch, site
from ..table.table import MOST_COLUMNS
from ..wording import counted, listed
from .aggregate import Aggregate
from .clauses import aggregate_name, names_for
from .parameters import Columns, Measure, Name
from .selectors import selected
from .step import Locality, Step, WholeTable, advanced


class Pivot(Step):
    """Make a column for each value of a column, and a row for each group.

    Example: pivot col: region value: SUM(price) group: rep
    """

    verb = "pivot"
    title = "Pivot"
    known_as: ClassVar = ("pivot table", "spread", "long to wide")

    col: Columns = Field(default=(), title="One column for each value of")
    group: Columns = Field(default=(), title="One row for each")
    value: tuple[Measure, ...] = Field(title="Values", min_length=1)
    as_: tuple[Name, ...] = advanced((), "Names to start the new columns with")
    limit: int = advanced(50, "Warn at more values than", "Every value gets its column all the same.")

    def summary(self) -> str:
        rows = f" for each {listed(self.group)}" if self.group else ""
        return f"Compute {listed(self.value)}{rows}" + (f", with a column for each {listed(self.col)}" * bool(self.col))

    def locality(self) -> Locality:
        return WholeTable()

    def grouping(self) -> Columns:
        return self.group

    def went_into(self, table: Table, column: str) -> pl.Expr:
        across = selected(table, self.col)
        if not across or column in selected(table, self.group):
            return pl.lit(True)
        label = _label(table, across).first().over(table.keys(across))
        return label.is_in([column.removeprefix(f"{p}_") for p in self._prefixes() if column.startswith(f"{p}_")])

    def _prefixes(self) -> list[str]:
        return names_for(self.as_, [aggregate_name(formula) for formula in self.value])

    def apply(self, table: Table) -> Table:
        across, group = selected(table, self.col), selected(table, self.group)
        if not across:
            return Aggregate(value=self.value, group=self.group, as_=self.as_).apply(table)
        if both := set(across) & set(group):
            raise PrepworkError(f'"{both.pop()}" cannot make both the rows and the columns.')
        long, values = self._aggregated(table, [*group, *across])
        slot = pl.col("index").first().over(long.keys(across))
        frame = site().kept(long.frame.with_row_index().with_columns(label=_label(long, across), slot=slot))
        labels = dict(
            fetch(frame.select("slot", "label").unique("slot", keep="first", maintain_order=True)).iter_rows()
        )
        if len(labels) * len(values) > MOST_COLUMNS:
            raise PrepworkError(
                f"{listed(across)} has {len(labels):,} values, and a table holds {MOST_COLUMNS:,} columns."
            )
        nothing, of_nothing = self._aggregated(table.with_rows(table.frame.head(0)), [])
        empties = fetch(nothing.frame.select(cells.expr.alias(str(i)) for i, cells in enumerate(of_nothing)))
        exprs = [pl.col(long.column(name).id).first() for name in group]
        dtypes = [frame.select(cells.expr).collect_schema().dtypes()[0] for cells in values]
        new: list[tuple[str, Cells]] = []
        for slot_number, text in labels.items():
            here = pl.col("slot") == slot_number
            for prefix, cells, empty, dtype in zip(self._prefixes(), values, empties, dtypes, strict=True):
                found = cells.expr.filter(here).first()
                if empty[0] is not None:
                    found = pl.when(here.any()).then(found).otherwise(pl.lit(empty[0], dtype))
                exprs.append(found.alias(f"p{len(new)}"))
                new.append((f"{prefix}_{text}", _apart(cells).at(pl.col(f"p{len(new)}"))))
        keys = [key.alias(f"key{i}") for i, key in enumerate(long.keys(group))] or [pl.col("slot").min().alias("key")]
        wide = frame.group_by(keys, maintain_order=True).agg(exprs)
        wide = without_origin(wide)
        result = replace(long, frame=wide, columns=tuple(map(long.column, group))).insert(new)
        if len(labels) > self.limit:
            return result.note(f"{listed(across)} has {counted(len(labels), 'value')}, and each got its column.")
        return result

    def _aggregated(self, table: Table, group: list[str]) -> tuple[Table, list[Cells]]:
        scope = GroupScope(table, group, self.value)
        values = [scope.keep(scope.cells(formula)) for formula in self.value]
        return scope.table, values


def _apart(cells: Cells) -> Cells:
    """A column that is text only because it mixes dates with names has more to say once they are apart."""
    if isinstance(cells, Texts) and not cells.fixed and cells.type.kind is Kind.TEXT:
        return Texts(cells.expr, habits=cells.known.habits)
    return cells


def _label(table: Table, across: Sequence[str]) -> pl.Expr:
    return pl.concat_str([table.text(name).fill_null("missing") for name in across], separator="_")
