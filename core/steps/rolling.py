from typing import ClassVar, Literal

from pydantic import Field

from ..formulas.spelling import quote_column
from .clauses import within
from .derive import Derive
from .parameters import Column, Columns, Name, Order
from .shorthand import Shorthand
from .step import Step


class Rolling(Shorthand):
    """Add a running or moving total, mean or extreme: over so many rows, or so many days, around each row.

    Example: rolling col: price function: average before: 3 after: 3 unit: day order: ordered
    """

    verb = "rolling"
    title = "Running or moving value"
    known_as: ClassVar = ("running total", "moving average", "cumulative sum", "centred window", "rolling week")
    labels: ClassVar = {"counta": "Count of filled cells"}

    col: Column = Field(title="Column")
    function: Literal["sum", "average", "min", "max", "counta"] = Field(default="sum", title="Value")
    order: Order = Field(default=(), title="In the order of", description="For days or months, the dates.")
    unit: Literal["row", "day", "week", "month", "quarter", "year", "hour", "minute"] = Field(
        default="row", title="Count in"
    )
    before: int = Field(default=-1, ge=-1, title="So many before", description="-1 is all of them.")
    after: int = Field(default=0, ge=-1, title="So many after")
    group: Columns = Field(default=(), title="Within each")
    as_: Name | None = Field(default=None, title="New column's name")

    def summary(self) -> str:
        before, after = (f"{'all' if n < 0 else n} {self.unit}{'s' * (n != 1)}" for n in (self.before, self.after))
        frame = f"{before} before" + f" and {after} after" * bool(self.after)
        return f"Add the {self.function} of {self.col} over {frame}{within(self.group, self.order)}"

    def in_full(self) -> Step:
        reach = f"{self.before}, {self.after}" + f", {self.unit}" * (self.unit != "row")
        formula = f"ROLLING{self.function.upper()}({quote_column(self.col)}, {reach})"
        name = self.as_ or f"rolling_{self.function}_{self.col}"
        return Derive(value=formula, group=self.group, order=self.order, as_=name)
