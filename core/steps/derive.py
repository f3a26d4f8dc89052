from typing import ClassVar

from pydantic import Field

from ..table import Table
from .clauses import next_column_name, scope_of, within
from .parameters import Columns, Formula, Name, Order
from .step import Step, advanced


class Derive(Step):
    """Add a column that a formula computes.

    Example: derive value: ROUND(quantity * price, 2) as: 'total'
    """

    verb = "derive"
    title = "New formula"
    known_as: ClassVar = ("add column", "calculate", "custom column")

    value: Formula = Field(title="Formula")
    as_: Name | None = Field(default=None, title="New column's name")
    group: Columns = advanced((), "Group by", "For aggregates and window functions.")
    order: Order = advanced((), "Order by", "For window functions.")

    def summary(self) -> str:
        return f"Create {self.as_ or 'a column'} from {self.value}{within(self.group, self.order)}"

    def apply(self, table: Table) -> Table:
        scope = scope_of(table, self.group, self.order)
        cells = scope.cells(self.value)
        return scope.table.insert([(self.as_ or next_column_name(table), cells)], after=self.reads(table))
