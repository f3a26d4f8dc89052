from typing import ClassVar, Literal

from pydantic import Field

from ..errors import PrepworkError
from ..formulas import Pattern
from ..table import Cells, Missing, Table, Texts
from .parameters import Name
from .unpivot import Unpivoting, lengthened


class UnpivotParts(Unpivoting):
    """Turn columns with names of two parts into rows: Jan Sales and Jan Profit give a month, Sales and Profit.

    Example: unpivotparts col: {Jan Sales}, {Jan Profit} as: 'month'
    """

    verb = "unpivotparts"
    title = "Unpivot by parts of the names"
    known_as: ClassVar = ("unpivot to several measures", "wide to long", "pivot longer")
    labels: ClassVar = {"last": "The last: Sales, of Jan Sales", "first": "The first: Sales, of Sales Jan"}

    on: Pattern = Field(
        default=Pattern(" "), title="Between the parts stands", description="A space, unless you type another."
    )
    measure: Literal["last", "first"] = Field(default="last", title="The part that stays a column")
    as_: Name = Field(default="key", title="Name for the other part")

    def summary(self) -> str:
        return f"Unpivot {self.which()} into {self.as_} and a column for each {self.measure} part"

    def apply(self, table: Table) -> Table:
        names, cells = self.chosen(table), dict[tuple[str, str], Cells]()
        for name in names:
            cuts = [cut for cut in self.on.matches(name) if cut.start() > 0 and cut.end() < len(name)]
            if not cuts:
                raise PrepworkError(f'the name "{name}" has no two parts around {self.on}. Leave that column out.')
            cut = cuts[-1 if self.measure == "last" else 0]
            first, last = name[: cut.start()], name[cut.end() :]
            if (parts := (first, last) if self.measure == "last" else (last, first)) in cells:
                raise PrepworkError(f'"{name}" has the same parts as another column.')
            cells[parts] = table.cells(name)
        keys, measures = (list(dict.fromkeys(side)) for side in zip(*cells, strict=True))
        new = [(measure, [cells.get((key, measure), Missing()) for key in keys]) for measure in measures]
        return lengthened(table, names, [(self.as_, list(map(Texts.of, keys))), *new])
