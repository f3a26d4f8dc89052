from typing import ClassVar

from pydantic import Field

from ..table import Table
from ..table.groups import Groups
from ..wording import listed
from .parameters import Columns
from .selectors import Like, selected
from .step import ByKey, Locality, Step


class Deduplicate(Step):
    """Keep the first of the rows whose text is the same.

    Example: deduplicate col: region
    """

    verb = "deduplicate"
    title = "Remove duplicate rows"
    row_effect = "removes"
    known_as: ClassVar = ("distinct", "unique", "dedupe", "repeated rows")

    col: Columns = Field(default=(), title="Compare only these columns")

    def summary(self) -> str:
        return f"Keep the first row for each {listed(self.col)}" if self.col else "Remove duplicate rows"

    def locality(self) -> Locality:
        return ByKey(self.col or (Like("*"),), as_written=True)

    def apply(self, table: Table) -> Table:
        # The stored cells: where formats were blended, the same text may hold two values.
        cells = (table.cells(name).expr for name in selected(table, self.col) or table.names)
        return Groups(table, cells).firsts(table).with_columns(table.columns)
