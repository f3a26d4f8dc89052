from collections.abc import Callable
from typing import ClassVar

from pydantic import Field

from ..table import Table, Texts
from ..wording import counted, listed
from .clauses import Matching
from .parameters import Columns
from .selectors import selected


class Replace(Matching):
    """Replace text or a pattern inside cells.

    Example: replace col: note on: / ref \\d+/ with: '' global: true
    """

    verb = "replace"
    title = "Replace text or pattern"
    aliases: ClassVar = ("replacepatterns",)
    known_as: ClassVar = ("find and replace", "substitute", "remove text", "regex")
    form_defaults: ClassVar = {"global_": True}

    col: Columns = Field(title="Columns", min_length=1)
    with_: str = Field(default="", title="Replace with", description="$1 is the first group, and $$ a dollar sign.")
    global_: bool | None = Field(default=None, title="Every match in a cell, not only the first")

    def summary(self) -> str:
        sought = self.sought() if self.global_ or not self.on else f"the first {self.sought()}"
        action = f"Replace {sought} with '{self.with_}' in" if self.with_ else f"Remove {sought} from"
        return f"{action} {listed(self.col)}"

    def apply(self, table: Table) -> Table:
        matcher, written = self.matcher(), {}
        for name in selected(table, self.col):
            replaced = matcher.replace(table.text(name), self.with_, every=bool(self.global_))
            written[name] = Texts.written(replaced, made_from=table.cells(name))
            if self.global_ is None and self.on:
                table = table.warn(matcher.count(table.text(name)) > 1, _more_matches(name))
        return table.overwrite(written)


def _more_matches(name: str) -> Callable[[int], str]:
    return lambda rows: (
        f'only the first match was replaced, and more remain in {counted(rows, "row")} of "{name}". '
        "To replace them all, add global: true."
    )
