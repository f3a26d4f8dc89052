"""How a result's columns go into a table's. Databases round or cut what does not fit, so that is checked here."""

from dataclasses import dataclass
from typing import Any

import polars as pl
import sqlalchemy as sa
from sqlalchemy.dialects import mysql

from ...errors import PrepworkError
from ...matching import respelled
from ...table import Booleans, Cells, Kind, Moments, Numbers, Table
from ...wording import counted, listed
from ..typed import fits_a_float, typed_cells

_KEY_CHARACTERS = 255


class MisfitError(PrepworkError):
    """The result cannot go into the table as that is defined."""


@dataclass(frozen=True)
class Target:
    name: str  # in the database
    type: sa.types.TypeEngine[Any]
    text: pl.Expr  # the value as any database reads it


def for_new_table(table: Table, dialect: str, keys: tuple[str, ...]) -> tuple[list[Target], list[str]]:
    """With notes on the columns that must stay text."""
    cells, notes = typed_cells(table, holds=_sqlite_holds if dialect == "sqlite" else None)
    return [
        Target(name, _new_type(values, dialect, is_key=name in keys), _spelled(values))
        for name, values in zip(table.names, cells, strict=True)
    ], notes


def _sqlite_holds(values: Cells) -> pl.Expr:
    return values.whole().is_not_null() | fits_a_float(values) if isinstance(values, Numbers) else pl.lit(True)


def _new_type(values: Cells, dialect: str, *, is_key: bool) -> sa.types.TypeEngine[Any]:
    match values:
        case Numbers(scale=None):
            return sa.Double()
        case Numbers(scale=0, digits=digits) if digits <= 18:
            return sa.BigInteger()
        case Numbers(scale=scale):
            return sa.Numeric(65, scale) if dialect == "mysql" else sa.Numeric()
        case Moments(grain="date"):
            return sa.Date()
        case Moments(grain="time"):
            return mysql.TIME(fsp=6) if dialect == "mysql" else sa.Time()
        case Moments():
            return mysql.DATETIME(fsp=6) if dialect == "mysql" else sa.DateTime()
        case Booleans():
            return sa.Boolean()
    if dialect == "mysql":  # by default, a and A would be the same key
        return sa.String(_KEY_CHARACTERS, collation="utf8mb4_bin") if is_key else mysql.LONGTEXT(charset="utf8mb4")
    return sa.Text()


def _spelled(values: Cells) -> pl.Expr:
    return values.expr.cast(pl.Int8).cast(pl.String) if isinstance(values, Booleans) else values.text()


def for_existing_table(table: Table, types: dict[str, sa.types.TypeEngine[Any]], dialect: str) -> list[Target]:
    same = respelled(table.names, types)
    if unknown := [f'"{name}"' for name in table.names if same.get(name, name) not in types]:
        raise MisfitError(f"it has no column {listed(unknown)}")
    targets, losses = [], []
    for column in table.columns:
        name, cells = same.get(column.name, column.name), column.cells
        kind = _kind(types[name], cells)
        if not cells.reads_as(kind):
            raise MisfitError(f'"{name}" is {cells.type.kind.noun} here, and {types[name]} there')
        values = cells.read(kind)
        lost = cells.expr.is_not_null() & ~(values.expr.is_not_null() & _holds(types[name], values, dialect))
        if kind is Kind.NUMBER and cells.type.kind.family is Kind.TEXT:
            lost |= cells.text().str.contains(r"^(?:0[0-9]|\+)")  # a code, not a number
        targets.append(Target(name, types[name], cells.text() if kind is Kind.TEXT else _spelled(values)))
        losses.append(pl.struct(rows=lost.sum(), example=cells.text().filter(lost).first()).alias(column.id))
    for target, loss in zip(targets, table.frame.select(losses).collect().row(0), strict=True):
        if loss["rows"]:
            lost_values = counted(loss["rows"], "value")
            raise MisfitError(
                f'"{target.name}" is {target.type}, which would change {lost_values}, such as "{loss["example"]}"'
            )
    return targets


def _kind(type: sa.types.TypeEngine[Any], cells: Cells) -> Kind:
    if isinstance(type, sa.Boolean) or (isinstance(type, sa.Integer) and cells.type.kind is Kind.BOOLEAN):
        return Kind.BOOLEAN
    if isinstance(type, sa.Integer | sa.Numeric | sa.Float):
        return Kind.NUMBER
    return Kind.DATETIME if isinstance(type, sa.Date | sa.DateTime | sa.Time) else Kind.TEXT


def _holds(type: sa.types.TypeEngine[Any], values: Cells, dialect: str) -> pl.Expr:
    if isinstance(values, Numbers):
        if dialect == "sqlite":
            return _sqlite_holds(values)
        if isinstance(type, sa.Float):
            digits = values.text().str.replace_all(r"e.*|\D", "").str.strip_chars("0").str.len_bytes()
            return fits_a_float(values) if isinstance(type, sa.Double) else digits <= 6
        scale = 0 if isinstance(type, sa.Integer) else getattr(type, "scale", None)
        return pl.lit(True) if scale is None else values.expr.round(scale) == values.expr
    if isinstance(values, Moments):
        if isinstance(type, sa.Time) != (values.grain == "time"):
            return pl.lit(False)
        places = getattr(type, "fsp", None) or 0 if dialect == "mysql" else getattr(type, "precision", None)
        unit = 86_400_000_000 if isinstance(type, sa.Date) else 10 ** (6 - (6 if places is None else places))
        return values.datetime().to_physical() % unit == 0
    return pl.lit(True)
