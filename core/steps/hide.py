from dataclasses import replace
from typing import ClassVar

from pydantic import Field

from ..table import Table
from ..wording import listed
from .parameters import Columns
from .selectors import selected
from .step import Step


class Hide(Step):
    """Leave columns out of the grid, results and Branch Outs. Later steps can still read them.

    Example: hide col: note
    """

    verb = "hide"
    title = "Hide columns"

    col: Columns = Field(title="Columns", min_length=1)

    def summary(self) -> str:
        return f"{self.verb.title()} {listed(self.col)}"

    def apply(self, table: Table) -> Table:
        names = set(selected(table, self.col))
        columns = [replace(c, hidden=self.verb == "hide") if c.name in names else c for c in table.columns]
        return table.with_columns(columns)


class Show(Hide):
    """Bring hidden columns back.

    Example: show col: *
    """

    verb = "show"
    title = "Show columns"
    known_as: ClassVar = ("unhide",)
