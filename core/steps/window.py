from typing import ClassVar

from pydantic import Field

from ..matching import distinct_names
from ..table import Table
from ..wording import listed
from .clauses import names_for, scope_of, within
from .parameters import Columns, Formula, Name, Order
from .step import Step


class Window(Step):
    """Add columns that look at other rows, with FILL, PREV, NEXT, RANK, ROWNUMBER or an aggregate.

    Example: window value: FILL(rep) group: region order: ordered as: 'last_rep'
    """

    verb = "window"
    title = "Window"
    known_as: ClassVar = ("previous row", "next row", "lag", "lead", "difference to previous")

    value: tuple[Formula, ...] = Field(title="Formulas", min_length=1)
    group: Columns = Field(default=(), title="Group by")
    order: Order = Field(default=(), title="Order by")
    as_: tuple[Name, ...] = Field(default=(), title="New columns' names")

    def summary(self) -> str:
        return f"Create {listed(self.as_) or 'window'} from {listed(self.value)}{within(self.group, self.order)}"

    def apply(self, table: Table) -> Table:
        scope = scope_of(table, self.group, self.order)
        names = names_for(self.as_, distinct_names([*table.names, *["window"] * len(self.value)])[len(table.names) :])
        new = [(name, scope.cells(formula)) for name, formula in zip(names, self.value, strict=True)]
        return scope.table.insert(new, after=self.reads(table))
