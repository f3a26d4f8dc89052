from typing import ClassVar

import polars as pl
from pydantic import Field

from ..formulas import Pattern
from ..formulas.matcher import Matcher
from ..table import Table, Texts, json_text
from ..table.types import OBJECT
from .parameters import Column, Name
from .step import Step


class ExtractKv(Step):
    """Add an object of the key and value pairs in a text. A repeated key takes its last value.

    Example: extractkv col: note key: `{alpha}+` valueafter: ' ' delimiter: ';'
    """

    verb = "extractkv"
    title = "Extract keys and values"
    known_as: ClassVar = ("key value pairs", "text to object")

    col: Column = Field(title="Column")
    key: Pattern = Field(title="A key looks like")
    valueafter: Pattern = Field(title="Its value comes after")
    delimiter: Pattern = Field(title="Between pairs stands")
    as_: Name | None = Field(default=None, title="New column's name")

    def summary(self) -> str:
        return f"Extract keys {self.key} and their values from {self.col}"

    def apply(self, table: Table) -> Table:
        _ = self.key.compiled, self.valueafter.compiled  # so that an error names the pattern that was written
        pair = Matcher(Pattern(f"({self.key.regex})(?:{self.valueafter.regex})((?s:.*))", "regex"))
        found = Matcher(self.delimiter).split_all(table.text(self.col)).list.eval(pair.groups(pl.element()))
        key, value = pl.element().list.first(), pl.element().list.last()
        pairs = found.list.filter(key.is_not_null()).list.filter(key.is_last_distinct())
        written = pairs.list.eval(json_text.encoded(key) + ":" + json_text.encoded(value))
        entries = Texts("{" + written.list.join(",") + "}", OBJECT)
        return table.insert([(self.as_ or f"extractkv_{self.col}", entries)], after=[self.col])
