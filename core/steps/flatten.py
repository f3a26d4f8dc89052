from typing import ClassVar

import polars as pl
from pydantic import Field

from ..formulas.distinct import per_distinct
from ..table import Table, Texts, json_text
from .parameters import Column
from .step import Step

_PLAIN = r'(?:"[^"\\]*"|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?|true|false)'  # elements that need no parser


class Flatten(Step):
    """Make a row for each element of an array. An empty array keeps its row, and other text stays as it is.

    Example: flatten col: tags
    """

    verb = "flatten"
    title = "Expand an array into rows"
    row_effect = "any"
    known_as: ClassVar = ("explode", "expand list", "json to rows")

    col: Column = Field(title="Column")

    def summary(self) -> str:
        return f"Make a row for each element of {self.col}"

    def apply(self, table: Table) -> Table:
        text = table.text(self.col)
        is_plain, piece = text.str.contains(rf"^\[{_PLAIN}(?:, ?{_PLAIN})*\]$"), pl.element()
        plain = text.str.extract_all(_PLAIN).list.eval(piece.str.strip_chars('"').replace("", None))
        others = per_distinct(_elements, pl.when(~is_plain).then(text), dtype=pl.List(pl.String))
        table, (element,) = table.exploded(pl.when(is_plain).then(plain).otherwise(others))
        return table.overwrite({self.col: Texts(element)}, keeping_types=False)


def _elements(text: str) -> list[str | None]:
    value = json_text.loads(text)
    return list(map(json_text.as_cell, value)) if isinstance(value, list) else [text]
