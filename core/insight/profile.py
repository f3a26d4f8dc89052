"""Each column's quality and distribution."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

import polars as pl

from ..table import Column, Moments, Numbers, Table

_BINS = 20
_TOP_VALUES = 10
_LONGEST_LABEL = 200


@dataclass(frozen=True)
class Quality:
    name: str
    kind: str
    type: str  # for people: the kind with its format
    valid: int
    mismatched: int
    missing: int


@dataclass(frozen=True)
class Distribution:
    """A histogram of numbers or dates, each bar labelled by where it starts; else the most frequent values."""

    labels: list[str] = field(default_factory=list)
    counts: list[int] = field(default_factory=list)
    is_histogram: bool = False
    lowest: str | None = None
    highest: str | None = None


def quality(table: Table) -> list[Quality]:
    mismatched = [column.cells.mismatched().sum().alias(f"bad {column.id}") for column in table.columns]
    missing = [column.cells.expr.null_count().alias(column.id) for column in table.columns]
    counts = table.frame.select(*mismatched, *missing, rows=pl.len()).collect().row(0, named=True)
    return [
        Quality(
            column.name,
            column.cells.type.kind.value,
            str(column.cells.type),
            counts["rows"] - counts[f"bad {column.id}"] - counts[column.id],
            counts[f"bad {column.id}"],
            counts[column.id],
        )
        for column in table.columns
    ]


def distribution(table: Table, column: Column) -> Distribution:
    values = column.cells.read(column.cells.type.kind.family)
    if not isinstance(values, Numbers | Moments):
        text = pl.col("text")
        top = table.frame.select(text=values.text()).drop_nulls().group_by(text).len()
        top = top.top_k(_TOP_VALUES, by=["len", text], reverse=[False, True]).sort(
            "len", text, descending=[True, False]
        )
        found = top.collect()
        return Distribution([label[:_LONGEST_LABEL] for label in found["text"]], found["len"].to_list())
    valid = table.frame.select(value=values.expr).drop_nulls().collect()
    values = values.at(pl.col("value"))
    if not valid.height:
        return Distribution()
    along = values.real() if isinstance(values, Numbers) else values.datetime().to_physical().cast(pl.Float64)
    lowest, highest = (valid.select(values.at(end).text()).item() for end in (values.expr.min(), values.expr.max()))
    if valid.select(along.approx_n_unique()).item() <= _BINS + 5:
        each = valid.group_by("value").len().sort("value").select("len", label=values.text())
        return Distribution(each["label"].to_list(), each["len"].to_list(), True, lowest, highest)
    start, end = valid.select(start=along.min(), end=along.max()).row(0)
    step = end / _BINS - start / _BINS
    bins = valid.select(bin=((along - start) / step).floor().clip(0, _BINS - 1)).group_by("bin").len()
    counts = dict(bins.iter_rows())
    labels = [_label(values, start + step * position, step) for position in range(_BINS)]
    return Distribution(labels, [counts.get(position, 0) for position in range(_BINS)], True, lowest, highest)


def _label(values: Numbers | Moments, start: float, step: float) -> str:
    if isinstance(values, Numbers):
        return f"{start:,.0f}" if step >= 5 else f"{start:.6g}"
    moment = datetime(1970, 1, 1) + timedelta(microseconds=start)
    return f"{moment:%H:%M}" if values.grain == "time" else moment.isoformat(" ")[: 10 if step >= 864e8 else 16]
