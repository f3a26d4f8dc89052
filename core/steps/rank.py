from typing import ClassVar, Literal

from pydantic import Field

from ..wording import listed
from .clauses import within
from .parameters import Columns, Name, Order
from .shorthand import Shorthand
from .step import Step
from .window import Window


class Rank(Shorthand):
    """Add each row's rank, in the whole table or in its group. Rows with no value come last.

    Example: rank order: -price group: region
    """

    verb = "rank"
    title = "Rank"
    known_as: ClassVar = ("top n", "position", "row number")
    labels: ClassVar = {
        "shared": "Share a rank: 1, 2, 2, 4",
        "dense": "No gap: 1, 2, 2, 3",
        "first": "In row order: 1, 2, 3, 4",
    }

    order: Order = Field(title="Rank by", description="Descending gives the greatest rank 1.", min_length=1)
    group: Columns = Field(default=(), title="Within each")
    ties: Literal["shared", "dense", "first"] = Field(default="shared", title="Ties")
    as_: Name = Field(default="rank", title="New column's name")

    def summary(self) -> str:
        return f"Rank by {listed(self.order, last='then')}{within(self.group, ())}"

    def in_full(self) -> Step:
        function = {"shared": "RANK", "dense": "DENSERANK", "first": "ROWNUMBER"}[self.ties]
        return Window(value=(f"{function}()",), group=self.group, order=self.order, as_=(self.as_,))
