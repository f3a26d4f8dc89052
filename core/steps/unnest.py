import re
from typing import Any, ClassVar

import polars as pl
from pydantic import Field

from ..errors import PrepworkError
from ..formulas.distinct import per_distinct
from ..table import Table, Texts, json_text
from ..table.sites import fetch
from ..table.types import ARRAY, OBJECT
from ..wording import counted, listed
from .parameters import Column, Name
from .step import Locality, RowByRow, Step, WholeTable, advanced

_PART = re.compile(r"""\[(-?[0-9]+)\]|\[["'](.*?)["']\]|([^.\[]+)""")


class Unnest(Step):
    """Make columns of what an object or an array holds, by paths such as `name`, `address.city` or `tags[0]`.

    Example: unnest col: tags keys: '[0]'
    """

    verb = "unnest"
    title = "Unnest JSON"
    known_as: ClassVar = ("expand object", "json to columns", "extract keys")

    col: Column = Field(title="Column")
    keys: tuple[Name, ...] = Field(default=(), title="Paths", description="Left empty, every key at the top is taken.")
    pluck: bool = advanced(False, "Remove those keys from the column")
    mark_lineage: bool = advanced(False, "Start the new names with the column's")

    def summary(self) -> str:
        return f"Unnest {listed(self.keys) or 'all keys'} from {self.col}"

    def locality(self) -> Locality:
        return RowByRow() if self.keys else WholeTable()

    def apply(self, table: Table) -> Table:
        text = table.text(self.col)
        keys = self.keys or _all_keys(table, text)
        paths = [
            [int(index) if index else quoted or name for index, quoted, name in _PART.findall(key)] for key in keys
        ]

        if odd := next((key for key in self.keys if _PART.sub("", key).strip(".")), None):
            raise PrepworkError(f'"{odd}" is no path. Write one like address.city or tags[0].')

        def found(json: str) -> list[str | None]:
            value = json_text.loads(json)
            return [json_text.as_cell(_at(value, key, path)) for key, path in zip(keys, paths, strict=True)]

        def plucked(json: str) -> str:
            value = json_text.loads(json)
            return (
                json_text.dumps({k: v for k, v in value.items() if k not in keys}) if isinstance(value, dict) else json
            )

        table = table.warn(
            text.is_not_null() & ~OBJECT.fits(text) & ~ARRAY.fits(text),
            lambda rows: f'"{self.col}" is neither an object nor an array in {counted(rows, "row")}.',
        )
        table, values = table.scratch(per_distinct(found, text, dtype=pl.List(pl.String)))
        names = (f"{self.col}_" * self.mark_lineage + re.sub(r"^\[(-?[0-9]+)\]$", r"\1", key) for key in keys)
        table = table.insert([(name, Texts(values.list.get(i))) for i, name in enumerate(names)], after=[self.col])
        return table.overwrite({self.col: Texts(per_distinct(plucked, text))}) if self.pluck else table


def _at(value: Any, key: str, path: list[str | int]) -> Any:
    if isinstance(value, dict) and key in value:  # a key may have dots of its own
        return value[key]
    for part in path:
        if isinstance(part, int):
            value = value[part] if isinstance(value, list) and -len(value) <= part < len(value) else None
        else:
            value = value.get(part) if isinstance(value, dict) else None
    return value


def _all_keys(table: Table, text: pl.Expr) -> tuple[str, ...]:
    def own_keys(json: str) -> list[str]:
        return list(filter(None, value)) if isinstance(value := json_text.loads(json), dict) else []

    lists = table.frame.select(key=per_distinct(own_keys, text, dtype=pl.List(pl.String))).drop_nulls()
    found = fetch(lists.explode("key", empty_as_null=True).unique(maintain_order=True))["key"]
    if not len(keys := found.drop_nulls()) and len(found):
        raise PrepworkError(
            "this column holds no objects. For an array, give paths such as [0], or expand it into rows."
        )
    return tuple(keys)
