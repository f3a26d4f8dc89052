from typing import ClassVar

from pydantic import Field

from ..table import Kind, Table
from ..wording import listed
from .parameters import Columns
from .selectors import selected
from .step import Step


class Total(Step):
    """Have each job's report follow a column's sum from here to the end. It changes nothing.

    Example: total col: price
    """

    verb = "total"
    title = "Control total"
    known_as: ClassVar = ("reconcile", "checksum", "follow a sum")

    col: Columns = Field(title="Columns", min_length=1)

    def summary(self) -> str:
        return f"Follow the sum of {listed(self.col)}"

    def apply(self, table: Table) -> Table:
        for name in selected(table, self.col):
            table.cells(name).read(Kind.NUMBER)
        return table
