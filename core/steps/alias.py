from typing import ClassVar

from pydantic import Field

from ..table import Table
from ..wording import listed
from .parameters import Name
from .rename import Rename
from .step import Step
from .unify import Unify


class Alias(Step):
    """Take a column under whichever of its names this week's files have. If they have several, those are merged.

    Example: alias from: 'rep', 'salesperson' to: 'Sales rep'
    """

    verb = "alias"
    title = "Accept other names for a column"
    known_as: ClassVar = ("renamed in the source", "map the column", "header changed")

    from_: tuple[Name, ...] = Field(title="Its other names", min_length=1)
    to: Name = Field(title="The name that later steps use")

    def summary(self) -> str:
        return f"Take {listed(self.from_, last='or')} as {self.to}"

    def reads(self, table: Table) -> list[str]:
        return [name for name in dict.fromkeys([self.to, *self.from_]) if name in table.names]

    def apply(self, table: Table) -> Table:
        first, *others = self.reads(table) or [table.column(self.to).name]
        table = Unify(col=first, with_=tuple(others)).apply(table) if others else table
        return Rename(col=(first,), to=self.to).apply(table)
