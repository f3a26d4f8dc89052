from typing import ClassVar

import polars as pl
from pydantic import Field

from ..formulas.functions.text import merge
from ..table import Table, Texts
from ..wording import listed
from .clauses import next_column_name
from .parameters import Name, Parts, Verbatim
from .selectors import selected
from .step import Step


class Merge(Step):
    """Join the text of columns into a new one. A missing cell counts as empty.

    Example: merge col: region, rep with: ' / ' as: 'territory'
    """

    verb = "merge"
    title = "Merge columns"
    known_as: ClassVar = ("concatenate", "combine columns", "join text")

    col: Parts = Field(title="Columns", description="You can also type text to put among them.", min_length=1)
    with_: str = Field(default="", title="Separator")
    as_: Name | None = Field(default=None, title="New column's name")

    def summary(self) -> str:
        separated = f", separated by '{self.with_}'" if self.with_ else ""
        return f"Merge {listed(self.col)} into {self.as_ or 'a new column'}{separated}"

    def apply(self, table: Table) -> Table:
        texts: list[pl.Expr] = []
        for part in self.col:
            texts += [pl.lit(part.text)] if isinstance(part, Verbatim) else map(table.text, selected(table, [part]))
        merged = Texts.written(merge(texts, self.with_))
        return table.insert([(self.as_ or next_column_name(table), merged)], after=self.reads(table))
