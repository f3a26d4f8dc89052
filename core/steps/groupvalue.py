from typing import ClassVar, Literal

from pydantic import Field

from ..formulas.spelling import quote_column
from ..wording import listed
from .derive import Derive
from .parameters import Column, Columns, Name
from .shorthand import Shorthand
from .step import Step


class GroupValue(Shorthand):
    """Put a group's total, mean or count on each of its rows. No row is lost, and none is moved.

    Example: groupvalue col: price function: sum group: region
    """

    verb = "groupvalue"
    title = "Group value on every row"
    known_as: ClassVar = (
        "share of total",
        "group total",
        "percent of group",
        "fixed lod",
        "group mean",
        "group average",
        "average by group",
        "total per group",
        "percentage",
    )
    labels: ClassVar = {"counta": "Count of filled cells", "countdistinct": "Count of distinct values"}

    col: Column = Field(title="Column")
    function: Literal["sum", "average", "min", "max", "median", "counta", "countdistinct"] = Field(
        default="sum", title="Value"
    )
    group: Columns = Field(default=(), title="Of each", description="Left empty, of the whole table.")
    as_: Name | None = Field(default=None, title="New column's name")

    def summary(self) -> str:
        return (
            f"Add the {self.function} of {self.col} "
            + (f"for each {listed(self.group)}" if self.group else "in all")
            + f", as {self.as_}" * bool(self.as_)
        )

    def in_full(self) -> Step:
        formula = f"{self.function.upper()}({quote_column(self.col)})"
        return Derive(value=formula, group=self.group, as_=self.as_ or f"{self.function}_{self.col}")
