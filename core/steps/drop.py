from typing import ClassVar, Literal

from pydantic import Field

from ..table import Table
from ..wording import listed
from .parameters import Columns
from .selectors import selected
from .step import Step


class Drop(Step):
    """Remove columns, or all the others.

    Example: drop col: rep, note
    """

    verb = "drop"
    title = "Delete columns"
    known_as: ClassVar = ("remove columns",)
    also_found_as: ClassVar = {
        ("Keep only columns", "keep columns", "select columns", "choose columns"): {"action": "Keep"}
    }

    col: Columns = Field(title="Columns", min_length=1)
    action: Literal["Drop", "Keep"] = Field(default="Drop", title="Drop them, or keep only them")

    def summary(self) -> str:
        return f"{'Delete' if self.action == 'Drop' else 'Keep only'} {listed(self.col)}"

    def apply(self, table: Table) -> Table:
        names, keep = set(selected(table, self.col)), self.action == "Keep"
        return table.with_columns(column for column in table.columns if (column.name in names) == keep)
