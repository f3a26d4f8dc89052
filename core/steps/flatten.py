from typing import ClassVar

import polars as pl
from pydantic import Field

from ..formulas.distinct import per_distinct
from ..table import Table, Texts, json_text
from .parameters import Column
from .step import Step


class Flatten(Step):
    """Make a row for each element of an array. An empty array keeps its row, and other text stays as it is.

    Example: flatten col: tags
    """

    verb = "flatten"
    title = "Expand an array into rows"
    known_as: ClassVar = ("explode", "expand list", "json to rows")

    col: Column = Field(title="Column")

    def summary(self) -> str:
        return f"Make a row for each element of {self.col}"

    def apply(self, table: Table) -> Table:
        table, (element,) = table.exploded(per_distinct(_elements, table.text(self.col), dtype=pl.List(pl.String)))
        return table.overwrite({self.col: Texts(element)}, keeping_types=False)


def _elements(text: str) -> list[str | None]:
    value = json_text.loads(text)
    return list(map(json_text.as_cell, value)) if isinstance(value, list) else [text]
