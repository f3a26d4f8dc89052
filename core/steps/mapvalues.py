from collections.abc import Sequence
from dataclasses import replace
from decimal import Context, Decimal
from typing import ClassVar

import polars as pl
from pydantic import Field

from ..errors import PrepworkError
from ..table import Cells, DataType, Kind, Table, Texts
from ..table.types import NUMBER
from ..wording import listed
from .parameters import Column, Name, Replacement
from .step import Step, advanced

_EXACT = Context(prec=100)


def as_mapping(pairs: Sequence[tuple[str, str]]) -> dict[str, str]:
    mapping = dict(pairs)
    for old, new in pairs:
        if mapping[old] != new:
            raise PrepworkError(f'"{old}" is to become both "{new}" and "{mapping[old]}".')
    return mapping


def in_words(pairs: Sequence[tuple[str, str]]) -> str:
    return listed((f"'{old}' to " + (f"'{new}'" if new else "missing") for old, new in pairs), most=3)


class MapValues(Step):
    """Replace whole values by a table of old and new ones. Others stay, or take the default.

    Example: mapvalues col: region mapping: ['north','N'], ['south','S'] as: 'code'
    """

    verb = "mapvalues"
    title = "Map values"
    known_as: ClassVar = ("recode", "replace values", "translate codes", "group values")

    col: Column = Field(title="Column")
    mapping: tuple[Replacement, ...] = Field(title="Value", min_length=1)
    default: str | None = Field(
        default=None, title="All other values become", description="Missing cells stay missing."
    )
    as_: Name | None = Field(default=None, title="New column's name", description="Left empty, it is done in place.")
    ignore_case: bool = advanced(False, "Ignore case")

    def summary(self) -> str:
        others = f", and the rest to '{self.default}'" * (self.default is not None)
        return f"Map {in_words(self.mapping)}{others} in {self.col}" + (f", as {self.as_}" if self.as_ else "")

    def apply(self, table: Table) -> Table:
        cells, text = table.cells(self.col), table.text(self.col)
        mapping = as_mapping([(old.lower() if self.ignore_case else old, new) for old, new in self.mapping])
        others = text if self.default is None else pl.when(text.is_not_null()).then(pl.lit(self.default))
        kept = None
        if cells.type.point:
            others, kept = self._by_value(cells, mapping, others)
        key = (text.str.to_lowercase() if self.ignore_case else text).fill_null("")
        mapped = replace(Texts.written(key.replace_strict(mapping, default=others), made_from=cells), declared=kept)
        return table.insert([(self.as_, mapped)], after=[self.col]) if self.as_ else table.overwrite({self.col: mapped})

    def _by_value(self, cells: Cells, mapping: dict[str, str], others: pl.Expr) -> tuple[pl.Expr, DataType | None]:
        """In a column of numbers, 1.5 also stands for 1.50. A format stays while any cell keeps it."""
        type, written = cells.type, pl.col("text")
        texts = pl.DataFrame({"text": [*mapping, *mapping.values(), self.default or ""]})
        read = texts.with_columns(own=type.plain_number(written), plain=NUMBER.plain_number(written))
        values = {text: {Decimal(number) for number in numbers if number} for text, *numbers in read.iter_rows()}
        if unclear := next(
            (text for text, numbers in values.items() if len(numbers) > 1 and text not in mapping), None
        ):
            raise PrepworkError(
                f'in this column\'s format "{unclear}" has a thousands mark. Write it without, or with a comma.'
            )
        numbers = {
            f"{n.normalize(_EXACT):f}": new
            for old, new in mapping.items()
            if len(values[old]) == 1
            for n in values[old]
        }
        by_value = cells.read(Kind.NUMBER).text().replace_strict(numbers, default=others) if numbers else others
        return by_value, type if type.format and self.default is None else None
