from collections.abc import Sequence
from typing import ClassVar

import polars as pl
from pydantic import Field

from ..errors import PrepworkError
from ..table import Table, Texts
from ..wording import listed
from .parameters import Column, Name, Replacement
from .step import Step, advanced


def as_mapping(pairs: Sequence[tuple[str, str]]) -> dict[str, str]:
    mapping = dict(pairs)
    for old, new in pairs:
        if mapping[old] != new:
            raise PrepworkError(f'"{old}" is to become both "{new}" and "{mapping[old]}".')
    return mapping


def in_words(pairs: Sequence[tuple[str, str]]) -> str:
    return listed((f"'{old}' to '{new}'" for old, new in pairs), most=3)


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
        text = table.text(self.col)
        mapping = as_mapping([(old.lower() if self.ignore_case else old, new) for old, new in self.mapping])
        key = (text.str.to_lowercase() if self.ignore_case else text).fill_null("")
        others = text if self.default is None else pl.when(text.is_not_null()).then(pl.lit(self.default))
        mapped = Texts.written(key.replace_strict(mapping, default=others), made_from=table.cells(self.col))
        return table.insert([(self.as_, mapped)], after=[self.col]) if self.as_ else table.overwrite({self.col: mapped})
