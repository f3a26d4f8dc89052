from typing import ClassVar

from pydantic import Field

from ..errors import IncompleteError, PrepworkError
from ..table import Table
from ..wording import listed
from .parameters import Column, Columns
from .selectors import selected
from .step import Step


class Move(Step):
    """Put columns before or after another, in the order listed.

    Example: move col: price before: region
    """

    verb = "move"
    title = "Move columns"
    known_as: ClassVar = ("reorder columns", "arrange")

    col: Columns = Field(title="Columns", min_length=1)
    before: Column | None = Field(default=None, title="Before")
    after: Column | None = Field(default=None, title="Or after")

    def summary(self) -> str:
        return f"Move {listed(self.col)} " + (f"before {self.before}" if self.before else f"after {self.after}")

    def apply(self, table: Table) -> Table:
        if (self.before is None) == (self.after is None):
            raise IncompleteError("name either the column to move before, or the one to move after.")
        anchor, moved = table.column(self.before or self.after or "").name, selected(table, self.col)
        if anchor in moved:
            raise PrepworkError(f'"{anchor}" cannot be moved next to itself.')
        others = [name for name in table.names if name not in moved]
        place = others.index(anchor) + (self.after is not None)
        return table.with_columns(map(table.column, [*others[:place], *moved, *others[place:]]))
