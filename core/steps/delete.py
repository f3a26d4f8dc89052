from typing import ClassVar

from pydantic import Field

from ..formulas import Scope
from ..table import Table
from .parameters import Formula
from .step import Step


class Delete(Step):
    """Remove the rows where a condition is true.

    Example: delete row: ISMISSING(rep)
    """

    verb = "delete"
    title = "Delete rows"
    row_effect = "removes"
    known_as: ClassVar = ("remove rows", "exclude", "remove blanks")

    row: Formula = Field(title="Delete rows where")

    def summary(self) -> str:
        return f"Delete rows where {self.row}"

    def apply(self, table: Table) -> Table:
        scope = Scope(table)
        condition = scope.condition(self.row)
        return scope.table.filter(~condition)
