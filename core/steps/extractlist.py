from typing import ClassVar

import polars as pl
from pydantic import Field

from ..errors import PrepworkError
from ..formulas import Pattern
from ..formulas.matcher import Matcher
from ..table import Table, Texts, json_text
from ..table.types import ARRAY
from .clauses import Matching
from .parameters import Column, Name
from .step import advanced


class ExtractList(Matching):
    """Add an array of all matches, or of all pieces between delimiters.

    Example: extractlist col: note on: `{alpha}+` as: 'words'
    """

    verb = "extractlist"
    title = "Extract matches to an array"
    known_as: ClassVar = ("all matches", "split to array")

    col: Column = Field(title="Column")
    delimiter: Pattern | None = Field(default=None, title="Or take the pieces between")
    as_: Name | None = Field(default=None, title="New column's name")
    limit: int | None = advanced(None, "At most so many")

    def summary(self) -> str:
        what = f"the pieces between {self.delimiter}" if self.delimiter else f"every match of {self.sought()}"
        return f"List {what} in {self.col}"

    def apply(self, table: Table) -> Table:
        text = table.text(self.col)
        if self.delimiter and self.on:
            raise PrepworkError("give on or delimiter, not both.")
        if self.delimiter:
            found = Matcher(self.delimiter, ignore_case=self.ignore_case).split_all(text)
        else:
            found = self.matcher().all(text)
        found = found if self.limit is None else found.list.head(max(self.limit, 0))
        array = Texts(pl.coalesce(json_text.encoded(found), pl.lit("[]")), ARRAY)
        return table.insert([(self.as_ or f"extractlist_{self.col}", array)], after=[self.col])
