from typing import ClassVar

from pydantic import Field

from ..formulas import Pattern
from ..formulas.matcher import Matcher
from ..formulas.patterns import searching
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
        between = Matcher(self.delimiter)
        start = Pattern(f"(?P<key>{self.key.regex})(?:{self.valueafter.regex})", "regex")
        _ = self.key.compiled, self.valueafter.compiled

        def pairs(text: str) -> str:
            found = ((piece, next(start.matches(piece), None)) for piece in between.pieces(text))
            return json_text.dumps({match["key"]: piece[match.end() :] for piece, match in found if match})

        entries = Texts(searching(pairs, table.text(self.col)), OBJECT)
        return table.insert([(self.as_ or f"extractkv_{self.col}", entries)], after=[self.col])
