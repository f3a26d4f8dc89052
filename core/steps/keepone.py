from dataclasses import replace
from typing import ClassVar, Literal

from pydantic import Field

from ..formulas import Ordering
from ..table import Table
from ..table.groups import Groups
from ..wording import listed
from .parameters import Columns, Order
from .selectors import selected
from .step import ByKey, Locality, Step

_PLACE = "place"


class KeepOne(Step):
    """Keep one whole row for each key: the first or the last in an order. A row with no value there wins neither.

    Example: keepone group: region order: ordered which: last
    """

    verb = "keepone"
    title = "Keep the first or last row per key"
    row_effect = "removes"
    known_as: ClassVar = ("latest row", "earliest row", "most recent", "one row per key", "top row")

    group: Columns = Field(title="One row for each", min_length=1)
    which: Literal["first", "last"] = Field(default="first", title="Keep the")
    order: Order = Field(default=(), title="In the order of", description="Left empty, that of the rows.")

    def summary(self) -> str:
        by = f" by {listed(self.order, last='then')}" if self.order else ""
        return f"Keep the {self.which} row{by} for each {listed(self.group)}"

    def locality(self) -> Locality:
        return ByKey(self.group)

    def apply(self, table: Table) -> Table:
        last, groups = self.which == "last", Groups(table, table.keys(selected(table, self.group)))
        best = Ordering.of(table, [replace(key, descending=key.descending != last) for key in self.order])
        rows = table.frame.with_row_index(_PLACE)
        rows = rows.sort([*best.keys, _PLACE], descending=[*best.descending, last], nulls_last=True)
        kept = groups.firsts(table.among(rows))
        return kept.with_rows(kept.frame.sort(_PLACE))
