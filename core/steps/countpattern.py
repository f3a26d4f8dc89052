from typing import ClassVar

import polars as pl
from pydantic import Field

from ..table import Numbers, Table
from .clauses import Matching
from .parameters import Column, Name


class CountPattern(Matching):
    """Add how often a text or a pattern is found in each cell.

    Example: countpattern col: note on: 'e' as: 'es'
    """

    verb = "countpattern"
    title = "Count matches"
    known_as: ClassVar = ("occurrences", "count words")

    col: Column = Field(title="Column")
    as_: Name | None = Field(default=None, title="New column's name")

    def summary(self) -> str:
        return f"Count {self.sought()} in {self.col}"

    def apply(self, table: Table) -> Table:
        count = self.matcher().count(table.text(self.col)).cast(pl.Int64).fill_null(0)
        return table.insert([(self.as_ or f"countpattern_{self.col}", Numbers(count, digits=10))], after=[self.col])
