"""The formats of a column whose dates are written in several ways."""

from dataclasses import dataclass

import polars as pl

from ...table import ROW, DataType, Kind
from ...table.coding import Coding
from ...table.date_formats import date_format
from ...table.inference import Habits, infer
from ...table.tally import Tally
from ..profile import Profile

_TEXT = pl.col("text")
_DATE_LIKE = r"(?i)^\s*(?:\d{1,4}|[a-z]{3,9})[-/. ]+(?:\d{1,2}|[a-z]{3,9})[-/., ]+\d{1,4}\b"
_MOST_SHAPES = 8
_ISO = {
    10: ["yyyy-MM-dd"],
    16: ["yyyy-MM-dd HH:mm", "yyyy-MM-dd'T'HH:mm"],
    19: ["yyyy-MM-dd HH:mm:ss", "yyyy-MM-dd'T'HH:mm:ss"],
}


@dataclass(frozen=True)
class Reading:
    formats: tuple[str, ...]
    examples: list[str]
    assumption: str = ""

    @property
    def iso(self) -> str:
        return "yyyy-MM-dd" + " HH:mm:ss" * any(date_format(each).grain != "date" for each in self.formats)


def mixed_dates(profile: Profile) -> list[Reading]:
    """Two, where the values leave it open whether the day or the month is first: that is never guessed."""
    is_whole = profile.quality.kind == Kind.DATETIME and not profile.quality.mismatched
    first = profile.texts.drop_nulls().head(100)
    if is_whole or first.str.contains(_DATE_LIKE).sum() * 2 <= len(first):
        return []
    values = profile.counts.filter(_TEXT.str.contains(_DATE_LIKE)).with_row_index(ROW)
    shape = (
        _TEXT.str.strip_chars()
        .str.replace_all(r"[A-Za-z]{3,}", "a")
        .str.replace_all(r"\d{4}", "y")
        .str.replace_all(r"\d+", "n")
    )
    groups = sorted(values.with_columns(shape=shape).partition_by("shape"), key=lambda group: -group.height)[
        :_MOST_SHAPES
    ]
    readings = []
    for order in ("day", "month"):
        found = [
            (infer(Tally(Coding(group.lazy()), _TEXT), Habits(first=order)).type, group["text"][0]) for group in groups
        ]
        formats = {format: example for type, example in found for format in _formats(type, example)}
        readings.append(Reading(tuple(formats), list(formats.values()), f", read {order} first"))
    if len(readings[0].formats) < 2:
        return []
    return (
        readings if readings[0].formats != readings[1].formats else [Reading(readings[0].formats, readings[0].examples)]
    )


def _formats(type: DataType, example: str) -> list[str]:
    if type.kind is not Kind.DATETIME:
        return []
    return (
        [type.format]
        if type.format
        else [each for each in _ISO.get(len(example), []) if ("T" in each) == ("T" in example)]
    )
