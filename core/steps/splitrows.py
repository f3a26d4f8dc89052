from typing import ClassVar, Literal

import polars as pl
from pydantic import Field

from ..errors import PrepworkError
from ..formulas import Pattern
from ..formulas.matcher import Matcher
from ..table import Table, Texts
from .parameters import Column
from .step import Step, advanced


class SplitRows(Step):
    """Make a row for each piece of a cell. The other cells repeat, and a missing cell keeps its row.

    Example: splitrows col: note on: ' '
    """

    verb = "splitrows"
    title = "Split into rows"
    row_effect = "any"
    known_as: ClassVar = ("split to rows", "explode", "one row per item")
    labels: ClassVar = {"start": "At the start of the next piece", "end": "At the end of its piece"}

    col: Column = Field(title="Column")
    on: Pattern = Field(title="Split at")
    trim: bool = Field(default=False, title="Trim each piece")
    drop_empty: bool = Field(default=False, title="Leave out empty pieces")
    keep_delimiter: Literal["start", "end"] | None = Field(default=None, title="Keep the delimiter")
    quote: str = advanced("", "Never split between a pair of")
    ignore_case: bool = advanced(False, "Ignore case")

    def summary(self) -> str:
        return f"Split {self.col} into rows at {self.on}"

    def apply(self, table: Table) -> Table:
        if not self.on.source:
            raise PrepworkError("there is nothing to split at in empty text.")
        matcher = Matcher(self.on, ignore_case=self.ignore_case, quote=self.quote)
        pieces, piece = matcher.split_all(table.text(self.col), self.keep_delimiter), pl.element()
        pieces = pieces.list.eval(piece.str.strip_chars()) if self.trim else pieces
        table, (piece,) = table.exploded(pieces.list.filter(piece != "") if self.drop_empty else pieces)
        return table.overwrite({self.col: Texts.written(piece, made_from=table.cells(self.col))})
