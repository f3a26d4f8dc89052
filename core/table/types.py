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
from .semantic import FORMS, passes_luhn

TRUE_WORDS = ["true", "t", "yes", "y", "on", "1"]
FALSE_WORDS = ["false", "f", "no", "n", "off", "0"]


class Kind(StrEnum):
    """The values are the names in Wrangle."""

    TEXT = "String"
    INTEGER = "Integer"
    NUMBER = "Float"
    BOOLEAN = "Bool"
    DATETIME = "Datetime"
    ARRAY = "Array"
    OBJECT = "Map"
    EMAIL = "Emailaddress"
    URL = "Url"
    IP_ADDRESS = "Ipaddress"
    PHONE = "Phone"
    ZIP_CODE = "Zipcode"
    STATE = "State"
    SSN = "SSN"
    CREDIT_CARD = "Creditcard"
    GENDER = "Gender"
    HTTP_CODE = "Httpcodes"

    @property
    def label(self) -> str:
        return _LABELS.get(self, self.value)

    @property
    def noun(self) -> str:
        nouns = {"String": "text", "Float": "a number", "Bool": "true or false", "Datetime": "a date"}
        return (nouns | {"Integer": "a whole number", "Array": "an array", "Map": "an object"}).get(self, "text")

    @property
    def family(self) -> "Kind":
        """Integers are numbers. Arrays, addresses and codes are text that has a form."""
        if self in (Kind.BOOLEAN, Kind.DATETIME):
            return self
        return Kind.NUMBER if self in (Kind.INTEGER, Kind.NUMBER) else Kind.TEXT


_LABELS = {
    Kind.TEXT: "Text",
    Kind.NUMBER: "Number",
    Kind.BOOLEAN: "True/false",
    Kind.DATETIME: "Date/time",
    Kind.OBJECT: "Object",
    Kind.EMAIL: "Email address",
    Kind.URL: "URL",
    Kind.IP_ADDRESS: "IP address",
    Kind.PHONE: "Phone number",
    Kind.ZIP_CODE: "Zip code",
    Kind.STATE: "US state",
    Kind.CREDIT_CARD: "Credit card",
    Kind.HTTP_CODE: "HTTP code",
}
_KINDS = {kind.lower(): kind for kind in Kind} | {
    "text": Kind.TEXT,
    "decimal": Kind.NUMBER,
    "number": Kind.NUMBER,
    "boolean": Kind.BOOLEAN,
    "date": Kind.DATETIME,
    "object": Kind.OBJECT,
    "email": Kind.EMAIL,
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
            raise PrepworkError(
                f'no type "{name}".{did_you_mean(name, Kind) or f" The types are {listed(Kind, most=20)}."}'
            )
        if len(formats) > 1:
            return cls(kind, from_vendor_letters(formats[-1]))
        return cls(kind, *formats)

    @property
    def words(self) -> list[str]:
        """What `named` takes."""
        return [self.kind.value, self.format] if self.format else [self.kind.value]

    @property
    def point(self) -> str | None:
        """The decimal mark, if it is a type of numbers."""
        if self.kind.family is not Kind.NUMBER:
            return None
        return number_format(self.format).point if self.format else "."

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
        if self.kind in (Kind.ARRAY, Kind.OBJECT):
            opened = pl.when(text.str.contains(r"^\s*\[" if self.kind is Kind.ARRAY else r"^\s*\{")).then(text)
            return opened.str.json_path_match("$").is_not_null()
        if self.kind in FORMS:
            fits = text.str.contains(f"^(?:{FORMS[self.kind]})$").fill_null(False)
            return fits & passes_luhn(text) if self.kind is Kind.CREDIT_CARD else fits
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
    points = {type.point for type in types if type.point}
    return len(points) > 1 or len({type.format for type in types if type.kind is Kind.DATETIME and type.format}) > 1


def read_boolean(text: pl.Expr) -> pl.Expr:
    word = text.str.to_lowercase()
    return pl.when(word.is_in(TRUE_WORDS)).then(True).when(word.is_in(FALSE_WORDS)).then(False)


TEXT = DataType(Kind.TEXT)
NUMBER = DataType(Kind.NUMBER)
BOOLEAN = DataType(Kind.BOOLEAN)
DATETIME = DataType(Kind.DATETIME)
ARRAY = DataType(Kind.ARRAY)
OBJECT = DataType(Kind.OBJECT)
