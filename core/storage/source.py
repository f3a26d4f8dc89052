"""What a source is, and what reading one gives."""

import codecs
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import polars as pl
from pydantic import BaseModel, ConfigDict, Field, field_validator

from ..errors import PrepworkError, SourceMissingError

NO_HEADER = 0


class ReadOptions(BaseModel):
    """What is left as None is detected."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    sheet: str | None = None
    separator: str | None = None
    encoding: str | None = None
    header_row: int | None = Field(default=None, ge=NO_HEADER)  # as numbered in the file

    @field_validator("separator")
    @classmethod
    def _one_character(cls, separator: str | None) -> str | None:
        separator = "\t" if separator in ("tab", "\\t") else separator
        if separator is not None and (len(separator.encode()) != 1 or separator in '"\r\n'):
            raise PrepworkError(f'The separator must be one plain character, or the word tab; it is "{separator}".')
        return separator

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str | None) -> str | None:
        try:
            return encoding and "".encode(encoding).decode(encoding) + codecs.lookup(encoding).name
        except LookupError:
            raise PrepworkError(f'No encoding "{encoding}". Try utf-8, cp1252 or utf-16.') from None


@dataclass(frozen=True)
class Source:
    """One or more files, stacked by column name."""

    files: tuple[Path, ...]
    options: ReadOptions
    imported: datetime | None = None


class Reading(BaseModel):
    """What one file holds. Its rows have the origin's `row`, and a text column for each name (see `field`)."""

    model_config = ConfigDict(defer_build=True)

    names: list[str]
    rows: int
    found: ReadOptions
    notes: list[str] = []  # whatever was skipped, mended or in doubt
    sheets: list[str] = []


@dataclass(frozen=True)
class Head:
    """A file's first rows. Unless they are all of it, `reading.rows` is an estimate."""

    reading: Reading
    frame: pl.DataFrame
    complete: bool


def field(position: int) -> str:
    return f"f{position}"


def identity(path: Path) -> tuple[str, int, int, int]:
    """Changes whenever the file's content may have."""
    if not path.is_file():
        problem = "is a folder, not a file" if path.is_dir() else "is missing: it was moved, renamed or deleted"
        raise SourceMissingError(f"The source {path} {problem}.")
    status = path.stat()
    return str(path.resolve()), status.st_size, status.st_mtime_ns, status.st_ctime_ns
