from itertools import zip_longest
from typing import ClassVar

from pydantic import Field

from ..formulas import GroupScope
from ..table import Table
from ..wording import listed
from .clauses import aggregate_name, names_for
from .parameters import Columns, Measure, Name
from .selectors import selected
from .step import ByKey, Locality, Step, WholeTable


class Aggregate(Step):
    """Make one row for each group, with totals, counts and the like.

    Example: aggregate value: SUM(price), COUNT() group: region
    """

    verb = "aggregate"
    title = "Group by"
    aliases: ClassVar = ("groupby",)
    known_as: ClassVar = (
        "summarize",
        "total",
        "sum",
        "count",
        "average",
        "subtotal",
        "count rows",
        "mean",
        "minimum",
        "maximum",
        "total per group",
        "average by group",
        "earliest date",
        "latest date",
    )
    not_in_form: ClassVar = ("as_",)  # each stands beside its value

    group: Columns = Field(default=(), title="One row for each")
    value: tuple[Measure, ...] = Field(title="Values", min_length=1)
    as_: tuple[Name, ...] = Field(default=(), title="New columns' names")

    def summary(self) -> str:
        named = [f"{value} as {name}" if name else value for value, name in zip_longest(self.value, self.as_)]
        return f"Compute {listed(named)} " + (f"for each {listed(self.group)}" if self.group else "over all rows")

    def locality(self) -> Locality:
        return ByKey(self.group) if self.group else WholeTable()

    def grouping(self) -> Columns:
        return self.group

    def apply(self, table: Table) -> Table:
        scope = GroupScope(table, selected(table, self.group), self.value)
        names = names_for(self.as_, [aggregate_name(formula) for formula in self.value])
        new = [(name, scope.cells(formula)) for name, formula in zip(names, self.value, strict=True)]
        return scope.table.insert(new)
