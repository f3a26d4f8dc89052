"""How a source is to be read."""

import codecs
import re
from dataclasses import dataclass
from functools import reduce
from typing import Literal, Self

from pydantic import Field, PositiveInt, field_validator, model_validator

from ..errors import PrepworkError
from .settings import Settings

NO_HEADER = 0
FIXED = "fixed"  # in place of a separator

_SEPARATOR_WORDS = {"tab": "\t", "\\t": "\t", "space": " "}


@dataclass(frozen=True)
class Area:
    """Rows count from 1 and include the last, as in a sheet. Columns count from 0 and do not."""

    first_row: int = 1
    last_row: int | None = None
    first_column: int = 0
    end_column: int | None = None

    @classmethod
    def of(cls, range: str | None) -> "Area":
        corner = r"\$?([A-Z]{0,3})\$?([1-9][0-9]{0,9})?"
        if match := re.fullmatch(rf"{corner}(?::{corner})?", (range or "").strip().upper()):
            left, right = (reduce(lambda n, c: n * 26 + ord(c) - 64, match[group] or "", 0) for group in (1, 3))
            top, bottom = int(match[2] or 1), int(match[4] or 0)
            if top <= (bottom or top) and left <= (right or left):
                return cls(top, bottom or None, max(left - 1, 0), right or None)
        raise PrepworkError(f'"{range}" is not a range. Write one like B3:F40, or B3:F to go on to the last row.')


class ReadOptions(Settings):
    """What is left as None is detected."""

    # Text
    separator: str | None = None
    encoding: str | None = None
    quotes: Literal["double", "backslash", "none"] = "double"  # how a quote inside a quoted cell is written
    widths: tuple[PositiveInt, ...] = ()  # of fixed-width columns
    # Text and sheets
    header_row: int | None = Field(default=None, ge=NO_HEADER)  # as numbered in the file
    header_rows: int | None = Field(default=None, ge=1, le=20)
    range: str | None = None
    keep_title: bool = False  # what stands above the header becomes a column
    keep_blank_rows: bool = False
    # Workbooks
    sheet: str | tuple[str, ...] | None = None  # with a list or a *, they are stacked
    skip_sheets: tuple[str, ...] = ()
    fill_merged: bool | None = None
    # Archives and JSON
    member: str | None = None
    records: str | None = None  # the path to the list of records
    flatten: bool = True
    # Where values leave it open
    decimal: Literal[".", ","] | None = None
    first: Literal["day", "month"] | None = None
    # Databases and object stores
    connection: str | None = None
    table: str | None = None
    query: str | None = None

    @field_validator("separator")
    @classmethod
    def _one_character(cls, separator: str | None) -> str | None:
        separator = separator and _SEPARATOR_WORDS.get(separator, separator)
        if separator not in (None, FIXED) and (len(str(separator).encode()) != 1 or str(separator) in '"\r\n'):
            raise PrepworkError(f'The separator must be one plain character, tab, space or fixed; it is "{separator}".')
        return separator

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str | None) -> str | None:
        try:
            return encoding and "".encode(encoding).decode(encoding) + codecs.lookup(encoding).name
        except (LookupError, ValueError):
            raise PrepworkError(f'No encoding "{encoding}". Try utf-8, cp1252 or utf-16.') from None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        area = Area.of(self.range)
        if self.header_row and not area.first_row <= self.header_row <= (area.last_row or self.header_row):
            raise PrepworkError(f"The header row, {self.header_row}, is outside the range {self.range}.")
        if self.is_database and (not self.connection or (self.table and self.query)):
            raise PrepworkError("To read from a database, name a connection, and either a table or a query.")
        return self

    @property
    def is_database(self) -> bool:
        return bool(self.table or self.query)

    @property
    def stacks_sheets(self) -> bool:
        return bool(self.skip_sheets) or isinstance(self.sheet, tuple) or bool(re.search(r"[*?]", self.sheet or ""))
