from typing import ClassVar

from pydantic import Field

from ..table import Cells, Table, either
from ..wording import listed
from .clauses import scope_of, within
from .parameters import Columns, Formula, Order
from .selectors import selected
from .step import Step, advanced


class Set(Step):
    """Overwrite columns with a formula, in which $col is the column being written.

    Example: set col: region value: UPPER(TRIM($col))
    """

    verb = "set"
    title = "Edit with formula"
    known_as: ClassVar = ("update", "overwrite", "fill missing", "replace missing")

    col: Columns = Field(title="Columns", min_length=1)
    value: Formula = Field(title="Formula", description="$col is the column being written.")
    row: Formula | None = Field(default=None, title="Only in rows where")
    group: Columns = advanced((), "Group by", "For aggregates and window functions.")
    order: Order = advanced((), "Order by", "For window functions.")

    def summary(self) -> str:
        where = f" where {self.row}" if self.row else ""
        return f"Set {listed(self.col)} to {self.value}{where}{within(self.group, self.order)}"

    def apply(self, table: Table) -> Table:
        scope = scope_of(table, self.group, self.order)

        def new_cells(name: str) -> Cells:
            if self.row is None:
                return scope.cells(self.value)
            chosen = scope.condition(self.row)
            with scope.only_where(chosen):
                return either(chosen, scope.cells(self.value), table.cells(name))

        written = scope.for_each(selected(table, self.col), new_cells)
        return scope.table.overwrite(written)
