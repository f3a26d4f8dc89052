from typing import ClassVar, Literal

from pydantic import Field

from ..table import Table, Texts, json_text
from ..table.types import ARRAY, OBJECT
from ..wording import listed
from .clauses import next_column_name
from .parameters import Columns, Name
from .selectors import selected
from .step import Step


class Nest(Step):
    """Gather columns into a JSON object or array.

    Example: nest col: region, rep as: 'who'
    """

    verb = "nest"
    title = "Nest columns"
    known_as: ClassVar = ("to json", "make object", "make array")
    labels: ClassVar = {"obj": "Object"}

    col: Columns = Field(title="Columns", min_length=1)
    into: Literal["obj", "array"] = Field(default="obj", title="Into")
    as_: Name | None = Field(default=None, title="New column's name")

    def summary(self) -> str:
        return f"Nest {listed(self.col)} into an {'object' if self.into == 'obj' else 'array'}"

    def apply(self, table: Table) -> Table:
        values = {name: json_text.as_json(table.cells(name)) for name in selected(table, self.col)}
        as_object = self.into == "obj"
        nested = (
            Texts(json_text.object_of(values), OBJECT)
            if as_object
            else Texts(json_text.array_of(values.values()), ARRAY)
        )
        return table.insert([(self.as_ or next_column_name(table), nested)], after=values)
