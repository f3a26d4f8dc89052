from typing import ClassVar

from pydantic import Field

from ..table import DataType, Table
from ..wording import listed
from .parameters import Columns
from .selectors import selected
from .step import Step


class SetType(Step):
    """Say how a column's text is read. No cell changes: one that does not fit is kept, and marked as mismatched.

    Example: settype col: ordered type: 'Datetime','dd/MM/yyyy'
    """

    verb = "settype"
    title = "Change column type"
    known_as: ClassVar = (
        "convert",
        "cast",
        "data type",
        "date format",
        "to number",
        "to text",
        "parse date",
        "remove currency",
    )
    not_in_form: ClassVar = ("inferred",)

    col: Columns = Field(title="Columns", min_length=1)
    type: DataType = Field(title="Type")
    inferred: bool = Field(default=False, title="Marks a type that Prepwork found and froze")

    def summary(self) -> str:
        return f"Read {listed(self.col)} as {self.type}"

    def apply(self, table: Table) -> Table:
        return table.retype(dict.fromkeys(selected(table, self.col), self.type), fixed=not self.inferred)
