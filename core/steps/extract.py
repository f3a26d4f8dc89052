from typing import ClassVar

from pydantic import Field

from ..errors import PrepworkError
from ..table import Table, Texts
from ..wording import listed
from .clauses import Matching, names_for
from .parameters import Column, Name


class Extract(Matching):
    """Copy what matches into new columns: the first matches, or the groups of the first one.

    Example: extract col: sku on: `{digit}+` as: 'number'
    """

    verb = "extract"
    title = "Extract text"
    aliases: ClassVar = ("extractpatterns",)
    known_as: ClassVar = ("regex groups", "between", "substring", "capture", "get number from text", "year from text")

    col: Column = Field(title="Column")
    limit: int = Field(default=1, ge=1, le=1000, title="Number of matches")
    groups: bool = Field(default=False, title="A column for each (group) of the pattern instead")
    as_: tuple[Name, ...] = Field(default=(), title="New columns' names")

    def summary(self) -> str:
        what = "the groups of " if self.groups else f"{self.limit} matches of " * (self.limit > 1)
        return f"Extract {what}{self.sought()} from {self.col}" + f", as {listed(self.as_)}" * bool(self.as_)

    def apply(self, table: Table) -> Table:
        matcher, text = self.matcher(), table.text(self.col)
        count = (self.on.compiled.groups if self.on else 0) if self.groups else self.limit
        if not count or (self.groups and self.limit > 1):
            raise PrepworkError("groups need a pattern with brackets, and come from its first match only.")
        table, found = table.scratch(matcher.groups(text) if self.groups else matcher.all(text))
        names = names_for(self.as_, [f"{self.col}{number + 1}" for number in range(count)])
        new = [(name, Texts.written(found.list.get(place, null_on_oob=True))) for place, name in enumerate(names)]
        return table.insert(new, after=[self.col])
