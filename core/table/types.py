"""Column types. A type says how to read text; it never changes the text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

import polars as pl

from ..errors import PrepworkError
from ..matching import did_you_mean
from ..wording import listed
from .date_formats import date_format, from_vendor_letters, read_iso
from .number_formats import INTEGER, PLAIN, number_format

TRUE_WORDS = ["true", "t", "yes", "y", "on", "1"]
FALSE_WORDS = ["false", "f", "no", "n", "off", "0"]


class Kind(StrEnum):
    """The values are the names in Wrangle."""

    TEXT = "String"
    INTEGER = "Integer"
    NUMBER = "Float"
    BOOLEAN = "Bool"
    DATETIME = "Datetime"

    @property
    def label(self) -> str:
        return {"String": "Text", "Float": "Number", "Bool": "True/false", "Datetime": "Date/time"}.get(self, "Integer")

    @property
    def noun(self) -> str:
        nouns = {"String": "text", "Float": "a number", "Bool": "true or false", "Datetime": "a date"}
        return nouns.get(self, "a whole number")

    @property
    def family(self) -> "Kind":
        """Integers are numbers."""
        return Kind.NUMBER if self is Kind.INTEGER else self


_KINDS = {kind.lower(): kind for kind in Kind} | {
    "text": Kind.TEXT,
    "decimal": Kind.NUMBER,
    "number": Kind.NUMBER,
    "boolean": Kind.BOOLEAN,
    "date": Kind.DATETIME,
}


@dataclass(frozen=True)
class DataType:
    kind: Kind
    format: str | None = None

    def __post_init__(self) -> None:
        if self.format is None:
            return
        if self.kind is Kind.DATETIME:
            date_format(self.format)
        elif self.kind.family is Kind.NUMBER:
            number_format(self.format)
        else:
            raise PrepworkError(f"the type {self.kind} takes no format.")

    @classmethod
    def named(cls, words: Sequence[str]) -> "DataType":
        """From Wrangle: a name, then perhaps a format, or Trifacta's two date strings."""
        name, *formats = words or [""]
        kind = _KINDS.get(name.lower())
        if kind is None:
            raise PrepworkError(f'no type "{name}".{did_you_mean(name, Kind) or f" The types are {listed(Kind)}."}')
        if len(formats) > 1:
            return cls(kind, from_vendor_letters(formats[-1]))
        return cls(kind, *formats)

    @property
    def words(self) -> list[str]:
        """What `named` takes."""
        return [self.kind.value, self.format] if self.format else [self.kind.value]

    def __str__(self) -> str:
        return f"{self.kind.label} ({self.format})" if self.format else self.kind.label

    def fits(self, text: pl.Expr) -> pl.Expr:
        """Whether the text is valid for this type. Missing text is not."""
        match self.kind.family:
            case Kind.NUMBER:
                return self.plain_number(text).is_not_null()
            case Kind.BOOLEAN:
                return read_boolean(text).is_not_null()
            case Kind.DATETIME if self.format:
                return date_format(self.format).read(text).is_not_null()
            case Kind.DATETIME:
                return read_iso(text, "datetime").is_not_null() | read_iso(text, "time").is_not_null()
        return text.is_not_null()

    def plain_number(self, text: pl.Expr) -> pl.Expr:
        """Valid text in the plain spelling of its number; the rest missing."""
        if self.format:
            spelling = number_format(self.format)
            text = pl.when(text.str.contains(spelling.pattern)).then(spelling.plain(text))
        return pl.when(text.str.contains(INTEGER if self.kind is Kind.INTEGER else PLAIN)).then(text)


def spelled_differently(types: Iterable[DataType]) -> bool:
    """Whether the same text could mean different values under them."""
    types = list(types)
    points = {
        number_format(type.format).point if type.format else "." for type in types if type.kind.family is Kind.NUMBER
    }
    return len(points) > 1 or len({type.format for type in types if type.kind is Kind.DATETIME and type.format}) > 1


def read_boolean(text: pl.Expr) -> pl.Expr:
    word = text.str.to_lowercase()
    return pl.when(word.is_in(TRUE_WORDS)).then(True).when(word.is_in(FALSE_WORDS)).then(False)


TEXT = DataType(Kind.TEXT)
NUMBER = DataType(Kind.NUMBER)
BOOLEAN = DataType(Kind.BOOLEAN)
DATETIME = DataType(Kind.DATETIME)
