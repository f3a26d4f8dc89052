from typing import ClassVar

from pydantic import Field

from ..formulas import Scope
from ..table import Table
from .parameters import Formula
from .step import Step


class Keep(Step):
    """Keep only the rows where a condition is true.

    Example: keep row: quantity > 0 && region != 'north'
    """

    verb = "keep"
    title = "Keep rows"
    row_effect = "removes"
    known_as: ClassVar = ("where", "select rows")

    row: Formula = Field(title="Keep rows where")

    def summary(self) -> str:
        return f"Keep rows where {self.row}"

    def apply(self, table: Table) -> Table:
        scope = Scope(table)
        condition = scope.condition(self.row)
        return scope.table.filter(condition)
