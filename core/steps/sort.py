from typing import ClassVar

from pydantic import Field

from ..formulas import Ordering
from ..table import Table
from ..wording import listed
from .parameters import Order
from .step import Locality, Step, WholeTable


class Sort(Step):
    """Order the rows. Mismatched and then missing values come last in both directions, and ties keep their order.

    Example: sort order: region, -price
    """

    verb = "sort"
    title = "Sort rows"
    known_as: ClassVar = ("order by", "ascending", "descending")

    order: Order = Field(title="Sort by", min_length=1)

    def summary(self) -> str:
        return f"Sort by {listed(self.order, last='then')}"

    def locality(self) -> Locality:
        return WholeTable()

    def apply(self, table: Table) -> Table:
        return table.with_rows(Ordering.of(table, self.order).sort(table.frame))
