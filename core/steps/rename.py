from dataclasses import replace
from typing import ClassVar, Literal

from pydantic import Field

from ..errors import IncompleteError, PrepworkError
from ..formulas import Pattern
from ..formulas.matcher import Matcher
from ..table import Table
from ..wording import listed
from .parameters import Columns, Name, Pair
from .selectors import selected
from .step import Step, advanced


class Rename(Step):
    """Give columns new names: one by one, or all by a rule.

    Example: rename col: rep to: 'Sales rep'
    """

    verb = "rename"
    title = "Rename columns"
    known_as: ClassVar = ("column name", "prefix", "suffix")

    col: Columns = Field(default=(), title="Columns")
    to: Name | None = Field(default=None, title="New name")
    mapping: tuple[Pair, ...] = advanced((), "Rename several at once")
    prefix: str = advanced("", "Add a prefix")
    suffix: str = advanced("", "Add a suffix")
    type: Literal["upper", "lower", "findAndReplace"] | None = advanced(None, "Change the names")
    on: Pattern | None = advanced(None, "Find in the names")
    with_: str = advanced("", "Replace it with")

    def summary(self) -> str:
        if self.mapping:
            return "Rename " + listed(f"{old} to {new}" for old, new in self.mapping)
        rules = {
            f"to {self.to}": self.to,
            f"replacing {self.on} with '{self.with_}'": self.on,
            f"in {self.type} case": self.type in ("upper", "lower"),
            f"with the prefix '{self.prefix}'": self.prefix,
            f"with the suffix '{self.suffix}'": self.suffix,
        }
        return f"Rename {listed(self.col)} {listed(rule for rule, used in rules.items() if used)}"

    def apply(self, table: Table) -> Table:
        wanted = {name: self._renamed(name) for name in selected(table, self.col)}
        wanted |= {table.column(old).name: new for old, new in self.mapping}
        if not wanted:
            raise IncompleteError("choose the columns to rename.")
        if nameless := [old for old, new in wanted.items() if not new]:
            raise PrepworkError(f'this would leave "{nameless[0]}" without a name.')
        table, free = table.freed(list(wanted.values()), giving_up=wanted)
        names = dict(zip(wanted, free, strict=True))
        return table.with_columns(replace(c, name=names.get(c.name, c.name)) for c in table.columns)

    def _renamed(self, name: str) -> str:
        if not (self.to or self.on or self.prefix or self.suffix or self.type in ("upper", "lower")):
            raise IncompleteError("give the new name, or a rule for it.")
        name = self.to or name
        if self.on:
            name = Matcher(self.on).replaced(name, self.with_, every=True)
        name = name.upper() if self.type == "upper" else name.lower() if self.type == "lower" else name
        return self.prefix + name + self.suffix
