from dataclasses import replace
from typing import ClassVar, Literal, Self

from pydantic import Field

from ..errors import PrepworkError
from ..table import Table
from .parameters import Name, Pair
from .selectors import selected
from .step import Step


class BranchOut(Step):
    """Save the data at this point as a dataset, or add it to one. The recipe's own data goes on unchanged.

    Example: branchout to: 'All orders' mode: Combine
    """

    verb = "branchout"
    title = "Branch Out to Dataset"
    known_as: ClassVar[tuple[str, ...]] = ("save as dataset", "publish", "merge and branch out", "append to dataset")
    wizard = "branch_out"
    columns_are_known: ClassVar[bool] = True
    not_in_form: ClassVar = ("to", "mode", "match", "omit")

    to: Name = Field(title="The generated dataset")
    mode: Literal["Replace", "Combine"] = Field(default="Replace", title="When the pipeline reruns")
    match: tuple[Pair, ...] = Field(default=(), title="Columns that have another name there, as [here,'there']")
    omit: tuple[Name, ...] = Field(default=(), title="Columns to leave out")

    _is_last: bool = False

    def as_last(self) -> Self:
        """As the step that ends the run for its batch."""
        last = self.model_copy()
        last._is_last = True
        return last

    def summary(self) -> str:
        return f"Branch out to {self.to} ({self.mode})"

    def apply(self, table: Table) -> Table:
        if self._is_last:
            return self.output(table)
        self.check(table)
        return table

    def check(self, table: Table) -> None:
        self.output(table)

    def rows(self, table: Table) -> Table:
        """What is to be saved, under its own column names."""
        return table.visible()

    def output(self, table: Table) -> Table:
        """The batch."""
        rows = self.rows(table)
        names = {rows.column(own).name: there for own, there in self.match}
        if self.columns_are_known:  # else a renamed column that must stay out would slip in
            selected(rows, [name for name in self.omit if name not in table.names])
        kept = [replace(c, name=names.get(c.name, c.name)) for c in rows.columns if c.name not in self.omit]
        if len({column.name for column in kept}) < len(kept):
            raise PrepworkError(f'two columns would go to the same column of "{self.to}".')
        return rows.with_columns(kept)
